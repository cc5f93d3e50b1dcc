"""`bole status`."""

import threading
import time
from typing import TYPE_CHECKING, Annotated

import typer

from bole.terminal import show, show_json, show_table
from shared.i18n import _

if TYPE_CHECKING:
    from monitor.overview import Line
    from monitor.state import State

RECHECK_SECONDS = 1  # someone is waiting
SHOWN_INCIDENTS = 5


def status(as_json: Annotated[bool, typer.Option("--json", help=_("Print JSON."))] = False) -> None:
    """It probes for itself, so it needs no monitor; the past comes from the monitor's file."""
    from monitor import overview, probes
    from monitor.probe_round import ProbeRound
    from monitor.state import StateFile
    from shared.settings import load_settings
    from shared.store.database import Database

    settings = load_settings()
    state = StateFile(settings.home).read()
    as_started = {
        f"{service}_url": address
        for service, address in state.addresses.items()
        if not {"port", f"{service}_url"} & settings.model_fields_set
    }
    settings = settings.model_copy(update={**as_started, "recheck_seconds": RECHECK_SECONDS})
    with Database(settings, passive=True) as database:
        probe_round = ProbeRound(database, state)
        lines = overview.lines(state, probe_round.confirmed(threading.Event()))
    state = state.model_copy(update={"admins": probe_round.contacts.admins})
    level, verdict = overview.verdict(lines)
    warnings = overview.warnings(settings, state, time.time())
    if not (is_watched := probes.monitor_answers(settings)):
        address = settings.url_of("monitor")
        warnings.insert(0, _("No monitor answers at {address}, so no alert is sent.", address=address))
    if as_json:
        subjects = [{"subject": each.subject, "level": each.level, "remark": each.remark} for each in lines]
        show_json({"level": level, "monitor": is_watched, "subjects": subjects, "warnings": warnings})
    else:
        show(f"{verdict}\n")
        _show_lines(lines)
        _show_troubles(lines, state)
        _show_past(state)
        for warning in [*overview.silences(state, time.time()).values(), *warnings]:
            show(f"\n{warning}")
    # Never having run a monitor is a choice. One that has run and is gone is a fault.
    if level != "up" or (state.probed_at and not is_watched):
        raise typer.Exit(1)


def _show_lines(lines: list["Line"]) -> None:
    from monitor.overview import percent

    def row(line: "Line") -> list[str]:
        seconds = line.finding and line.finding.seconds
        uptimes = [percent(line.track.uptime(span, time.time())) for span in ("hours", "days")]
        remark = "" if line.level in ("down", "warning") else line.remark  # those have a paragraph below
        return [line.name, line.label, f"{seconds * 1000:.0f} ms" if seconds else "", *uptimes, remark]

    show_table(["", _("Now"), _("Response"), _("48 hours"), _("90 days"), ""], map(row, lines))


def _show_troubles(lines: list["Line"], state: "State") -> None:
    from monitor import alerts, findings

    ongoing = {incident.subject: incident for incident in state.open_incidents}
    for finding in (line.finding for line in lines):
        if finding and finding.trouble and not finding.cause:
            show(f"\n{findings.headline(finding.subject, finding.trouble)}")
            if incident := ongoing.get(finding.subject):
                show("  " + alerts.since(incident, time.time()))
            show("  " + _("Evidence: {evidence}", evidence=finding.evidence))
            show("  " + _("What to try: {advice}", advice=findings.advice(finding.subject, finding.trouble)))
            if incident and (who := incident.acknowledged_by):
                show("  " + _("Acknowledged by {who}. No more reminders are sent.", who=who))


def _show_past(state: "State") -> None:
    from monitor import findings
    from monitor.times import length, moment

    if past := [incident for incident in state.incidents if not incident.is_open][-SHOWN_INCIDENTS:]:
        show(f"\n{_('Past incidents')}")
        for each in reversed(past):
            lasted = length((each.recovered_at or 0) - each.started_at)
            show(f"  {moment(each.started_at)}  {findings.headline(each.subject, each.trouble)} ({lasted})")
