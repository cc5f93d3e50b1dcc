"""A record's edits, told change by change."""

from dataclasses import dataclass
from itertools import groupby

from admin.wording import Line, changed_lines, field_name
from shared.curation.undo import undoable
from shared.i18n import N_, _
from shared.store.edits import digest
from shared.store.record import DISTINCT_FIELD, Edit, Record, standing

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
    free = undoable(record.edits)
    strokes = groupby(enumerate(record.edits), lambda pair: pair[1].change or pair[1].made_at)
    told = []
    for numbered in [list(stroke) for _key, stroke in strokes][-MOST_STEPS:]:
        start, own = numbered[0][0], [edit for _place, edit in numbered]
        first, is_entry = own[0], start == 0 and record.origin == "hand"
        before, after = record.edits[:start], record.edits[: start + len(own)]
        fields = [
            (field_name(edit.field), lines)
            for edit in own
            if edit.is_content
            and not is_entry
            and (lines := changed_lines(_value(record, before, edit), _value(record, after, edit)))
        ]
        can_undo = not is_entry and any(edit in free for edit in own)
        said = _("Entered by hand") if is_entry else _said(first)
        told.append(
            Step(
                said,
                first.author,
                first.made_at,
                first.change if can_undo else None,
                fields,
                _partner(record, own),
            )
        )
    return told[::-1]


def _said(edit: Edit) -> str:
    if edit.action in _ACTIONS and (edit.action, edit.field) != ("edit", "status"):
        return _(_ACTIONS[edit.action])
    if edit.field != "status":
        return _("Kept two records apart")
    said = _(_DECISIONS.get(edit.value, N_("Moved to the bin")))
    return _("{decision}, with others", decision=said) if edit.action == "bulk" else said


def _value(record: Record, history: list[Edit], told: Edit) -> object:
    """What the field held. What its pages said then is known only if they still say it."""
    if (edit := standing(history).get(told.field)) and edit.action != "accept":
        return edit.value
    said = record.source_value(told.field)
    return said if digest(said) == told.over else None


def _partner(record: Record, own: list[Edit]) -> str | None:
    ids = [edit.value[side] for edit in own if edit.field == "pages" for side in ("from", "to")]
    ids += [edit.field.removeprefix(DISTINCT_FIELD) for edit in own if edit.field.startswith(DISTINCT_FIELD)]
    return next((each for each in ids if each != record.id), None)
