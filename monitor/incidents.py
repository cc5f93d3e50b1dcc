"""Turns a round's findings into incidents, and decides what is worth a mail."""

from collections.abc import Mapping
from typing import Literal

from monitor.findings import Finding, Trouble, kind_of
from monitor.history import Track
from monitor.probes import own_address
from monitor.state import Incident, State
from shared.settings import Settings

News = Literal["alert", "reminder", "recovery"]

FLAP_SECONDS, FLAP_ROUNDS = 3600, 12  # the longer of the two is the window
FLAPS = 3  # incidents of one subject within the window
STEADY_ROUNDS = 6  # good ones in a row that end an incident which flaps
KEPT_INCIDENTS = 200


def take_in(state: State, findings: Mapping[str, Finding], settings: Settings, now: float) -> list[Incident]:
    """Returns the incidents that have just ended."""
    _forget_the_departed(state, findings, settings, now)
    ongoing, ended = {incident.subject: incident for incident in state.open_incidents}, []
    for subject, finding in findings.items():
        incident = ongoing.get(subject)
        if incident and not finding.trouble:
            incident.recovered_at = incident.recovered_at or now
            incident.good_rounds += 1
            if incident.good_rounds >= (STEADY_ROUNDS if incident.is_flapping else 1):
                incident.is_open = False
                ended.append(incident)
        elif finding.trouble and (incident or not finding.cause):
            incident = incident or _open(state, finding, finding.trouble, settings, now)
            if (incident.trouble, finding.trouble) == ("low_disk", "full_disk"):
                incident.mailed_at = incident.acknowledged_by = None  # the warning has come true
            incident.trouble, incident.evidence = finding.trouble, finding.evidence
            incident.recovered_at, incident.good_rounds = None, 0
            incident.affected = [each.subject for each in findings.values() if each.cause == subject]
    for subject in findings.keys() | state.tracks.keys():
        state.tracks.setdefault(subject, Track()).add(findings.get(subject), now)
    state.probed_at = now
    state.silences = {subject: each for subject, each in state.silences.items() if each.until > now}
    old = state.incidents[:-KEPT_INCIDENTS]
    state.incidents = [each for each in old if each.is_open] + state.incidents[len(old) :]
    return ended


def news_of(incident: Incident, state: State, settings: Settings, now: float) -> News | None:
    """An alert waits out a silence. Only who had the alert needs the recovery."""
    if not incident.is_open:
        return "recovery" if incident.mailed_at else None
    if incident.acknowledged_by or incident.recovered_at or state.silenced_until(incident.subject, now):
        return None
    if not incident.mailed_at:
        return "alert"
    is_waiting = any(each.incident_key == incident.key and not each.reached for each in state.unsent)
    is_due = abs(now - incident.mailed_at) >= settings.remind_seconds  # the clock may have been set back
    return "reminder" if is_due and not is_waiting else None


def _open(state: State, finding: Finding, trouble: Trouble, settings: Settings, now: float) -> Incident:
    window = max(FLAP_SECONDS, FLAP_ROUNDS * settings.probe_seconds)
    earlier = [
        each
        for each in state.incidents
        if each.subject == finding.subject and (each.recovered_at or now) > now - window
    ]
    incident = Incident(
        subject=finding.subject,
        trouble=trouble,
        evidence=finding.evidence,
        started_at=finding.since or now,
        good_at=state.tracks.get(finding.subject, Track()).good_at,
        is_flapping=len(earlier) + 1 >= FLAPS or any(each.is_flapping for each in earlier),
    )
    state.incidents.append(incident)
    return incident


def _forget_the_departed(
    state: State, findings: Mapping[str, Finding], settings: Settings, now: float
) -> None:
    """A spider that stopped cleanly or was forgotten, and a proxy that the settings no longer name."""
    present = {"spider", *findings, *(f"spider {address}" for address in state.spiders)}
    if any(own_address(subject, settings) for subject in state.tracks):
        present.add("proxy")
    departed = {subject for subject in state.tracks if kind_of(subject) in ("spider", "proxy")} - present
    for incident in state.open_incidents:
        if incident.subject in departed:
            incident.is_open, incident.recovered_at = False, now
    for subject in departed:
        del state.tracks[subject]
