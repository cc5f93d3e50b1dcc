"""Tells causes from their symptoms, so that a dead search engine is one mail and not three."""

from collections.abc import Iterable, Mapping

from monitor.findings import Finding, Trouble
from monitor.state import Incident
from shared.settings import Settings

_OF_PROCESSES: set[Trouble] = {"gone", "frozen", "stuck", "no_database", "no_search"}
# The deepest cause first. A process that finds the database dead at its start ends.
_EXPLAINS: dict[Trouble, set[Trouble]] = {
    "full_disk": _OF_PROCESSES | {"database", "search", "lag", "failures"},
    "database": _OF_PROCESSES | {"search", "lag", "failures"},
    "search": {"no_search", "frozen", "lag"},
    "proxy": {"cut_off"},
    "frozen": {"stuck", "lag"},  # it may hold a lock that the others wait for
    "stuck": {"lag"},
    "gone": {"lag"},
}
RESTART_SECONDS = 60  # that processes get to come back, after the database has


def blame(
    findings: Mapping[str, Finding], incidents: Iterable[Incident], settings: Settings, now: float
) -> None:
    """Set the `cause` of each finding that another explains, or one that has only just been mended."""
    well = {subject for subject, each in findings.items() if not each.trouble}
    mended = [each for each in incidents if each.recovered_at or each.subject in well]
    for symptom in findings.values():
        causes = {each.trouble: each.subject for each in mended if _lingers(each, symptom, settings, now)}
        causes |= {each.trouble: each.subject for each in findings.values() if each.trouble}
        symptom.cause = next(
            (causes[each] for each in _EXPLAINS if each in causes and _explains(each, symptom)), None
        )


def _explains(cause: Trouble, symptom: Finding) -> bool:
    if (cause, symptom.trouble) == ("search", "frozen"):
        return symptom.subject == "frontend"  # whose threads all wait for the engine
    return symptom.trouble in _EXPLAINS[cause]


def _lingers(mended: Incident, symptom: Finding, settings: Settings, now: float) -> bool:
    since = now - (mended.recovered_at or now)
    if symptom.trouble == "lag":
        return since < settings.max_lag_seconds
    is_restarting = symptom.trouble in ("gone", "frozen", "stuck")
    return is_restarting and mended.trouble in ("database", "full_disk") and since < RESTART_SECONDS
