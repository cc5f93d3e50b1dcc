"""What curators decide and type. Each change is a row with its author, laid over the pages on reading."""

import hashlib
import json
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.extract.scrub import scrub_profile
from shared.privacy.sensitive import cut_sensitive_facts
from shared.store import audit, records, tables, values
from shared.store.database import batches
from shared.store.record import DISTINCT_FIELD, STATUSES, Action, Edit, Page, Part, Record, Status
from shared.store.values import NAME, OTHER_NAMES
from shared.store.values import as_fields as as_fields


@dataclass(frozen=True, slots=True)
class Change:
    """One stroke of a curator's, on one record or many. It is undone as a whole, by its token."""

    author: str
    action: Action
    undoes: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    made_at: float = field(default_factory=time.time)

    def edit(self, name: str, value: Any, over: str | None = None, seen: list[int] | None = None) -> Edit:
        return Edit(name, value, self.author, self.made_at, self.action, self.token, over, self.undoes, seen)

    def row(
        self, record_id: str, name: str, value: Any, over: str | None = None, seen: list[int] | None = None
    ) -> dict[str, Any]:
        return self.edit(name, value, over, seen).columns() | {"record_id": record_id}


def scrubbed(title: str, text: str, profile: Profile | None) -> tuple[str, str, Profile | None]:
    """Typed or imported fields without what Bole never keeps of a person."""
    cut = partial(cut_sensitive_facts, of_person=bool(profile))
    return cut(title), cut(text), scrub_profile(profile) or None if profile else None


def scrubbed_value(name: str, value: Any) -> Any:
    """One field of a profile."""
    person = cast(Profile, values.profile_of({name: value}))
    return as_fields(*scrubbed("", "", person)).get(name)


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
        ids, table = {row["record_id"] for row in rows}, tables.records
        for batch in batches(list(ids)):
            stubs = sql.select(table.c.id).where(table.c.id.in_(batch), table.c.status == "merged")
            for stub_id in connection.scalars(stubs).all():
                ids.update(each.id for each in records.lineage(connection, stub_id))
        records.mark_changed(connection, ids)


def log(connection: sql.Connection, change: Change, said: str, **detail: Any) -> None:
    """Note the change in the audit log, from where it can be undone."""
    audit.log(connection, "records", change.author, said, change=change.token, **detail)


def overlay(change: Change, record: Record, fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Rows that make the record show these values. Each goes to the part whose value it changes."""
    return [row for name, value in fields.items() for row in _shared_out(change, record, name, value)]


def correction(
    change: Change, part: Part, name: str, value: Any, dropped: Any = (), restored: Any = ()
) -> dict[str, Any]:
    """The row that lays a value over what the part's source says now. The lists are other parts' names."""
    source, earlier = part.source.get(name), part.corrections.get(name)
    seen = set(map(values.mark, [*(source if isinstance(source, list) else ()), *dropped]))
    if earlier and earlier.seen:  # what was taken out stays out, though the source has lost it for now
        seen |= set(earlier.seen) - set(map(values.mark, [*(earlier.value or ()), *(value or ()), *restored]))
    return change.row(part.id, name, value, digest(source), sorted(seen))


def imported(change: Change, part: Part, name: str, value: Any, *, falls_back: bool) -> dict[str, Any]:
    """The row of a value from a file, which lies over the part's pages unless it `falls_back`."""
    row = change.row(part.id, name, value, digest(part.crawled.get(name)))
    return row | {"action": "fallback" if falls_back else "import"}


def _shared_out(change: Change, record: Record, name: str, value: Any) -> list[dict[str, Any]]:
    heir = record.parts[0]
    if not record.stubs:
        return [correction(change, heir, name, value)]
    is_text = name == "text"
    if not (is_text or isinstance(value or record.fields.get(name), list)):
        holders = record.speakers(name) or [heir]
        if value:  # to choose another part's value is to confirm that one, not to correct the first
            holders = [next((part for part in holders if part.fields.get(name) == value), holders[0])]
        return [correction(change, part, name, value) for part in holders]

    def entries(whole: Any) -> list[Any]:
        return whole.split("\n") if is_text and whole else whole or []

    owned = [entries(record.told_by(part).get(name)) for part in record.parts]
    called = [part.fields[NAME] for part in record.parts if name == OTHER_NAMES and NAME in part.fields]
    *shares, kept_names = values.shared_out([*owned, called], entries(value))
    shares[0] += [each for each in kept_names if each not in called]
    dropped = [each for each in called if each not in kept_names and each != record.fields.get(NAME)]
    rows = []
    for part, before, share in zip(record.parts, owned, shares, strict=True):
        is_changed = sorted(map(digest, filter(None, before))) != sorted(map(digest, filter(None, share)))
        if part is heir and called:  # the other parts' names are shown as its own other names
            rows.append(correction(change, part, name, share, dropped, kept_names))
        elif is_changed or (part is heir and [e for e in before if e] != [e for e in share if e]):
            rows.append(
                correction(change, part, name, "\n".join(share).strip() if is_text else share or None)
            )
    return rows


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
