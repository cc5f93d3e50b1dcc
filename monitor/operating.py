"""What an admin tells the monitor, from the status page, a mail's link or the command."""

import time

from monitor.findings import SUBJECTS, kind_of
from monitor.state import EVERYTHING, Incident, Silence, State
from monitor.times import moment
from shared.errors import BoleError
from shared.i18n import _


def acknowledge(state: State, subject: str, who: str) -> list[Incident]:
    """No more reminders of its open incidents. The recovery is still mailed."""
    _check(subject)
    chosen = [
        each for each in state.open_incidents if subject in (each.subject, kind_of(each.subject), EVERYTHING)
    ]
    for incident in chosen:
        incident.acknowledged_by = incident.acknowledged_by or who
    return chosen


def silence(state: State, subject: str, seconds: float, who: str) -> str:
    _check(subject)
    until = time.time() + seconds
    state.silences[subject] = Silence(until=until, by=who)
    return _("Silenced until {time}. What is still wrong then is mailed then.", time=moment(until))


def end_silence(state: State, subject: str) -> None:
    _check(subject)
    state.silences.pop(subject, None)


def _check(subject: str) -> None:
    if kind_of(subject) not in SUBJECTS and subject != EVERYTHING:
        raise BoleError(_("Name one of: {subjects}.", subjects=", ".join([*SUBJECTS, EVERYTHING])))
