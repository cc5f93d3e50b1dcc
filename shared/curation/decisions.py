"""Keeping, hiding, deleting and restoring records, and settling their differences from the source."""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sql

from shared.i18n import N_
from shared.store import audit, edits, records, revisions, tables
from shared.store.database import Database, batches
from shared.store.edits import Change
from shared.store.record import STATUSES, Record, Status, standing

Verdict = Literal["keep", "hide", "delete", "restore"]
STATUS_AFTER: dict[Verdict, Status | None] = {
    "keep": "kept",
    "hide": "hidden",
    "delete": "deleted",
    "restore": None,
}
DONE = {
    "keep": N_("Records kept: {count}"),
    "hide": N_("Records hidden: {count}"),
    "delete": N_("Records moved to the bin: {count}"),
    "restore": N_("Records restored from the bin: {count}"),
}
AT_ONCE = 2000  # records a transaction, so that a crawl never waits long


def decide(database: Database, ids: Sequence[str], verdict: Verdict, change: Change) -> int:
    """Returns how many records it applied to."""
    decided: list[str] = []
    status = STATUS_AFTER[verdict]
    try:
        for batch in batches(ids, AT_ONCE):
            with database.write() as connection:
                done = (
                    edits.decide(connection, batch, status, change)
                    if status
                    else _restore(connection, batch, change)
                )
                if verdict == "keep":
                    _ignore_differences(connection, done, change)
            decided += done
    finally:  # what was done before a failure must have its way back too
        if decided:
            only = {"record": decided[0]} if len(decided) == 1 else {}
            with database.write() as connection:
                audit.log(
                    connection,
                    "records",
                    change.author,
                    DONE[verdict],
                    count=len(decided),
                    change=change.token,
                    **only,
                )
    return len(decided)


def settle(connection: sql.Connection, record: Record, name: str, author: str, *, accept: bool) -> str:
    """Accept what the pages now say of an edited field, or ignore it until they change again."""
    change = Change(author, "accept" if accept else "ignore")
    edits.write(connection, edits.overlay(change, record, {name: None if accept else record.edited[name]}))
    said = N_("Accepted a change at the source") if accept else N_("Ignored a change at the source")
    audit.log(connection, "records", author, said, record=record.id, change=change.token)
    return change.token


def _ignore_differences(connection: sql.Connection, ids: list[str], change: Change) -> None:
    """To keep a record is to keep it as it shows."""
    table = tables.edits
    edited = (
        sql.select(table.c.record_id).where(table.c.record_id.in_(ids), table.c.field != "status").distinct()
    )
    ignoring = Change(change.author, "ignore", token=change.token)
    for record in records.load(connection, connection.scalars(edited).all()).values():
        values = {each.field: each.before for each in revisions.differences(record)}
        edits.write(connection, edits.overlay(ignoring, record, values))


def _restore(connection: sql.Connection, ids: list[str], change: Change) -> list[str]:
    """Each gets the status that it had before. One that was hidden stays hidden."""
    table = tables.records
    binned = connection.scalars(
        sql.select(table.c.id).where(table.c.id.in_(ids), table.c.status == "deleted")
    ).all()
    histories = records.edits_of(connection, binned)
    before = {each: getattr(standing(histories.get(each, [])).get("status"), "over", None) for each in binned}
    targets = {each: over if over in STATUSES[:3] else "new" for each, over in before.items()}
    for status in STATUSES[:3]:
        edits.decide(connection, [each for each in binned if targets[each] == status], status, change)
    return list(binned)
