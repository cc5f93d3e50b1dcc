"""Gets word out: mail, kept until a server has taken it, and the heartbeat."""

import logging
import time
from email.utils import formatdate
from urllib.parse import urlsplit

import requests

from monitor import alerts
from monitor.state import Alert, State, StateFile
from shared import deadline, mail
from shared.errors import BoleError
from shared.fetch.transport import Adapter, session_over, tls_context
from shared.i18n import _
from shared.settings import Settings

log = logging.getLogger(__name__)

MOST_ALERTS = 100
INSISTING_SECONDS = 1800  # after which a mail that is refused is offered only this often
KEPT_SECONDS = 7 * 24 * 3600


def enqueue(state: State, alert: Alert) -> None:
    state.unsent = [*state.unsent, alert][-MOST_ALERTS:]


def deliver(file: StateFile, settings: Settings) -> None:
    """Oldest first. An address that the server refuses holds up no other."""
    state, now, fault = file.read(), time.time(), None
    if not (due := [alert for alert in state.unsent if not now < alert.retry_at <= now + INSISTING_SECONDS]):
        return
    wanted = alerts.recipients(settings, state.admins)  # today's, so that a fixed address gets its mail
    for alert in due:
        recipients = [each for each in wanted if each not in alert.reached]
        try:
            if recipients:
                _send(alert, recipients, settings)
        except mail.MailRefused as error:
            fault = str(error)
            _note_refusal(file, alert, [each for each in recipients if each not in error.recipients], now)
        except BoleError as error:
            fault = str(error)
            break
        else:
            with file.changing() as state:
                state.unsent = [each for each in state.unsent if each.id != alert.id]
                _note_arrival(state, alert)
    with file.changing() as state:
        if fault and not state.mail_fault:
            log.error("%s %s", fault, _("The mail is kept, and tried again."))
        state.unsent = [each for each in state.unsent if each.written_at > now - KEPT_SECONDS]
        state.mail_fault = (fault or state.mail_fault) if state.unsent else None


def _send(alert: Alert, recipients: list[str], settings: Settings) -> None:
    # The same id at each try: should a crash repeat a mail, mailboxes show it once.
    headers = {"Message-ID": f"<{alert.id}@bole.invalid>", "Date": formatdate(alert.written_at, True)}
    mail.send(settings, recipients, alert.subject, alert.body, headers=headers)
    log.info(_("Mailed: {subject}", subject=alert.subject))


def _note_arrival(state: State, alert: Alert) -> None:
    """The time to a reminder runs from when the first person has the mail."""
    for incident in state.incidents:
        if incident.key == alert.incident_key and incident.mailed_at and not alert.reached:
            incident.mailed_at = time.time()


def _note_refusal(file: StateFile, alert: Alert, reached: list[str], now: float) -> None:
    with file.changing() as state:
        for each in (each for each in state.unsent if each.id == alert.id):
            each.reached += reached
            if reached:
                _note_arrival(state, alert)
            if now - each.written_at > INSISTING_SECONDS:
                each.retry_at = now + INSISTING_SECONDS


def beat(file: StateFile, settings: Settings) -> None:
    """None while an alert can reach nobody, so that the outside service raises the alarm instead."""
    if not (url := settings.heartbeat_url) or not all(each.reached for each in file.read().unsent):
        return
    fault = None
    try:
        deadline.begin(lambda: _fetch(url, settings)).result(settings.probe_deadline_seconds)
    except (OSError, ValueError, BoleError) as error:
        fault = _("The heartbeat to {host} failed: {cause}", host=urlsplit(url).hostname, cause=_cause(error))
    if fault != file.read().heartbeat_fault:
        with file.changing() as state:
            state.heartbeat_fault = fault
        if fault:
            log.warning("%s", fault)


def _fetch(url: str, settings: Settings) -> None:
    with session_over(Adapter(tls_context(settings.ca_file))) as session:
        session.headers["User-Agent"] = "Bole"
        session.proxies = {"all": settings.proxy} if settings.proxy else {}
        with session.get(url, timeout=settings.probe_deadline_seconds, stream=True) as reply:
            reply.raise_for_status()


def _cause(error: BaseException) -> object:
    """Never the error's own message, which quotes the address: all but its host is a secret."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"{error.response.status_code} {error.response.reason}"
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return getattr(error, "strerror", None) or type(error).__name__
