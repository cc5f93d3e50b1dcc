"""The way back from any change. An undo is a change too, and can be undone in its turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from admin.changes import merging, shortlist_entries
from shared.curation.decisions import AT_ONCE
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import edits, records, tables
from shared.store.database import Database, batches
from shared.store.edits import Change
from shared.store.record import DISTINCT_FIELD, STATUSES, Edit, effective


@dataclass(frozen=True, slots=True)
class Undone:
    change: str
    ids: list[str]
    passed_over: int  # records that were changed again since, and stay as they are


def undo(database: Database, token: str, author: str, *, only: str = "") -> Undone:
    """`only` one record's part of it, unless the change was about a pair."""
    table, change = tables.edits, Change(author, "undo", undoes=token)
    with database.read() as connection:
        touched = sql.select(table.c.record_id, table.c.field).where(table.c.change == token)
        rows = connection.execute(touched).all() if token else []
    binds_a_pair = any(row.field == "pages" or row.field.startswith(DISTINCT_FIELD) for row in rows)
    ids = list({row.record_id for row in rows if binds_a_pair or only in ("", row.record_id)})
    undone: list[str] = []
    for batch in batches(ids, AT_ONCE):
        with database.write() as connection:
            undone += _undo(connection, batch, change)
    if not undone:
        raise BoleError(_("This can't be undone: it has been undone already, or changed again since."))
    link = {"record": undone[0]} if len(undone) <= 2 else {}
    with database.write() as connection:
        edits.log(connection, change, N_("Undid a change. Records: {count}"), count=len(undone), **link)
    return Undone(change.token, undone, len(ids) - len(undone))


def undoable(history: Sequence[Edit]) -> list[Edit]:
    """The edits that nothing later lies over: the last of each field, and the last that stands."""
    last = {edit.field: edit for edit in history}
    return [*last.values(), *(edit for name, edit in effective(history).items() if edit is not last[name])]


def _undo(connection: sql.Connection, ids: list[str], change: Change) -> list[str]:
    records.lock(connection, ids)
    histories = records.edits_of(connection, ids)

    def own_part(history: list[Edit]) -> list[Edit]:
        return [edit for edit in history if edit.change == change.undoes]

    made = {each: own_part(history) for each, history in histories.items()}
    free = {each: own_part(undoable(history)) for each, history in histories.items()}
    move = next((edit.value for own in made.values() for edit in own if edit.field == "pages"), None)
    if move:
        if not _move_back(connection, move, made, free):
            return []
        free = made
    rows = [
        change.row(record_id, edit.field, *_outcome(edit, histories[record_id], change))
        for record_id, own in free.items()
        for edit in own
    ]
    for status in STATUSES:
        given = [row["record_id"] for row in rows if row["field"] == "status" and row["value"] == status]
        edits.put_status(connection, given, status)
    edits.write(connection, rows)
    if move:
        if any(edit.field == "status" and edit.value == "merged" for edit in made[move["from"]]):
            shortlist_entries.go_back(connection, move["to"], move["from"])
        merging.after_moving(connection, move["to"], move["from"], change.author)
    return [each for each, own in free.items() if own]


def _outcome(undone: Edit, history: list[Edit], change: Change) -> tuple[Any, str | None]:
    """The value and the `over` of the row that undoes an edit."""
    if undone.field == "pages":
        return undone.value | {"from": undone.value["to"], "to": undone.value["from"]}, None
    if undone.field != "status":
        return None, None
    decision = effective([*history, change.edit("status", None)]).get("status")
    first = next(edit for edit in history if edit.field == "status")
    return decision.value if decision else first.over or "new", undone.value


def _move_back(
    connection: sql.Connection,
    move: Mapping[str, Any],
    made: Mapping[str, list[Edit]],
    free: Mapping[str, list[Edit]],
) -> bool:
    """A merge or a split goes back whole or not at all."""
    pair = records.load(connection, [move["from"], move["to"]])
    if len(pair) < 2:
        return False
    giver, taker = pair.values()
    if giver.status == "deleted" or taker.status in ("deleted", "merged"):
        return False
    for record_id, own in made.items():
        is_or_was_a_stub = any("merged" in (edit.value, edit.over) for edit in own)
        must_be_free = ("pages", "status") if is_or_was_a_stub else ("pages",)
        if any(edit.field in must_be_free and edit not in free[record_id] for edit in own):
            return False
    merging.move_pages(connection, move["to"], move["from"], move["urls"])
    return True
