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

THREADS = 8
# Each app's own, lower limit on a request gives the friendlier page. A text sent for proofreading
# must not touch the disk, so only the admin app, which takes imports, spools to temporary files.
_SIZES = dict.fromkeys(("max_request_body_size", "inbuf_overflow", "outbuf_overflow"), 32 * 2**20)
_ADMIN_SIZES = {"max_request_body_size": 256 * 2**20}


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
        threads=THREADS + app.config.get("BOLE_WAITING_THREADS", 0),
        ident="Bole",
        clear_untrusted_proxy_headers=False,  # never trusted, but they tell /metrics of an undeclared proxy
        **(_ADMIN_SIZES if app.name == "admin" else _SIZES),
        **(proxy if trusted_proxy else {}),
    )
    threading.Thread(target=server.run, name="http", daemon=True).start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(cancel_pending=False)  # lets requests under way finish
        server.trigger.pull_trigger(server.close)
