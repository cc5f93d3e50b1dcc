"""What plans rest on: who has which address, each record's version, and what must stay out of search."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sql

from shared.store import erasures, records, tables
from shared.store.database import batches
from shared.store.record import WITHHELD

_VERSIONS = sql.select(*tables.records.c["id", "version"]).where(
    tables.records.c.id.in_(sql.bindparam("ids", expanding=True))
)
# A withheld record's twins are found by its summary, so it matters whether that has been made.
_WITHHELD = sql.select(*tables.records.c["id", "version", "is_summarised"]).where(
    tables.records.c.status.in_(WITHHELD)
)


@dataclass(frozen=True, slots=True)
class Snapshot:
    urls: list[str]  # that were looked for
    owners: dict[str, str]  # of those that were found
    ids: set[str]
    versions: dict[str, int]

    def holds(self, connection: sql.Connection) -> bool:
        """False if a crawl, a curator or an earlier batch has touched any of them since."""
        found = (connection.execute(_VERSIONS, {"ids": batch}) for batch in batches(self.ids))
        versions = {row.id: row.version for rows in found for row in rows}
        return versions == self.versions and owners_of(connection, self.urls) == self.owners


@dataclass(frozen=True, slots=True)
class Suppressions:
    """What is erased, hidden or deleted. Any row may be like any of it, so every batch rests on all of it."""

    erased: int
    withheld: frozenset[tuple[str, int, bool]]

    @classmethod
    def now(cls, connection: sql.Connection) -> "Suppressions":
        return cls(erasures.count(connection), frozenset(map(tuple, connection.execute(_WITHHELD))))


def owners_of(connection: sql.Connection, urls: Collection[str]) -> dict[str, str]:
    return {
        url: owner for batch in batches(urls) for url, owner in records.ids_by_url(connection, batch).items()
    }
