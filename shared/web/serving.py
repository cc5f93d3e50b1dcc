"""Serves an app with waitress, on a thread, so that the process's own work keeps the main one."""

import contextlib
import errno
import socket
import threading
from collections.abc import Iterator

from flask import Flask
from waitress import create_server

from shared.errors import BoleError
from shared.i18n import _
from shared.web.app import MAX_REQUEST_BYTES

THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BoleError(
                _("Port {port} is in use. Stop what is using it, or choose another with --port.", port=port)
            ) from None
        raise BoleError(
            _("Can't listen on {host}, port {port}: {cause}", host=host, port=port, cause=error.strerror)
        ) from None


@contextlib.contextmanager
def serving(app: Flask, listener: socket.socket, trusted_proxy: str | None = None) -> Iterator[None]:
    proxy = {"trusted_proxy": trusted_proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        ident="Bole",
        max_request_body_size=16 * MAX_REQUEST_BYTES,  # the app's own, lower limit gives the friendlier page
        **(proxy if trusted_proxy else {}),
    )
    threading.Thread(target=server.run, name="http", daemon=True).start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(cancel_pending=False)  # lets requests under way finish
        server.trigger.pull_trigger(server.close)
