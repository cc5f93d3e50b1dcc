"""`bole monitor`: the process, and the options that tell it one thing and end."""

import contextlib
import getpass
import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import open_database
from bole.process import Port, Process, is_supervised
from bole.terminal import say
from shared.errors import BoleError, unusable
from shared.i18n import _

if TYPE_CHECKING:
    from monitor.state import State

log = logging.getLogger(__name__)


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
    only: Annotated[
        str | None, typer.Option(metavar="SUBJECT", help=_("What --silence applies to."), show_default="all")
    ] = None,
    forget: Annotated[
        str | None, typer.Option(metavar="URL", help=_("Stop probing a spider that has gone for good."))
    ] = None,
) -> None:
    if only is not None and silence is None:
        raise BoleError(_("--only needs --silence."))
    if test_mail:
        _send_test_mail()
    if acknowledge is not None:
        _acknowledge(acknowledge)
    if silence is not None:
        _silence(silence, only)
    if forget is not None:
        _forget_spider(forget)
    if not test_mail and all(option is None for option in (acknowledge, silence, forget)):
        _watch(port)


def _watch(port: int | None) -> None:
    from monitor.alerts import why_none_is_sent
    from monitor.app import create_app
    from monitor.metrics import FindingsCollector
    from monitor.watch import Watch
    from shared.health import gate

    process = Process("monitor", port)
    settings = process.settings
    if port and not settings.monitor_url:  # for the links in its mail
        settings = settings.model_copy(update={"monitor_url": settings.url_of("monitor", port)})
    watch = Watch(settings)
    app = create_app(watch)
    gate.install(app, settings, FindingsCollector(watch.file))
    with watch.running(), process.serving(app):
        if not is_supervised() and not settings.smtp_url:
            log.warning("%s", why_none_is_sent(settings, []))
        process.stop.wait()


def _send_test_mail() -> None:
    from monitor import alerts
    from shared import mail
    from shared.settings import load_settings

    settings = load_settings()
    admins = admin_addresses() if settings.smtp_url and not settings.alert_to else []
    if reason := alerts.why_none_is_sent(settings, admins):
        raise BoleError(reason)
    recipients = alerts.recipients(settings, admins)
    body = _(
        "Alerts will reach you at this address.\n\nStatus page: {address}", address=settings.url_of("monitor")
    )
    mail.send(settings, recipients, _("[Bole] Test mail"), body)
    say(
        _(
            "The mail server took a test mail for {recipients}. If none arrives, look in the spam folder.",
            recipients=", ".join(recipients),
        )
    )


def admin_addresses() -> list[str]:
    from monitor import inspection

    with open_database() as database, database.read() as connection:
        return inspection.admin_addresses(connection)


def _acknowledge(subject: str) -> None:
    from monitor import findings, operating

    with _changing() as state:
        incidents = operating.acknowledge(state, subject, _operator())
    if not incidents:
        raise BoleError(_("No such incident is open."))
    for each in incidents:
        say(_("Acknowledged: {title}", title=findings.headline(each.subject, each.trouble)))


def _silence(length: str, only: str | None) -> None:
    from monitor import operating, times
    from monitor.state import EVERYTHING

    subject = EVERYTHING if only is None else only
    with _changing() as state:
        if length == "0":
            operating.end_silence(state, subject)
            outcome = _("The silence has ended.")
        else:
            outcome = operating.silence(state, subject, times.parse_silence(length), _operator())
    say(outcome)


def _forget_spider(address: str) -> None:
    from shared.store import spiders

    with open_database() as database, database.write() as connection:
        if not spiders.forget(connection, address.rstrip("/")):
            raise BoleError(_("No dead spider is known at {address}.", address=address))
    say(_("The monitor will no longer probe {address}.", address=address))


@contextlib.contextmanager
def _changing() -> Iterator["State"]:
    """Whoever may write to the data folder is an admin."""
    from monitor.state import StateFile
    from shared.settings import load_settings

    file = StateFile(load_settings().home)
    with file.changing() as state:
        yield state
    if file.fault:
        raise unusable(file.path, file.fault)


def _operator() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "bole"
