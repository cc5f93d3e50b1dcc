"""A record's edits, told change by change."""

from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from admin.changes.undo import undoable
from admin.wording import Line, changed_lines, field_name
from shared.i18n import N_, _
from shared.store.edits import digest
from shared.store.record import DISTINCT_FIELD, Edit, Record, effective

MOST_STEPS = 100
_ACTIONS = {
    "edit": N_("Edited"),
    "accept": N_("Accepted a change at the source"),
    "ignore": N_("Ignored a change at the source"),
    "request": N_("Hidden on request"),
    "merge": N_("Merged two records"),
    "split": N_("Split a page off"),
    "undo": N_("Undid a change"),
}
_DECISIONS = {"new": N_("Returned to the new records"), "kept": N_("Kept"), "hidden": N_("Hidden")}


@dataclass(frozen=True, slots=True)
class Step:
    said: str
    author: str
    made_at: float
    change: str | None  # if it can still be undone
    fields: list[tuple[str, list[Line]]]
    partner_id: str | None  # the other record of a merge or split


def steps(record: Record) -> list[Step]:
    """The latest first."""
    strokes = groupby(record.edits, lambda edit: edit.change or edit.made_at)
    ends = accumulate((len(list(stroke)) for _key, stroke in strokes), initial=0)
    free = undoable(record.edits)
    return [_step(record, start, end, free) for start, end in reversed(list(pairwise(ends))[-MOST_STEPS:])]


def _step(record: Record, start: int, end: int, free: list[Edit]) -> Step:
    """Of the edits from `start` to `end`. Those that are `free` can be undone."""
    before, own, first = record.edits[:start], record.edits[start:end], record.edits[start]
    if not before and record.origin == "hand":
        return Step(_("Entered by hand"), first.author, first.made_at, None, [], _partner(record, own))
    fields = [
        (field_name(edit.field), lines)
        for edit in own
        if edit.is_content
        and (lines := changed_lines(_value(record, before, edit), _value(record, before + own, edit)))
    ]
    change = first.change if any(edit in free for edit in own) else None
    return Step(_said(first), first.author, first.made_at, change, fields, _partner(record, own))


def _said(edit: Edit) -> str:
    if edit.action in _ACTIONS and (edit.action, edit.field) != ("edit", "status"):
        return _(_ACTIONS[edit.action])
    if edit.field != "status":
        return _("Kept two records apart")
    said = _(_DECISIONS.get(edit.value, N_("Moved to the bin")))
    return _("{decision}, with others", decision=said) if edit.action == "bulk" else said


def _value(record: Record, history: list[Edit], told: Edit) -> object:
    """What the field held. What its pages said then is known only if they still say it."""
    if (edit := effective(history).get(told.field)) and edit.action != "accept":
        return edit.value
    said = record.source_value(told.field)
    return said if digest(said) == told.over else None


def _partner(record: Record, own: list[Edit]) -> str | None:
    ids = [edit.value[side] for edit in own if edit.field == "pages" for side in ("from", "to")]
    ids += [edit.field.removeprefix(DISTINCT_FIELD) for edit in own if edit.field.startswith(DISTINCT_FIELD)]
    return next((each for each in ids if each != record.id), None)
