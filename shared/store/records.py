"""Reading, making and deleting records. Every change also tells the index and the review queues."""

import secrets
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import sqlalchemy as sql

from shared.store import tables
from shared.store.database import BATCH, Database, batches, upsert
from shared.store.record import HOLDING, STATUSES, Cut, Edit, Origin, Page, Record, Status
from shared.store.tables import edits, memberships, pages, records

_IS_WANTED = (records.c.status == "kept") | ((records.c.status == "new") & ~records.c.held)
IS_SHOWN = _IS_WANTED & records.c.cut.not_in(HOLDING)

COLUMNS = ("id", "status", "held", "origin", "rank", "version", "created_at", "updated_at")
_IDS: sql.BindParameter[Sequence[str]] = sql.bindparam("ids", expanding=True)
_RECORDS = sql.select(*records.c[COLUMNS], records.c.cut).where(records.c.id.in_(_IDS))
_PAGES = (
    sql.select(pages.c.record_id, *pages.c[tuple(Page.__slots__)])
    .where(pages.c.record_id.in_(_IDS))
    .order_by(pages.c.id)
)
_EDITS = (
    sql.select(edits.c.record_id, *edits.c[tuple(Edit.__slots__)])
    .where(edits.c.record_id.in_(_IDS))
    .order_by(edits.c.id)
)
_TOPICS = (
    sql.select(memberships.c.record_id, tables.topics.c.name, memberships.c.relevance)
    .join(tables.topics)
    .where(memberships.c.record_id.in_(_IDS))
    .order_by(tables.topics.c.name)
)
_TOUCH = (
    records.update()
    .where(records.c.id.in_(_IDS))
    .values(version=records.c.version + 1, updated_at=sql.bindparam("now"), is_summarised=False)
)
_RATE = memberships.update().where(
    memberships.c.record_id == sql.bindparam("record"), memberships.c.topic_id == sql.bindparam("topic")
)
_CREATE, _ENQUEUE = records.insert(), tables.outbox.insert()


def new_id() -> str:
    return secrets.token_hex(8)


def create(
    connection: sql.Connection,
    origin: Origin,
    *,
    status: Status = "new",
    held: bool = False,
    record_id: str | None = None,
) -> str:
    """An empty record. The caller adds its pages or edits, and marks it changed."""
    record_id, now = record_id or new_id(), time.time()
    values = {"id": record_id, "origin": origin, "status": status, "held": held}
    connection.execute(_CREATE, values | {"created_at": now, "updated_at": now})
    return record_id


def enqueue(connection: sql.Connection, ids: Collection[str]) -> None:
    """Tell the index about these records, in the transaction that made, changed or deleted them."""
    if ids:
        now = time.time()
        connection.execute(_ENQUEUE, [{"record_id": each, "queued_at": now} for each in ids])


def mark_changed(connection: sql.Connection, ids: Collection[str]) -> None:
    for batch in batches(ids):
        connection.execute(_TOUCH, {"ids": batch, "now": time.time()})
    enqueue(connection, ids)


def delete(connection: sql.Connection, ids: Collection[str]) -> None:
    for batch in batches(ids):
        connection.execute(records.delete().where(records.c.id.in_(batch)))
    enqueue(connection, ids)


def lock(connection: sql.Connection, ids: Collection[str]) -> None:
    """Before reading what is about to be changed. SQLite has one writer at a time anyway."""
    if connection.dialect.name != "sqlite":
        for batch in batches(sorted(ids)):
            wanted = sql.select(records.c.id).where(records.c.id.in_(batch)).order_by(records.c.id)
            connection.execute(wanted.with_for_update(key_share=True))


def load(connection: sql.Connection, ids: Collection[str]) -> dict[str, Record]:
    """The records that exist, by id, in the order asked for. Each comes with its stubs."""
    found = _load(connection, ids)
    heirs = [(record, record.id) for record in found.values() if record.edits]
    while wanted := [(heir, top, giver) for heir, top in heirs for giver in _givers(heir)]:
        stubs, heirs = _load(connection, {giver for *_heir, giver in wanted}), []
        for heir, top, giver in wanted:
            # An imported history may hold a circle.
            if giver != top and giver in stubs and stubs[giver].merged_into == heir.id:
                heir.stubs.append(replace(stubs[giver], stubs=[]))
                heirs.append((heir.stubs[-1], top))
    return found


def _givers(heir: Record) -> list[str]:
    """The records that were ever merged into it, by their last merge."""
    moves = (edit.value for edit in reversed(heir.edits) if edit.field == "pages")
    return list(dict.fromkeys(move["from"] for move in moves if move["to"] == heir.id))[::-1]


def _load(connection: sql.Connection, ids: Collection[str]) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for batch in batches(ids):
        fresh = {row[0]: Record(**row._mapping) for row in connection.execute(_RECORDS, {"ids": batch}).all()}
        wanted = {"ids": list(fresh)}
        for record_id, *values in connection.execute(_PAGES, wanted).all():
            fresh[record_id].pages.append(Page(**dict(zip(Page.__slots__, values, strict=True))))
        for record_id, made in edits_of(connection, fresh).items():
            fresh[record_id].edits = made
        for record_id, name, relevance in connection.execute(_TOPICS, wanted).all():
            fresh[record_id].topics[name] = relevance
        found |= fresh
    return {each: found[each] for each in ids if each in found}


def edits_of(connection: sql.Connection, ids: Collection[str]) -> dict[str, list[Edit]]:
    found: dict[str, list[Edit]] = {}
    for batch in batches(ids):
        for record_id, *values in connection.execute(_EDITS, {"ids": batch}).all():
            found.setdefault(record_id, []).append(Edit(*values))
    return found


def get(connection: sql.Connection, record_id: str) -> Record | None:
    return load(connection, [record_id]).get(record_id) if record_id.isalnum() else None


def lineage(connection: sql.Connection, record_id: str) -> list[Record]:
    """The record, the one that it has been merged into, and so on."""
    line: dict[str, Record] = {}
    following: str | None = record_id
    while following and following not in line and (record := get(connection, following)):
        line[record.id], following = record, record.merged_into
    return list(line.values())


def heir(connection: sql.Connection, record_id: str) -> Record | None:
    """The record itself, or the one that it has been merged into in the end."""
    line = lineage(connection, record_id)
    return line[-1] if line and not line[-1].merged_into else None


def join_topic(connection: sql.Connection, record_id: str, topic_id: int, relevance: float) -> bool:
    """Make the record a member of the topic; True if it wasn't one."""
    if connection.execute(_RATE, {"record": record_id, "topic": topic_id, "relevance": relevance}).rowcount:
        return False
    values = {"record_id": record_id, "topic_id": topic_id, "relevance": relevance}
    connection.execute(upsert(connection, memberships).on_conflict_do_nothing(), values)
    return True


def inherit_topics(connection: sql.Connection, source_id: str, heir_id: str) -> None:
    for row in connection.execute(memberships.select().where(memberships.c.record_id == source_id)).all():
        join_topic(connection, heir_id, row.topic_id, row.relevance)


def ids_by_url(connection: sql.Connection, urls: Collection[str]) -> dict[str, str]:
    rows = connection.execute(sql.select(pages.c.url, pages.c.record_id).where(pages.c.url.in_(urls)))
    return {row.url: row.record_id for row in rows}


def any_exist(connection: sql.Connection) -> bool:
    return connection.execute(sql.select(records.c.id).limit(1)).first() is not None


def count(connection: sql.Connection) -> dict[Status, int]:
    rows = connection.execute(sql.select(records.c.status, sql.func.count()).group_by(records.c.status))
    return dict.fromkeys(STATUSES, 0) | {row[0]: row[1] for row in rows}


def count_by_cut(connection: sql.Connection, *states: Cut) -> int:
    return connection.scalar(sql.select(sql.func.count()).where(records.c.cut.in_(states))) or 0


def every(database: Database) -> Iterator[list[Record]]:
    """All records in batches, each read in a short transaction of its own."""
    key, after = records.c.id, ""
    while True:
        with database.read() as connection:
            ids = connection.scalars(sql.select(key).where(key > after).order_by(key).limit(BATCH)).all()
            batch = list(load(connection, ids).values())
        if not ids:
            return
        yield batch
        after = ids[-1]
