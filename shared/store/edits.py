"""What curators decide and type. Each change is a row with its author, laid over the pages on reading."""

import hashlib
import json
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.extract.scrub import scrub_profile
from shared.privacy.sensitive import cut_identity_numbers, cut_sensitive_facts
from shared.store import audit, records, tables
from shared.store.database import batches
from shared.store.record import DISTINCT_FIELD, PROFILE_FIELD, STATUSES, Action, Edit, Page, Record, Status


@dataclass(frozen=True, slots=True)
class Change:
    """One stroke of a curator's, on one record or many. It is undone as a whole, by its token."""

    author: str
    action: Action
    undoes: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    made_at: float = field(default_factory=time.time)

    def edit(self, name: str, value: Any, over: str | None = None) -> Edit:
        return Edit(name, value, self.author, self.made_at, self.action, self.token, over, self.undoes)

    def row(self, record_id: str, name: str, value: Any, over: str | None = None) -> dict[str, Any]:
        return self.edit(name, value, over).columns() | {"record_id": record_id}


def scrubbed(title: str, text: str, profile: Profile | None) -> tuple[str, str, Profile | None]:
    """Typed or imported fields without what Bole never keeps of a person."""
    cut = cut_sensitive_facts if profile else cut_identity_numbers
    return cut(title), cut(text), scrub_profile(profile) or None if profile else None


def as_fields(title: str, text: str, profile: Profile | None) -> dict[str, Any]:
    """By the names that edits give them."""
    of_person = {PROFILE_FIELD + name: value for name, value in (profile or {}).items()}
    return {"title": title, "text": text} | of_person


def fields_of(source: Record | Page) -> dict[str, Any]:
    return as_fields(source.title, source.text, source.profile)


def is_bookkeeping(edit: Edit) -> bool:
    """Whether it is a well-formed decision, move of pages, or verdict on a proposed merge."""
    if edit.field == "status":
        return edit.value in STATUSES and edit.over in (None, *STATUSES)
    if edit.field == "pages":
        move = edit.value if isinstance(edit.value, dict) else {}
        urls = move.get("urls")
        return isinstance(urls, list) and all(
            isinstance(each, str) for each in (move.get("from"), move.get("to"), *urls)
        )
    return edit.field.startswith(DISTINCT_FIELD) and edit.value in (True, None)


def digest(value: Any) -> str:
    """The same for values that differ in white space alone, and empty for an empty one."""

    def plain(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: plain(item) for name, item in part.items() if item}
        return [plain(item) for item in part] if isinstance(part, list) else " ".join(str(part).split())

    if not value or not (simple := plain(value)):
        return ""
    return hashlib.blake2b(json.dumps(simple, sort_keys=True).encode(), digest_size=6).hexdigest()


def write(connection: sql.Connection, rows: list[dict[str, Any]]) -> None:
    """Rows made by `Change.row`."""
    if rows:
        connection.execute(tables.edits.insert(), rows)
        records.mark_changed(connection, {row["record_id"] for row in rows})


def log(connection: sql.Connection, change: Change, said: str, **detail: Any) -> None:
    """Note the change in the audit log, from where it can be undone."""
    audit.log(connection, "records", change.author, said, change=change.token, **detail)


def overlay(change: Change, record: Record, fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Rows that lay values over what the record's pages say now."""
    return [
        change.row(record.id, name, value, digest(record.source_value(name)))
        for name, value in fields.items()
    ]


def append(connection: sql.Connection, record_id: str, fields: Mapping[str, Any], author: str) -> None:
    """Edit fields whatever they hold now."""
    record = records.load(connection, [record_id])[record_id]
    write(connection, overlay(Change(author, "edit"), record, fields))


def set_status(connection: sql.Connection, ids: Collection[str], status: Status, author: str) -> int:
    """Returns how many records changed. One that is in the bin stays there."""
    table = tables.records
    open_to_it = table.c.status.not_in([status, "deleted"])
    changed = [
        each
        for batch in batches(ids)
        for each in connection.scalars(sql.select(table.c.id).where(table.c.id.in_(batch), open_to_it))
    ]
    return len(decide(connection, changed, status, Change(author, "decide")))


def decide(connection: sql.Connection, ids: Collection[str], status: Status, change: Change) -> list[str]:
    """Give the records a status, even the one that they have. Returns those that exist and aren't stubs."""
    table = tables.records
    decided: list[str] = []
    records.lock(connection, ids)
    for batch in batches(ids):
        wanted = sql.select(table.c.id, table.c.status).where(table.c.id.in_(batch))
        before = {row.id: row.status for row in connection.execute(wanted) if row.status != "merged"}
        put_status(connection, before, status)
        write(connection, [change.row(each, "status", status, over) for each, over in before.items()])
        decided += before
    return decided


def put_status(connection: sql.Connection, ids: Collection[str], status: Status) -> None:
    """The columns that repeat a record's effective decision. The lists show it before they are caught up."""
    table, summaries = tables.records, tables.curation.summaries
    for batch in batches(ids):
        connection.execute(table.update().where(table.c.id.in_(batch)).values(status=status))
        connection.execute(
            summaries.update().where(summaries.c.record_id.in_(batch)).values(status=status, attention="")
        )
