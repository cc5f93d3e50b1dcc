"""The state of things in words, alike for the status page and `bole status`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from monitor import alerts, findings
from monitor.findings import Finding
from monitor.history import Track
from monitor.state import EVERYTHING, Silence, State
from monitor.times import length, moment
from monitor.watch import overdue_seconds
from shared.i18n import N_, _
from shared.settings import Settings

Level = Literal["up", "warning", "down", "affected", "unknown"]

_LEVELS: dict[Level, str] = {
    "up": N_("Up"),
    "warning": N_("Warning"),
    "down": N_("Down"),
    "affected": N_("Affected"),
    "unknown": N_("Not checked"),
}
_WARNINGS = ("lag", "failures", "low_disk")  # the service is worse, but still there


@dataclass(frozen=True, slots=True)
class Line:
    subject: str
    finding: Finding | None
    track: Track

    @property
    def name(self) -> str:
        return findings.name_of(self.subject)

    @property
    def level(self) -> Level:
        if not self.finding:
            return "unknown"
        if not self.finding.trouble:
            return "up"
        if self.finding.cause:
            return "affected"
        return "warning" if self.finding.trouble in _WARNINGS else "down"

    @property
    def label(self) -> str:
        return _(_LEVELS[self.level])

    @property
    def remark(self) -> str:
        if self.finding and self.finding.cause:
            return _("Cause: {name}", name=findings.name_of(self.finding.cause))
        return str(self.finding.evidence or "") if self.finding else ""


def lines(state: State, fresh: Mapping[str, Finding] | None = None) -> list[Line]:
    """By the last round, unless there are `fresh` findings."""
    latest = {subject: track.latest for subject, track in state.tracks.items()} if fresh is None else fresh
    subjects = sorted(findings.SUBJECTS.keys() - {"proxy", "erasure"} | latest.keys(), key=findings.in_order)
    return [Line(each, latest.get(each), state.tracks.get(each, Track())) for each in subjects]


def verdict(every: list[Line]) -> tuple[Level, str]:
    levels = {line.level for line in every}
    wrong = [line.finding for line in every if line.finding and line.level in ("down", "warning")]
    headlines = [findings.headline(each.subject, each.trouble) for each in wrong if each.trouble]
    if headlines:
        title = headlines[0] if len(headlines) == 1 else _("{count} things are wrong", count=len(headlines))
        return "down" if "down" in levels else "warning", title
    if "affected" in levels:
        return "warning", _("Recovering")
    return ("up", _("Everything is working")) if "up" in levels else ("unknown", _("Not probed yet"))


def warnings(settings: Settings, state: State, now: float, *, with_details: bool = True) -> list[str]:
    """What keeps an alert from reaching anyone."""
    said = [alerts.why_none_is_sent(settings, state.admins)]
    if state.unsent and state.mail_fault:
        waiting = _("Mails waiting to be sent: {count}.", count=len(state.unsent))
        said.append(f"{waiting} {state.mail_fault}" if with_details else waiting)
    if settings.heartbeat_url and with_details:
        said.append(state.heartbeat_fault)
    if state.probed_at and now - state.probed_at > overdue_seconds(settings):
        said.append(_("The monitor has made no round for {length}.", length=length(now - state.probed_at)))
    return [each for each in said if each]


def silences(state: State, now: float, *, with_names: bool = True) -> dict[str, str]:
    def describe(subject: str, silence: Silence) -> str:
        name = _("Everything") if subject == EVERYTHING else findings.name_of(subject)
        words = _("{name}: silenced until {time}", name=name, time=moment(silence.until))
        return f"{words} ({silence.by})" if with_names else words

    return {subject: describe(subject, each) for subject, each in state.silences.items() if each.until > now}


def percent(share: float | None) -> str:
    """Rounded down, so that an outage never shows as 100%."""
    return "" if share is None else f"{int(share * 10_000) / 100:g}%"
