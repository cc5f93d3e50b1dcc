"""A record's edits, told change by change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import accumulate, groupby, pairwise

from admin.changes.undo import undoable
from admin.wording import Line, changed_lines, field_name
from shared.i18n import N_, _
from shared.index.career import Move
from shared.store.edits import digest
from shared.store.record import DISTINCT_FIELD, Edit, Part, Record

MOST_STEPS = 100
_ACTIONS = {
    "edit": N_("Edited"),
    "accept": N_("Accepted a change at the source"),
    "ignore": N_("Ignored a change at the source"),
    "request": N_("Hidden on request"),
    "merge": N_("Merged two records"),
    "split": N_("Split a record"),
    "move": N_("Took in the same page at another address"),
    "import": N_("Imported"),
    "fallback": N_("Imported, and shown where the page says nothing"),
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


def steps(record: Record, moves: Sequence[Move] = ()) -> list[Step]:
    """Those of all its parts, the latest first."""
    found: dict[object, Step] = dict(enumerate(map(_moved, moves)))
    for part in record.parts:
        strokes = groupby(part.edits, lambda edit: edit.change or (edit.made_at, edit.action))
        ends = accumulate((len(list(stroke)) for _key, stroke in strokes), initial=0)
        free = undoable(part.edits)
        for start, end in list(pairwise(ends))[-MOST_STEPS:]:
            step = _step(record, part, start, end, free)
            key = part.edits[start].change or (part.id, start)
            if key in found:
                found[key].fields.extend(step.fields)
            elif step.fields or part.id == record.id:
                found[key] = step
    return sorted(found.values(), key=lambda step: step.made_at)[::-1][:MOST_STEPS]


def _moved(move: Move) -> Step:
    first, last = (date.fromtimestamp(each).isoformat() for each in (move.first_seen, move.last_seen))
    seen = _("On the page from {first} to {last}", first=first, last=last)
    fields = [(seen, changed_lines(move.former, move.present))]
    return Step(_("Its page named another post"), _("Bole"), move.noticed_at, None, fields, None)


def _step(record: Record, part: Part, start: int, end: int, free: list[Edit]) -> Step:
    """Of the edits from `start` to `end`. Those that are `free` can be undone."""
    own, first = part.edits[start:end], part.edits[start]
    before, after = (replace(part, edits=part.edits[:count], covered=()) for count in (start, end))
    fields = [
        (field_name(edit.field), lines)
        for edit in own
        if edit.is_content and (lines := changed_lines(_value(before, edit), _value(after, edit)))
    ]
    if not start and part.origin == "hand":
        return Step(_("Entered by hand"), first.author, first.made_at, None, fields, _partner(record, own))
    change = first.change if any(edit in free for edit in own) else None
    return Step(_said(first), first.author, first.made_at, change, fields, _partner(record, own))


def _said(edit: Edit) -> str:
    if edit.action in _ACTIONS and (edit.action, edit.field) != ("edit", "status"):
        return _(_ACTIONS[edit.action])
    if edit.field != "status":
        return _("Kept two records apart")
    said = _(_DECISIONS.get(edit.value, N_("Moved to the bin")))
    return _("{decision}, with others", decision=said) if edit.action == "bulk" else said


def _value(then: Part, told: Edit) -> object:
    """What the field held. What its pages said at the time is known only if they still say it."""
    if told.is_imported:
        return then.imported.get(told.field)
    if edit := then.corrections.get(told.field):
        return edit.value
    said = then.source.get(told.field)
    return said if digest(said) == told.over else None


def _partner(record: Record, own: list[Edit]) -> str | None:
    ids = [edit.value[side] for edit in own if edit.field == "pages" for side in ("from", "to")]
    ids += [edit.field.removeprefix(DISTINCT_FIELD) for edit in own if edit.field.startswith(DISTINCT_FIELD)]
    return next((each for each in ids if each != record.id), None)
