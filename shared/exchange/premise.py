"""What the plans for a batch of rows rest on: who has which address, and each record's version."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sql

from shared.store import records, tables
from shared.store.database import batches

_VERSIONS = sql.select(*tables.records.c["id", "version"]).where(
    tables.records.c.id.in_(sql.bindparam("ids", expanding=True))
)


@dataclass(frozen=True, slots=True)
class Premise:
    urls: list[str]  # that were looked for
    owners: dict[str, str]  # of those that were found
    ids: set[str]
    versions: dict[str, int]

    def holds(self, connection: sql.Connection) -> bool:
        """False if a crawl, a curator or an earlier batch has touched any of them since."""
        found = (connection.execute(_VERSIONS, {"ids": batch}) for batch in batches(self.ids))
        versions = {row.id: row.version for rows in found for row in rows}
        return versions == self.versions and owners_of(connection, self.urls) == self.owners


def owners_of(connection: sql.Connection, urls: Collection[str]) -> dict[str, str]:
    return {
        url: owner for batch in batches(urls) for url, owner in records.ids_by_url(connection, batch).items()
    }
