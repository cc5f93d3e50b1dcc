"""What a row changes in a known record. A list's values are imports; a changed export's are corrections."""

import re
from dataclasses import replace
from typing import Any

from shared.exchange import patches
from shared.exchange.cells import COLUMN_OF, as_cell, cell_stamp, essence, value_stamp
from shared.exchange.incoming import Incoming
from shared.exchange.plans import AUTHOR, Plan
from shared.store import edits, values
from shared.store.edits import Change
from shared.store.record import Part, Record
from shared.store.values import NAME, PROFILE_FIELD, Fields
from shared.tabular.spreadsheet import MAX_CELL


def update(old: Record, part: Part, row: Incoming, author: str) -> Plan:
    """`part` is the one that the row speaks of. Nothing that a curator did is undone."""
    new, planned, change = row.record, Plan("unchanged", old), Change(author, "edit")
    if old.status == "deleted" and new.status not in ("deleted", "merged"):
        return Plan("deleted", old)
    if old.status == "deleted":
        return planned
    if row.is_whole:
        _take_what_is_newer(planned, part, new)
    elif row.touched is None:
        _take_in(planned, part, _said(row, part), change, is_export=row.has_own_id)
    else:
        _correct(planned, part, row, change)
        _take_in(planned, part, _changed_elsewhere(old, part, row), change, is_export=True)
    planned.topics = {name: relevance for name, relevance in new.topics.items() if name not in old.topics}
    planned.hides = new.status == "hidden" and old.status != "hidden" and not old.decision
    if planned.fields or planned.pages or planned.topics or planned.hides:
        planned.outcome = "updated"
    return planned


def _said(row: Incoming, part: Part) -> Fields:
    said = dict(row.record.fields)
    if said.get("title") == said.get(NAME):
        said.pop("title", None)
    if row.is_country_guessed:
        said.pop(f"{PROFILE_FIELD}country", None)
    if row.is_text_spare and "text" in said and "text" in part.imported:
        said["text"] = values.joined(part.imported["text"], said["text"])
    return said


def _differs(name: str, value: Any, other: Any) -> bool:
    return value != other and _cell(name, value).split() != _cell(name, other).split()


def _cell(name: str, value: Any) -> str:
    return as_cell(COLUMN_OF[name], value)


def _take_in(planned: Plan, part: Part, said: Fields, change: Change, *, is_export: bool) -> None:
    """An export repeats other sources' values, which don't become the file's by that."""
    for name, value in said.items():
        edit = part.corrections.get(name)
        is_hidden = edit and not edit.follows_its_source
        if is_hidden and _differs(name, value, part.fields.get(name)):
            planned.yields_to_curator = True
        if not _differs(name, value, part.imported.get(name)):
            continue
        if is_export and not _differs(name, value, planned.record.fields.get(name)):
            continue
        if name in part.imported and name not in part.imports:  # so that the history has the first value too
            first = Change(AUTHOR, "import", token="", made_at=part.pages[0].first_seen)
            planned.rows.append(edits.imported(first, part, name, part.imported[name], falls_back=False))
        repeats_the_page = not _differs(name, value, part.crawled.get(name))
        planned.rows.append(edits.imported(change, part, name, value, falls_back=repeats_the_page))
        after = replace(
            part, edits=[*part.edits, replace(change, action=planned.rows[-1]["action"]).edit(name, value)]
        )
        if _differs(name, after.fields.get(name), part.fields.get(name)):
            planned.fields[name] = after.fields.get(name)


def _correct(planned: Plan, part: Part, row: Incoming, change: Change) -> None:
    """A changed cell counts only if the record still shows what the export did, as in the entry form."""
    whole, said = planned.record, edits.fields_of(row.record)
    alone = replace(whole, id=part.id, origin=part.origin, pages=part.pages, edits=part.edits, stubs=[])
    stamp = cell_stamp if row.is_patch else value_stamp
    for name, then in (row.touched or {}).items():
        shown = [whole, alone] if part.id == whole.id else [alone]  # it may have been merged since
        exported = next((each for each in shown if stamp(name, each) == then), None)
        now = edits.fields_of(exported or shown[0]).get(name)
        value = said.get(name)
        if name in row.cells:
            value = edits.scrubbed_value(name, _relisted(name, row.cells[name], now))
        if not _differs(name, value, now):
            continue
        if not exported or (row.is_patch and len(_cell(name, now)) > MAX_CELL):  # or its cell was cut
            planned.is_stale = True
        else:
            planned.rows += edits.overlay(change, exported, {name: value})
            planned.fields[name] = value


def _relisted(name: str, cell: str, now: list[Any] | None) -> list[Any] | None:
    """The entries that stand as they were exported stay whole. The others are read as anyone's cell is."""
    column, known = COLUMN_OF[name], {_cell(name, [entry]): entry for entry in now or ()}
    pieces = re.split("[;\n]" if column in patches.IN_ONE_LINE else "\n", cell)
    entries: list[Any] = []
    for piece in filter(None, map(str.strip, pieces)):
        entries += (
            [known[piece]] if piece in known else patches.listed(column, piece + "\n" * (len(pieces) > 1))
        )
    return entries or None


def _changed_elsewhere(old: Record, part: Part, row: Incoming) -> Fields:
    """An untouched cell is news only from another installation: to a record that has nothing but imports,
    and has never held that value."""
    if part.origin != "import" or part.crawled or any(edit.field == "pages" for edit in part.edits):
        return {}
    held = [(edit.field, edit.value) for edit in part.edits if edit.is_content]
    held += (pair for page in part.pages for pair in page.fields.items())
    return {
        name: value
        for name, value in _said(row, part).items()
        if name not in (row.touched or {})
        and name not in part.corrections
        and not (row.is_patch and len(_cell(name, old.fields.get(name))) > MAX_CELL)
        and all(
            essence(_cell(name, value)) != essence(_cell(name, each)) for field, each in held if field == name
        )
    }


def _take_what_is_newer(planned: Plan, part: Part, new: Record) -> None:
    """Of a whole export: pages that were crawled later, and edits that this installation has not seen."""
    stored = {page.url: page for page in planned.record.pages}
    planned.pages = [
        page
        for page in new.pages
        if (before := stored.get(page.url))
        and not page.is_imported
        and page.last_seen >= before.last_seen
        and before.fields != page.fields
    ]
    theirs = new.parts[0]
    for name, edit in [*theirs.imports.items(), *theirs.corrections.items()]:
        own = [each for each in part.edits if each.field == name and each.is_imported == edit.is_imported]
        if any(each.made_at >= edit.made_at for each in own):
            continue
        if name in part.corrections and part.corrections[name].change not in {
            each.change for each in new.edits
        }:
            planned.yields_to_curator = True
        else:
            planned.rows.append(edit.columns() | {"record_id": part.id})
            planned.fields[name] = edit.value
