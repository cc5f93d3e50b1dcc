"""Hidden stays hidden, also at a new address or in a file: what is like a withheld record is held."""

from collections.abc import Collection

import sqlalchemy as sql

from shared.curation import likeness, proposals
from shared.curation.likeness import Traits
from shared.store import records, tables
from shared.store.record import WITHHELD, Page, Record
from shared.store.tables.curation import likenesses
from shared.text import copies

_REWRITTEN = 0.5  # the share of its text from which a document of the same title is the same one
_COMPARED = 12  # records for each key: a whole site may have one title
_IS_WITHHELD = tables.records.c.status.in_([sql.literal_column(f"'{status}'") for status in WITHHELD])
_ANY = sql.select(tables.records.c.id).where(_IS_WITHHELD).limit(1)
_NUMBERED = (
    sql.select(likenesses, sql.func.row_number().over(partition_by=likenesses.c.key).label("place"))
    .where(
        likenesses.c.key.in_(sql.bindparam("keys", expanding=True)),
        sql.exists().where(tables.records.c.id == likenesses.c.record_id, _IS_WITHHELD),
    )
    .subquery()
)
_BEARERS = sql.select(_NUMBERED.c.key, _NUMBERED.c.record_id).where(_NUMBERED.c.place <= _COMPARED)


def is_like_one(connection: sql.Connection, page: Page) -> bool:
    return bool(twins(connection, [Record("", "new", False, "crawl", 0, 0, 0, 0, [page])]))


def twins(connection: sql.Connection, newcomers: Collection[Record]) -> dict[str, Record]:
    """By the newcomer's id, a hidden or deleted record that seems to tell of the same person or document."""
    if not newcomers or not connection.scalar(_ANY):
        return {}
    keyed = [(each, each.lookup_keys() | each.title_keys()) for each in map(Traits, newcomers)]
    bearers = proposals.by_key(connection, _BEARERS, {key for _each, keys in keyed for key in keys})
    loaded = records.load(connection, {each for ids in bearers.values() for each in ids})
    known = {record_id: Traits(record) for record_id, record in loaded.items()}
    found = {}
    for newcomer, keys in keyed:
        ids = sorted({each for key in keys for each in bearers.get(key, ())} & known.keys())
        if twin := next((known[each] for each in ids if _are_alike(newcomer, known[each])), None):
            found[newcomer.record.id] = twin.record
    return found


def _are_alike(first: Traits, second: Traits) -> bool:
    """Less will do than for a merge, since a wrong guess costs a curator one look."""
    if proposals.are_told_apart(first.record, second.record):
        return False
    if first.lookup_keys() & second.lookup_keys():
        return first.has_name_of(second) or bool(likeness.evidence(first, second))
    if first.names and second.names and not first.has_name_of(second):
        return False
    texts = copies.shingles(first.record.text), copies.shingles(second.record.text)
    return copies.are_alike(*texts, _REWRITTEN)
