"""Stores what the entry form sends: a new record, or the fields of one that a curator changed."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.errors import BoleError
from shared.extract.profile import Profile
from shared.i18n import N_, _
from shared.store import audit, edits, erasures, records
from shared.store.edits import Change, digest
from shared.store.record import Record
from shared.text.storable import storable

Content = tuple[str, str, Profile | None]  # title, text and profile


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


def version_of(record: Record) -> str:
    """What a form sends back to say which value of each field it was shown."""
    return ",".join(f"{name}:{digest(value)}" for name, value in edits.fields_of(record).items())


def enter(
    connection: sql.Connection,
    erasure_key: bytes,
    content: Content,
    author: str,
    *,
    record_id: str | None = None,
) -> str:
    """Make a record that has no page, and return its id. A form sent twice names the same `record_id`."""
    if record_id and records.get(connection, record_id):
        return record_id
    title, text, profile = edits.scrubbed(*map(storable, content))
    _refuse_the_erased(connection, erasure_key, profile, None)
    record_id = records.create(connection, "hand", status="kept", record_id=record_id)
    edits.append(connection, record_id, edits.as_fields(title, text, profile), author)
    audit.log(connection, "records", author, N_("Entered a record"), record=record_id)
    return record_id


def save(
    connection: sql.Connection,
    erasure_key: bytes,
    record_id: str,
    content: Content,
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
    title, text, profile = map(storable, content)
    if not title and "title" not in record.fields:
        title = record.title  # it has none of its own, and goes by its person's name
    typed, clean = (
        edits.as_fields(title, text, profile),
        edits.as_fields(*edits.scrubbed(title, text, profile)),
    )
    current = edits.fields_of(record)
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
    if not (rows := edits.overlay(change, record, mine)):  # entries of two parts have only changed places
        return None
    edits.write(connection, rows)
    edits.log(connection, change, N_("Edited a record"), record=record_id)
    return change.token


def _clash(record: Record, name: str, mine: Any, theirs: Any) -> Clash:
    if name not in record.corrections:
        return Clash(name, mine, theirs, None, record.updated_at)
    edit = record.corrections[name]
    return Clash(name, mine, theirs, edit.author, edit.made_at)


def _refuse_the_erased(
    connection: sql.Connection, key: bytes, profile: Profile | None, before: Profile | None
) -> None:
    """What a record said `before` is no reason: it belongs to a namesake whom the erasure spared."""
    prints = erasures.of_person(key, profile) - erasures.of_person(key, before)
    if erasures.erased_among(connection, prints):
        raise BoleError(_("This person asked to be removed, and can't be entered again."))
