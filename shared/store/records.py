"""A record is what a searcher finds: its pages' fields, with curators' edits laid over them."""

import secrets
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, cast

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.store import tables
from shared.store.database import BATCH, Database, batches

Status = Literal["new", "kept", "hidden"]
Origin = Literal["crawl", "import", "hand"]
STATUSES: tuple[Status, ...] = ("new", "kept", "hidden")
PROFILE_FIELD = "profile."  # how the field of an edit to a profile starts


@dataclass(slots=True, kw_only=True)
class Page:
    """What one address gave."""

    url: str
    title: str = ""
    text: str = ""
    headings: list[str] = field(default_factory=list)
    profile: Profile | None = None
    evidence: dict[str, str] = field(default_factory=dict)
    is_profile: bool = False
    confidence: float = 0.0
    file_type: str | None = None
    language: str | None = None
    date: str | None = None
    canonical: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    is_copy: bool = False
    first_seen: float = field(default_factory=time.time)
    last_seen: float = field(default_factory=time.time)
    gone_at: float | None = None

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "Page":
        return cls(**{name: row._mapping[name] for name in cls.__slots__})

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(slots=True)
class Edit:
    field: str
    value: Any
    author: str
    made_at: float


@dataclass
class Record:
    id: str
    status: Status
    held: bool
    origin: Origin
    rank: float
    version: int
    created_at: float
    updated_at: float
    pages: list[Page] = field(default_factory=list)  # oldest first
    edits: list[Edit] = field(default_factory=list)  # oldest first
    topics: dict[str, float] = field(default_factory=dict)  # relevance by name

    @cached_property
    def edited(self) -> dict[str, Any]:
        return {edit.field: edit.value for edit in self.edits}

    @cached_property
    def sources(self) -> list[Page]:
        """The pages that say something, those still online and those called canonical first."""
        speaking = (page for page in self.pages if page.title or page.text or page.profile)
        canonical = {page.canonical for page in self.pages}
        return sorted(speaking, key=lambda page: (page.gone_at is not None, page.url not in canonical))

    @property
    def main_page(self) -> Page | None:
        return next(iter(self.sources or self.pages), None)

    @property
    def url(self) -> str | None:
        return self.main_page.url if self.main_page else None

    @property
    def title(self) -> str:
        return self._own("title") or (self.profile or {}).get("name", "")

    @property
    def text(self) -> str:
        return self._own("text")

    @cached_property
    def profile(self) -> Profile | None:
        values: dict[str, Any] = {}
        for page in reversed(self.sources):
            values |= page.profile or {}
        for name, value in self.edited.items():
            if name.startswith(PROFILE_FIELD):
                values[name.removeprefix(PROFILE_FIELD)] = value
        return cast(Profile, {name: value for name, value in values.items() if value}) or None

    @property
    def full_text(self) -> str:
        """The text, then the lines that only its other pages have, so that merging hides no words."""
        if len(self.sources) < 2 or "text" in self.edited:
            return self.text
        own = set(self.text.split("\n"))
        others = (line for page in self.sources[1:] if not page.gone_at for line in page.text.split("\n"))
        return "\n".join([self.text, *dict.fromkeys(line for line in others if line not in own)])

    @property
    def contacts(self) -> list[str]:
        profile = self.profile or {}
        return [value for value in (profile.get("email"), profile.get("phone")) if value]

    @property
    def is_gone(self) -> bool:
        return bool(self.pages) and all(page.gone_at for page in self.pages)

    @property
    def is_searchable(self) -> bool:
        shown = self.status == "kept" or (self.status == "new" and not self.held)
        # Where every page withdrew itself, a curator's corrections to them go too.
        return shown and (bool(self.sources) or not self.pages)

    def _own(self, name: str) -> str:
        return self.edited.get(name, getattr(self.main_page, name, "")) or ""


def new_id() -> str:
    return secrets.token_hex(8)


def create(connection: sql.Connection, origin: Origin, *, status: Status = "new", held: bool = False) -> str:
    """An empty record. The caller adds its pages or edits, and marks it changed."""
    record_id, now = new_id(), time.time()
    values = {"id": record_id, "origin": origin, "status": status, "held": held}
    connection.execute(tables.records.insert(), values | {"created_at": now, "updated_at": now})
    return record_id


def enqueue(connection: sql.Connection, ids: Collection[str]) -> None:
    """Tell the index about these records, in the transaction that made, changed or deleted them."""
    if ids:
        now = time.time()
        connection.execute(tables.outbox.insert(), [{"record_id": each, "queued_at": now} for each in ids])


def mark_changed(connection: sql.Connection, ids: Collection[str]) -> None:
    table = tables.records
    for batch in batches(ids):
        connection.execute(
            table.update()
            .where(table.c.id.in_(batch))
            .values(version=table.c.version + 1, updated_at=time.time())
        )
    enqueue(connection, ids)


def delete(connection: sql.Connection, ids: Collection[str]) -> None:
    for batch in batches(ids):
        connection.execute(tables.records.delete().where(tables.records.c.id.in_(batch)))
    enqueue(connection, ids)


def load(connection: sql.Connection, ids: Collection[str]) -> dict[str, Record]:
    """The records that exist, by id, in the order asked for."""
    found: dict[str, Record] = {}
    pages, edits, memberships = tables.pages, tables.edits, tables.memberships
    for batch in batches(ids):
        rows = connection.execute(tables.records.select().where(tables.records.c.id.in_(batch)))
        found |= {row.id: Record(**row._mapping) for row in rows}
        batch = [each for each in batch if each in found]
        for row in connection.execute(
            pages.select().where(pages.c.record_id.in_(batch)).order_by(pages.c.id)
        ):
            found[row.record_id].pages.append(Page.of_row(row))
        for row in connection.execute(
            edits.select().where(edits.c.record_id.in_(batch)).order_by(edits.c.id)
        ):
            found[row.record_id].edits.append(Edit(row.field, row.value, row.author, row.made_at))
        named = sql.select(memberships, tables.topics.c.name).join(tables.topics)
        for row in connection.execute(named.where(memberships.c.record_id.in_(batch))):
            found[row.record_id].topics[row.name] = row.relevance
    return {each: found[each] for each in ids if each in found}


def get(connection: sql.Connection, record_id: str) -> Record | None:
    return load(connection, [record_id]).get(record_id) if record_id.isalnum() else None


def ids_by_url(connection: sql.Connection, urls: Collection[str]) -> dict[str, str]:
    pages = tables.pages
    rows = connection.execute(sql.select(pages.c.url, pages.c.record_id).where(pages.c.url.in_(urls)))
    return {row.url: row.record_id for row in rows}


def any_exist(connection: sql.Connection) -> bool:
    return connection.execute(sql.select(tables.records.c.id).limit(1)).first() is not None


def count(connection: sql.Connection) -> dict[Status, int]:
    status = tables.records.c.status
    rows = connection.execute(sql.select(status, sql.func.count()).group_by(status))
    return dict.fromkeys(STATUSES, 0) | {row[0]: row[1] for row in rows}


def newest(
    connection: sql.Connection, status: Status | None, text: str, offset: int, limit: int
) -> list[Record]:
    """A stretch of the records, hidden ones too, whose title, address or edits hold `text`."""
    table, pages, edits = tables.records, tables.pages, tables.edits
    query = sql.select(table.c.id).order_by(table.c.created_at.desc(), table.c.id)
    if status:
        query = query.where(table.c.status == status)
    if text:
        in_page = pages.c.title.icontains(text, autoescape=True) | pages.c.url.icontains(
            text, autoescape=True
        )
        in_edit = sql.cast(edits.c.value, sql.Text).icontains(text, autoescape=True)
        query = query.where(
            table.c.id.in_(sql.select(pages.c.record_id).where(in_page))
            | table.c.id.in_(sql.select(edits.c.record_id).where(in_edit, edits.c.field != "status"))
        )
    return list(load(connection, connection.scalars(query.offset(offset).limit(limit)).all()).values())


def every(database: Database) -> Iterator[list[Record]]:
    """All records in batches, each read in a short transaction of its own."""
    key, after = tables.records.c.id, ""
    while True:
        with database.read() as connection:
            ids = connection.scalars(sql.select(key).where(key > after).order_by(key).limit(BATCH)).all()
            batch = list(load(connection, ids).values())
        if not ids:
            return
        yield batch
        after = ids[-1]
