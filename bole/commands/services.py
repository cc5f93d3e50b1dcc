"""`bole frontend`, `admin`, `spider` and `monitor`: one process each."""

import contextlib
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import open_index
from bole.terminal import start_log
from shared.i18n import _

if TYPE_CHECKING:
    from flask import Flask

    from shared.index.keeper import Index
    from shared.settings import Service

log = logging.getLogger(__name__)

SUPERVISED = "BOLE_SUPERVISED"  # set by `bole up` for its children

Port = Annotated[int | None, typer.Option(min=1, max=65535, help=_("The port to listen on."))]
Serve = Callable[["Flask"], contextlib.AbstractContextManager[threading.Event]]


def frontend(port: Port = None) -> None:
    from frontend.app import create_app
    from frontend.new_matches import mailing

    with _process("frontend", port) as serve, _fresh_index() as index:
        settings = index.database.settings
        address = settings.frontend_url or settings.url_of("frontend", port)
        with serve(create_app(index, address)) as stop, mailing(index, address):
            stop.wait()


def admin(port: Port = None) -> None:
    from admin.app import create_app

    with _process("admin", port) as serve, _fresh_index() as index, serve(create_app(index)) as stop:
        if SUPERVISED not in os.environ and (invitation := first_account_link(index, port)):
            log.info("%s", invitation)
        stop.wait()


def spider(port: Port = None) -> None:
    from spider.crawler import Crawler
    from spider.service import crawl_until, create_app

    with _process("spider", port) as serve, _fresh_index() as index:
        crawler = Crawler(index.database)
        with serve(create_app(crawler)) as stop:
            crawl_until(stop, crawler)


def monitor(port: Port = None) -> None:
    from monitor.app import create_app, probing
    from monitor.watch import Watch
    from shared.settings import load_settings

    watch = Watch(load_settings())
    with _process("monitor", port) as serve, serve(create_app(watch)) as stop, probing(watch):
        if not watch.can_mail:
            log.warning(_("No alerts are mailed: set smtp_url and alert_to."))
        stop.wait()


def first_account_link(index: "Index", port: int | None = None) -> str | None:
    from shared.store import accounts

    if token := accounts.new_setup_token(index.database):
        link = f"{index.database.settings.url_of('admin', port)}/setup/{token}"
        return _("Make the first account with this one-time link: {link}", link=link)
    return None


@contextlib.contextmanager
def _fresh_index() -> Iterator["Index"]:
    from shared.index.engine import SearchUnavailable
    from shared.store import records

    with open_index() as index:
        with index.database.read() as connection:
            is_empty = not records.any_exist(connection)
        if is_empty:  # a new installation's first search shouldn't meet "being built"
            with contextlib.suppress(SearchUnavailable):
                index.catch_up()
        with index.kept_fresh():
            yield index


@contextlib.contextmanager
def _process(service: "Service", port: int | None) -> Iterator[Serve]:
    """Take the port first, so that its being in use is said before any other work is done."""
    from shared.settings import load_settings
    from shared.web.serving import listen, serving

    settings = load_settings()
    start_log(service)
    stop = stop_event()

    @contextlib.contextmanager
    def serve(app: "Flask") -> Iterator[threading.Event]:
        with serving(app, listener, settings.trusted_proxy):
            log.info(_("Listening at {address}", address=settings.url_of(service, port)))
            yield stop

    listener = listen(settings.listen, port or settings.port_of(service))
    yield serve


def stop_event() -> threading.Event:
    """Set when the process should end."""
    stop = threading.Event()

    def on_signal(*_: object) -> None:
        # From another thread: a handler that interrupts `wait` would deadlock on the event's own lock.
        threading.Thread(target=stop.set).start()

    def when_the_supervisor_goes() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    signal.signal(signal.SIGTERM, on_signal)
    if SUPERVISED in os.environ:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `bole up` stops us, in order
        threading.Thread(target=when_the_supervisor_goes, daemon=True).start()
    else:
        signal.signal(signal.SIGINT, on_signal)
    return stop
