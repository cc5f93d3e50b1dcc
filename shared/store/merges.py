"""Makes one record a part of another, and a record of its own again. No value is copied or changed."""

from collections.abc import Collection
from dataclasses import replace

import sqlalchemy as sql

from shared.store import edits, records, saved_searches, shortlist_entries, tables
from shared.store.edits import Change
from shared.store.record import Edit, Record, Status


def join(connection: sql.Connection, giver_id: str, taker_id: str, change: Change) -> None:
    """The taker may itself be a part of another record."""
    giver, line = records.load(connection, [giver_id])[giver_id], records.lineage(connection, taker_id)
    for part in giver.parts:
        place(connection, [page.url for page in part.pages], line[-1].id, part.id)
    _note(connection, change, giver, "merged", giver_id, taker_id)
    records.inherit_topics(connection, giver_id, line[-1].id)
    if giver.awaits_cut:
        _hold_for_a_cut(connection, line[-1].id)
    for holder in line:
        shortlist_entries.follow(connection, giver_id, holder.id)
    saved_searches.follow_merge(connection, giver_id, line[-1].id)


def part_with(connection: sql.Connection, stub_id: str, change: Change) -> None:
    """Revive a stub, with the parts that it brought. It gets the status that it had."""
    stub, *line = records.lineage(connection, stub_id)
    leaving = {each.id for each in stub.family}
    for part in line[-1].parts:
        if part.id in leaving:
            place(connection, [page.url for page in part.pages], stub.id, part.id)
    if not stub.topics:
        records.inherit_topics(connection, line[-1].id, stub.id)
    saved_searches.follow_merge(connection, line[-1].id, stub.id)
    staying = [[each.id for each in holder.family if each.id not in leaving] for holder in line]
    shortlist_entries.go_back(connection, stub.id, staying)
    _note(connection, change, stub, _status_before(stub), line[0].id, stub.id)


def revive(connection: sql.Connection, record: Record, stub_id: str, change: Change) -> None:
    """Parts with a stub, and takes back what the merge did to the heir, unless something lies over that."""
    family = {each.id: each for each in record.family}
    part_with(connection, stub_id, change)
    heir = family[family[stub_id].merged_into or record.id]
    joins = {edit.change for edit in heir.edits if edit.field == "pages" and edit.value["from"] == stub_id}
    made = [edit for edit in heir.edits if edit.action == "merge" and edit.change in joins]
    copied = (edit for edit in made if edit.is_content)  # by release 0.1
    edits.write(connection, [replace(change, undoes=e.change).row(heir.id, e.field, None) for e in copied])
    if heir is record and record.decision in made and len(record.stubs) == 1:
        edits.decide(connection, [record.id], "new", change)


def gather(connection: sql.Connection, ids: Collection[str]) -> None:
    """For imported stubs and heirs, which come in any order: an heir has changed with each of its parts."""
    shown = {heir.id: heir for each in ids if (heir := records.heir(connection, each))}
    for heir in shown.values():
        if any(each.awaits_cut for each in heir.family) and not heir.awaits_cut:
            _hold_for_a_cut(connection, heir.id)
    records.mark_changed(connection, shown)


def _hold_for_a_cut(connection: sql.Connection, heir_id: str) -> None:
    """It shows its parts' words."""
    connection.execute(tables.records.update().where(tables.records.c.id == heir_id).values(cut="proposed"))


def heirs(connection: sql.Connection) -> dict[str, str]:
    """By each stub, the record that it was merged into. It reads only columns that every release has."""
    stubs: dict[str, Record] = {}
    told = sql.select(*tables.edits.c["record_id", "field", "value", "change"]).join(tables.records)
    wanted = tables.records.c.status == "merged", tables.edits.c.field.in_(["status", "pages"])
    for stub_id, name, value, change in connection.execute(told.where(*wanted).order_by(tables.edits.c.id)):
        stub = stubs.setdefault(stub_id, Record(stub_id, "merged", False, "hand", 0, 0, 0, 0))
        stub.edits.append(Edit(name, value, "", 0, change=change))
    return {stub.id: stub.merged_into for stub in stubs.values() if stub.merged_into}


def place(connection: sql.Connection, urls: Collection[str], record_id: str, part_id: str) -> None:
    table = tables.pages
    connection.execute(
        table.update().where(table.c.url.in_(urls)).values(record_id=record_id, part_id=part_id)
    )


def _status_before(stub: Record) -> Status:
    last = next(edit for edit in reversed(stub.edits) if edit.field == "status")
    before = (stub.decision or last).over
    return "hidden" if before == "hidden" else "kept" if before == "kept" else "new"


def _note(
    connection: sql.Connection, change: Change, moved: Record, status: Status, from_id: str, to_id: str
) -> None:
    edits.put_status(connection, [moved.id], status)
    rows = [change.row(moved.id, "status", status, moved.status), *moves(change, from_id, to_id)]
    edits.write(connection, rows)


def moves(change: Change, from_id: str, to_id: str) -> list[dict[str, object]]:
    """The rows that tell of it in both records' histories."""
    move = {"from": from_id, "to": to_id, "urls": []}
    return [change.row(each, "pages", move, seen=[]) for each in (from_id, to_id)]
