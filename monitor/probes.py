"""Asks a process to prove that it can do its work."""

import contextlib
import re
import time
from dataclasses import dataclass
from functools import cache

import requests
from pydantic import ValidationError

from monitor.findings import Finding, Trouble, Words, kind_of
from shared.fetch.transport import Adapter, session_over, tls_context
from shared.health.access import PROBE_HEADER, probe_token
from shared.health.report import Disk, Report
from shared.i18n import N_
from shared.settings import Service, Settings

MAX_REPLY_BYTES = 16_384
_tls_context = cache(tls_context)  # loading the authorities would count as response time


@dataclass(frozen=True, slots=True)
class Answer:
    finding: Finding
    disk: Disk | None = None


def ask(subject: str, address: str, settings: Settings) -> Answer:
    """A process that fails at its public address, but answers on its own port, is only cut off."""
    answer = _ask(subject, address, settings)
    own = own_address(subject, settings) if answer.finding.trouble in ("gone", "broken") else None
    if own and not _ask(subject, own, settings).finding.trouble:
        answer.finding.trouble = "cut_off"
    return answer


def own_address(subject: str, settings: Settings) -> str | None:
    """Of an app that is reached through a proxy."""
    apps: dict[str, Service] = {"frontend": "frontend", "admin": "admin", "monitor": "monitor"}
    if (service := apps.get(subject)) and settings.url_of(service).startswith("https:"):
        return settings.url_of(service, settings.port_of(service))
    return None


def _ask(subject: str, address: str, settings: Settings) -> Answer:
    started = time.monotonic()
    try:
        status, body = _get(kind_of(subject), address, settings)
    except requests.ReadTimeout:
        return unanswered(subject, address, settings)
    except requests.exceptions.SSLError as error:
        return _failed(subject, "broken", N_("TLS with {address} failed: {cause}"), address, cause=error)
    except requests.RequestException:
        return _failed(subject, "gone", N_("{address} takes no connections."), address)
    seconds = time.monotonic() - started
    try:
        report = Report.model_validate_json(body)
    except ValidationError:
        report = None
    if report is None or report.service != kind_of(subject):
        # A reverse proxy answers for a process that is dead or frozen.
        by_proxy: dict[int, Trouble] = {502: "gone", 503: "gone", 504: "frozen"}
        text = " ".join(body.decode(errors="replace").split())[:200]
        message = N_("{address} did not answer as this process does. Status {status}: {text}")
        return _failed(subject, by_proxy.get(status, "broken"), message, address, status=status, text=text)
    return Answer(_judge(subject, address, report, seconds), report.disk)


def unanswered(subject: str, address: str, settings: Settings) -> Answer:
    message = N_("{address} gave no answer within {seconds} seconds.")
    return _failed(subject, "frozen", message, address, seconds=f"{settings.probe_deadline_seconds:g}")


def monitor_answers(settings: Settings) -> bool:
    """At its address, or else on its own port, since the proxy may be what is down."""
    for address in filter(None, [settings.url_of("monitor"), own_address("monitor", settings)]):
        with contextlib.suppress(requests.RequestException):
            if _get("monitor", address, settings)[0] == 200:
                return True
    return False


def _get(process: str, address: str, settings: Settings) -> tuple[int, bytes]:
    if settings.probe_host:
        host = settings.probe_host.replace("{process}", process)
        address = re.sub(r"^http://(127\.0\.0\.1|localhost)(?=:)", lambda _: f"http://{host}", address)
    # No outbound proxy stands between Bole's own processes.
    with (
        session_over(Adapter(_tls_context(settings.ca_file))) as session,
        session.get(
            f"{address}/healthz",
            headers={PROBE_HEADER: probe_token(settings)},
            timeout=settings.probe_deadline_seconds,
            allow_redirects=False,
            stream=True,
        ) as reply,
    ):
        return reply.status_code, next(reply.iter_content(MAX_REPLY_BYTES), b"")


def _judge(subject: str, address: str, report: Report, seconds: float) -> Finding:
    if report.state == "working":
        return Finding(subject=subject, seconds=seconds)
    if report.state == "idle":
        return Finding(subject=subject, seconds=seconds, evidence=Words.of(N_("Idle: nothing is due.")))
    if report.state == "stuck":
        stalled = round(max(report.seconds_since_step, report.seconds_since_progress))
        message = N_("{address} answers, but has made no progress for {seconds} seconds.")
        return _failed(subject, "stuck", message, address, seconds=stalled).finding
    message = N_("{address} reports: {text}")
    return _failed(subject, report.state, message, address, text=report.detail).finding


def _failed(subject: str, trouble: Trouble, message: str, address: str, **values: object) -> Answer:
    evidence = Words.of(message, address=address, **values)
    return Answer(Finding(subject=subject, trouble=trouble, evidence=evidence))
