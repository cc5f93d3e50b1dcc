"""The vectors of search by meaning: one for each distinct phrase, kept while some record uses it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sql

from shared.store.database import batches, upsert
from shared.store.record import Record
from shared.store.tables import records
from shared.store.tables.indexing import phrase_uses, phrases

_AFTER = (
    sql.select(phrases.c.id, phrases.c.key, phrases.c.vector)
    .where(phrases.c.id >= sql.bindparam("last"), phrases.c.model == sql.bindparam("model"))
    .order_by(phrases.c.id)
)


def unembedded(connection: sql.Connection, model: str) -> list[str]:
    """The ids of the records that are new to this model, or have changed."""
    uses = phrase_uses.c
    done = sql.exists().where(
        uses.record_id == records.c.id, uses.key == model, uses.version == records.c.version
    )
    return list(connection.scalars(sql.select(records.c.id).where(~done)))


def known_among(connection: sql.Connection, model: str, keys: Collection[str]) -> set[str]:
    query = sql.select(phrases.c.key).where(phrases.c.model == model)
    return {
        key for batch in batches(keys) for key in connection.scalars(query.where(phrases.c.key.in_(batch)))
    }


def save(
    connection: sql.Connection,
    model: str,
    vectors: Mapping[str, bytes],
    uses: Sequence[tuple[Record, Collection[str]]],
) -> None:
    """New vectors, and the keys that each of these records uses now."""
    ids = [record.id for record, _ in uses]
    existing = set(
        connection.scalars(sql.select(records.c.id).where(records.c.id.in_(ids)))
    )  # one may be erased
    connection.execute(phrase_uses.delete().where(phrase_uses.c.record_id.in_(ids)))
    rows = [
        {"record_id": record.id, "key": key, "version": record.version}
        for record, keys in uses
        if record.id in existing
        for key in (model, *keys)
    ]
    used = {row["key"] for row in rows}
    if rows:
        connection.execute(phrase_uses.insert(), rows)
    if new := [
        {"key": key, "model": model, "vector": vector} for key, vector in vectors.items() if key in used
    ]:
        connection.execute(upsert(connection, phrases).on_conflict_do_nothing(), new)


def since(connection: sql.Connection, model: str, last: int) -> Sequence[sql.Row[Any, Any, Any]]:
    """The row with this id, if it is still there, and the later ones."""
    return connection.execute(_AFTER, {"model": model, "last": last}).all()


def drop_unused(connection: sql.Connection) -> None:
    is_used = sql.exists().where(phrase_uses.c.key == phrases.c.key)
    connection.execute(phrases.delete().where(~is_used))


def drop_other_models(connection: sql.Connection, model: str) -> None:
    connection.execute(phrases.delete().where(phrases.c.model != model))
