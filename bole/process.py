"""What the four processes have in common: a port, a log, and how they are told to stop."""

import contextlib
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from bole.terminal import start_log
from shared import heap
from shared.i18n import _

if TYPE_CHECKING:
    from flask import Flask

    from shared.settings import Service

log = logging.getLogger(__name__)

SUPERVISED = "BOLE_SUPERVISED"  # set by `bole up` for its children
ORPHAN_SECONDS = 20

Port = Annotated[int | None, typer.Option(min=1, max=65535, help=_("The port to listen on."))]


class Process:
    """Making it takes the port, so that its being in use is said before any other work is done."""

    def __init__(self, service: "Service", port: int | None) -> None:
        from bole.serving import listen
        from shared.settings import load_settings

        heap.share_one_arena()
        self.settings = load_settings()
        start_log(service)
        self.stop = stop_event()
        port = port or self.settings.port_of(service)
        self._address = self.settings.url_of(service, port)
        self._listener = listen(self.settings.listen, port)

    @contextlib.contextmanager
    def serving(self, app: "Flask") -> Iterator[None]:
        self.announce()
        with self.answering(app):
            yield

    def announce(self) -> None:
        """Once everything is loaded."""
        heap.freeze_heap()
        log.info(_("Listening at {address}", address=self._address))

    def answering(self, app: "Flask", waiting_threads: int = 0) -> contextlib.AbstractContextManager[None]:
        from bole.serving import serving

        heap.keep_trimmed()
        return serving(app, self._listener, self.settings.trusted_proxy, waiting_threads)


def is_supervised() -> bool:
    return SUPERVISED in os.environ


def stop_event() -> threading.Event:
    """Set when the process should end."""
    stop = threading.Event()

    def on_signal(*_: object) -> None:
        # From another thread: a handler that interrupts `wait` would deadlock on the event's own lock.
        threading.Thread(target=stop.set).start()

    def when_the_supervisor_goes() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()
        time.sleep(ORPHAN_SECONDS)  # nobody is left to kill us if stopping hangs
        os._exit(1)

    signal.signal(signal.SIGTERM, on_signal)
    if is_supervised():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `bole up` stops us, in order
        threading.Thread(target=when_the_supervisor_goes, daemon=True).start()
    else:
        signal.signal(signal.SIGINT, on_signal)
    return stop
