"""The index only names records. SQL has the last word on each, so one just hidden never shows."""

from collections.abc import Collection

from shared.store import records
from shared.store.database import Database
from shared.store.record import Record


def searchable(database: Database, ids: Collection[str]) -> list[Record]:
    """Those that search may show now, in the order of `ids`."""
    if not ids:
        return []
    with database.read() as connection:
        return [record for record in records.load(connection, ids).values() if record.is_searchable]
