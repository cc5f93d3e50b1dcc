"""Compares the index with the store, record by record, and fixes what differs."""

from collections.abc import Collection
from dataclasses import dataclass, field

import sqlalchemy as sql

from shared.index import analyzer
from shared.index.indexer import Index
from shared.index.tree import Everything, any_of
from shared.progress import Advance, unwatched
from shared.store import records
from shared.store.database import batches
from shared.store.tables import outbox


@dataclass(slots=True)
class Comparison:
    searchable: int = 0  # in the store
    indexed: int = 0
    waiting: int = 0  # their changes are in the outbox, so they are not judged
    missing: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)  # indexed as they were before a change
    extra: int = 0  # indexed, though hidden, deleted or there already

    @property
    def holds(self) -> bool:
        return not (self.missing or self.stale or self.extra)


def compare(index: Index, advance: Advance = unwatched) -> Comparison:
    """Searches and writes go on meanwhile, but the index takes no changes in."""
    database, found = index.database, Comparison()
    rightly_indexed: set[str] = set()
    with database.lock("index"):
        found.indexed = index.count(Everything())
        for batch in records.every(database):
            stamps = {record.id: analyzer.stamp(record) for record in batch if record.is_searchable}
            present, current = _holding(index, "id", stamps), _holding(index, "stamp", stamps.values())
            found.searchable += len(stamps)
            found.missing += (each for each in stamps if each not in present)
            found.stale += present - current
            rightly_indexed |= present
            advance(len(batch))
        # Read last, so that it names every record that changed while the store was being read.
        with database.read() as connection:
            waiting = set(connection.scalars(sql.select(outbox.c.record_id)))
        for ids in batches(waiting):
            rightly_indexed |= _holding(index, "id", ids)
    found.waiting, found.extra = len(waiting), found.indexed - len(rightly_indexed)
    found.missing, found.stale = sorted(set(found.missing) - waiting), sorted(set(found.stale) - waiting)
    return found


def repair(index: Index, found: Comparison, advance: Advance = unwatched) -> None:
    if found.extra:  # the store can't name what it no longer has
        index.rebuild(advance)
    else:
        with index.database.write() as connection:
            records.enqueue(connection, found.missing + found.stale)
    index.catch_up(advance=advance)


def _holding(index: Index, field: str, terms: Collection[str]) -> set[str]:
    return set(index.search(any_of(field, terms), 2 * len(terms)).scores) if terms else set()
