"""`bole frontend`, `admin`, `spider` and `monitor`: one process each."""

import contextlib
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from bole.commands import alerts
from bole.opening import open_index
from bole.terminal import start_log
from shared.heap import settle_heap
from shared.i18n import _

if TYPE_CHECKING:
    from flask import Flask

    from shared.index.keeper import Index
    from shared.settings import Service, Settings

log = logging.getLogger(__name__)

SUPERVISED = "BOLE_SUPERVISED"  # set by `bole up` for its children
ORPHAN_SECONDS = 20

Port = Annotated[int | None, typer.Option(min=1, max=65535, help=_("The port to listen on."))]
Serve = Callable[["Flask"], contextlib.AbstractContextManager[threading.Event]]


def frontend(port: Port = None) -> None:
    from frontend.app import create_app
    from frontend.new_matches import mailing
    from shared.health import gate, self_test
    from shared.health.metrics import StoreCollector

    with _process("frontend", port) as serve, _fresh_index() as index:
        settings = index.database.settings
        address = settings.frontend_url or settings.url_of("frontend", port)
        app = create_app(index, address)
        gate.install(app, settings, StoreCollector(index.database), self_test.OfFrontend(index))
        with serve(app) as stop, mailing(index, address):
            stop.wait()


def admin(port: Port = None) -> None:
    from admin import upkeep
    from admin.app import create_app
    from shared.health import gate, self_test
    from shared.health.metrics import StoreCollector

    with _process("admin", port) as serve, _fresh_index() as index:
        app, database = create_app(index), index.database
        gate.install(app, database.settings, StoreCollector(database), partial(self_test.of_admin, index))
        with serve(app) as stop, upkeep.running(index):
            if SUPERVISED not in os.environ and (invitation := first_account_link(index, port)):
                log.info("%s", invitation)
            stop.wait()


def spider(port: Port = None) -> None:
    from shared.health import gate
    from shared.health.report import Report
    from spider.crawler import Crawler
    from spider.service import collector, crawl_until, create_app, health

    with _process("spider", port) as serve, _fresh_index() as index:
        settings = index.database.settings
        crawler = Crawler(index.database, address=_spider_address(settings, port))
        app = create_app(crawler)
        gate.install(app, settings, collector(crawler), lambda _seconds: Report(**health(crawler)))
        with serve(app) as stop:
            crawl_until(stop, crawler)


def _spider_address(settings: "Settings", port: int | None) -> str:
    """Where the monitor probes this one: `spider_url`, unless it is a further spider on another port."""
    is_usual = port in (None, settings.port_of("spider"), urlsplit(settings.url_of("spider")).port)
    return settings.url_of("spider", None if is_usual else port)


def monitor(
    port: Port = None,
    test_mail: Annotated[
        bool, typer.Option("--test-mail", help=_("Send a test mail, or say why it can't be sent."))
    ] = False,
    acknowledge: Annotated[
        str | None,
        typer.Option(
            metavar="SUBJECT", help=_("Stop the reminders of an incident, such as frontend, or of all.")
        ),
    ] = None,
    silence: Annotated[
        str | None,
        typer.Option(metavar="LENGTH", help=_("Mail no alert for 30m, 2h or 1d; 0 ends a silence.")),
    ] = None,
    only: Annotated[str, typer.Option(metavar="SUBJECT", help=_("What --silence applies to."))] = "all",
    forget: Annotated[
        str | None, typer.Option(metavar="URL", help=_("Stop probing a spider that has gone for good."))
    ] = None,
) -> None:
    from shared.settings import load_settings

    settings = load_settings()
    if test_mail:
        alerts.send_test_mail(settings)
    if acknowledge is not None:
        alerts.acknowledge(settings, acknowledge)
    if silence is not None:
        alerts.silence(settings, only, silence)
    if forget is not None:
        alerts.forget_spider(forget)
    if not test_mail and acknowledge is silence is forget is None:
        _watch(settings, port)


def _watch(settings: "Settings", port: int | None) -> None:
    from monitor.app import create_app
    from monitor.figures import FindingsCollector
    from monitor.letters import why_none_is_sent
    from monitor.watch import Watch
    from shared.health import gate

    if port and not settings.monitor_url:  # for the links in its mail
        settings = settings.model_copy(update={"monitor_url": settings.url_of("monitor", port)})
    with _process("monitor", port) as serve:
        watch = Watch(settings)
        app = create_app(watch)
        gate.install(app, settings, FindingsCollector(watch.file))
        with watch.running(), serve(app) as stop:
            if SUPERVISED not in os.environ and not settings.smtp_url:
                log.warning("%s", why_none_is_sent(settings, []))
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
    stop, port = stop_event(), port or settings.port_of(service)

    @contextlib.contextmanager
    def serve(app: "Flask") -> Iterator[threading.Event]:
        settle_heap()
        with serving(app, listener, settings.trusted_proxy):
            log.info(_("Listening at {address}", address=settings.url_of(service, port)))
            yield stop

    listener = listen(settings.listen, port)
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
        time.sleep(ORPHAN_SECONDS)  # nobody is left to kill us if stopping hangs
        os._exit(1)

    signal.signal(signal.SIGTERM, on_signal)
    if SUPERVISED in os.environ:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # `bole up` stops us, in order
        threading.Thread(target=when_the_supervisor_goes, daemon=True).start()
    else:
        signal.signal(signal.SIGINT, on_signal)
    return stop
