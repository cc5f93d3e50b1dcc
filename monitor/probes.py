"""Asks each of the other processes whether it is well."""

import time
from dataclasses import dataclass

import requests

from shared.i18n import N_, _
from shared.settings import Service, Settings

WATCHED: dict[Service, str] = {"frontend": N_("Search site"), "admin": N_("Admin"), "spider": N_("Spider")}
DEADLINE_SECONDS = 10
RECHECK_SECONDS = 5  # long enough for `bole up` to restart a process


@dataclass(frozen=True, slots=True)
class Probe:
    service: Service
    at: float
    seconds: float
    fault: str | None


def probe(service: Service, settings: Settings) -> Probe:
    """A failure is checked again, so that a blip is no fault."""
    first = _ask(service, settings)
    if not first.fault:
        return first
    time.sleep(min(RECHECK_SECONDS, settings.probe_seconds))
    return _ask(service, settings)


def _ask(service: Service, settings: Settings) -> Probe:
    started, fault = time.time(), None
    with requests.Session() as session:
        session.trust_env = False  # no proxy stands between Bole's own processes
        try:
            reply = session.get(
                f"{settings.url_of(service)}/healthz", timeout=DEADLINE_SECONDS, allow_redirects=False
            )
            if reply.status_code != 200:
                fault = _(
                    "It answered with status {status}: {text}",
                    status=reply.status_code,
                    text=reply.text[:200].strip(),
                )
        except requests.Timeout:
            fault = _("It gave no answer within {seconds} seconds.", seconds=DEADLINE_SECONDS)
        except requests.RequestException:
            fault = _("It takes no connections.")
    return Probe(service, started, time.time() - started, fault)
