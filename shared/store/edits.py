"""What curators decide and type. Each change is a row with its author, laid over the pages on reading."""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from shared.errors import BoleError
from shared.extract.profile import Profile
from shared.extract.scrub import scrub_profile
from shared.i18n import N_, _
from shared.store import audit, erasures, records, tables
from shared.store.database import batches
from shared.store.record import DISTINCT_FIELD, PROFILE_FIELD, STATUSES, Action, Edit, Record, Status
from shared.text.sensitive import cut_identity_numbers, cut_sensitive_facts

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Change:
    """One stroke of a curator's, on one record or many. It is undone as a whole, by its token."""

    author: str
    action: Action
    undoes: str | None = None
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    made_at: float = field(default_factory=time.time)

    def row(self, record_id: str, name: str, value: Any, over: str | None = None) -> dict[str, Any]:
        stamp = {"author": self.author, "action": self.action, "change": self.token, "undoes": self.undoes}
        return stamp | {
            "record_id": record_id,
            "field": name,
            "value": value,
            "over": over,
            "made_at": self.made_at,
        }


@dataclass(frozen=True, slots=True)
class Clash:
    field: str
    mine: Any
    theirs: Any
    author: str | None  # None if a crawl changed it
    made_at: float


class Conflict(BoleError):
    """Someone changed the same fields meanwhile. Saving `fields` with `version` overrules them."""

    def __init__(self, clashes: list[Clash], version: str, fields: dict[str, Any]) -> None:
        super().__init__(_("This record was changed while you were editing it. Nothing is saved yet."))
        self.clashes, self.version, self.fields = clashes, version, fields


def storable(value: Any) -> Any:
    """Typed or imported data without the characters that a database refuses, and with plain line ends."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("", value).replace("\r\n", "\n")
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value


def scrubbed(title: str, text: str, profile: Profile | None) -> tuple[str, str, Profile | None]:
    """Typed or imported fields without what Bole never keeps of a person."""
    cut = cut_sensitive_facts if profile else cut_identity_numbers
    return cut(title), cut(text), scrub_profile(profile) or None if profile else None


def as_fields(title: str, text: str, profile: Profile | None) -> dict[str, Any]:
    return {"title": title, "text": text} | {
        PROFILE_FIELD + name: value for name, value in (profile or {}).items()
    }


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


def version_of(record: Record) -> str:
    """What a form sends back to say which value of each field it was shown."""
    return ",".join(f"{name}:{digest(value)}" for name, value in _shown(record).items())


def write(connection: sql.Connection, rows: list[dict[str, Any]]) -> None:
    """Rows made by `Change.row`."""
    if rows:
        connection.execute(tables.edits.insert(), rows)
        records.mark_changed(connection, {row["record_id"] for row in rows})


def overlay(change: Change, record: Record, fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Rows that lay values over what the record's pages say now."""
    return [
        change.row(record.id, name, value, digest(record.source_value(name)))
        for name, value in fields.items()
    ]


def append(connection: sql.Connection, record_id: str, fields: Mapping[str, Any], author: str) -> None:
    """Edit fields whatever they hold now."""
    write(
        connection, overlay(Change(author, "edit"), records.load(connection, [record_id])[record_id], fields)
    )


def enter(
    connection: sql.Connection,
    erasure_key: bytes,
    title: str,
    text: str,
    profile: Profile | None,
    author: str,
    *,
    record_id: str | None = None,
) -> str:
    """Make a record that has no page, and return its id. A form sent twice names the same `record_id`."""
    if record_id and records.get(connection, record_id):
        return record_id
    title, text, profile = scrubbed(storable(title), storable(text), storable(profile))
    _refuse_the_erased(connection, erasure_key, profile, None)
    record_id = records.create(connection, "hand", status="kept", record_id=record_id)
    append(connection, record_id, as_fields(title, text, profile), author)
    audit.log(connection, "records", author, N_("Entered a record"), record=record_id)
    return record_id


def save(
    connection: sql.Connection,
    erasure_key: bytes,
    record_id: str,
    title: str,
    text: str,
    profile: Profile | None,
    author: str,
    *,
    version: str,
) -> str | None:
    """Store the fields that differ from what the form was shown. Returns the change, if there was one."""
    records.lock(connection, [record_id])
    record = records.get(connection, record_id)
    if not record or record.status in ("deleted", "merged"):
        raise BoleError(_("This record has been deleted or merged meanwhile. Nothing is saved."))
    seen = dict(part.partition(":")[::2] for part in version.split(","))
    title, text, profile = storable(title), storable(text), storable(profile)
    if not title and not record.edited.get("title", record.source_value("title")):
        title = record.title  # it has none of its own, and goes by its person's name
    typed, clean = as_fields(title, text, profile), as_fields(*scrubbed(title, text, profile))
    current = _shown(record)
    if profile and not record.profile:  # it now tells of a person, so its untouched text is cut too
        typed = clean
    mine = {
        name: clean.get(name)
        for name in typed | current
        if digest(typed.get(name)) != seen.get(name, "")
        and digest(clean.get(name)) != digest(current.get(name))
    }
    clashing = [name for name in mine if digest(current.get(name)) != seen.get(name, "")]
    if clashing:
        clashes = [_clash(record, name, mine[name], current.get(name)) for name in clashing]
        raise Conflict(clashes, version_of(record), current | mine)
    if not mine:
        return None
    _refuse_the_erased(connection, erasure_key, profile, record.profile)
    change = Change(author, "edit")
    write(connection, overlay(change, record, mine))
    audit.log(connection, "records", author, N_("Edited a record"), record=record_id, change=change.token)
    return change.token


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
    """The columns that repeat a record's standing decision. The lists show it before they are caught up."""
    table, summaries = tables.records, tables.curation.summaries
    for batch in batches(ids):
        connection.execute(table.update().where(table.c.id.in_(batch)).values(status=status))
        connection.execute(
            summaries.update().where(summaries.c.record_id.in_(batch)).values(status=status, attention="")
        )


def _shown(record: Record) -> dict[str, Any]:
    return as_fields(record.title, record.text, record.profile)


def _clash(record: Record, name: str, mine: Any, theirs: Any) -> Clash:
    if name not in record.edited:
        return Clash(name, mine, theirs, None, record.updated_at)
    edit = record.standing_edits[name]
    return Clash(name, mine, theirs, edit.author, edit.made_at)


def _refuse_the_erased(
    connection: sql.Connection, key: bytes, profile: Profile | None, before: Profile | None
) -> None:
    """What a record said `before` is no reason: it belongs to a namesake whom the erasure spared."""

    def prints(person: Profile | None) -> set[str]:
        homepage = (person or {}).get("homepage")
        return set(erasures.fingerprints(key, [homepage] if homepage else [], person))

    if erasures.erased_among(connection, prints(profile) - prints(before)):
        raise BoleError(_("This person asked to be removed, and can't be entered again."))
