"""Reads records out of the store as the changes that an engine takes in."""

from collections.abc import Collection, Iterator

from shared.i18n import _
from shared.index import analyzer
from shared.index.engine import Change, SearchUnavailable
from shared.store import records
from shared.store.database import Database, batches
from shared.store.institutions import Register


def changes(database: Database, ids: Collection[str]) -> Iterator[Change]:
    register = Register(database)
    for batch in batches(ids, 100):
        with database.read() as connection:
            found = records.load(connection, batch)
        for record_id in batch:
            record = found.get(record_id)
            yield record_id, analyzer.document(record, register) if record and record.is_searchable else None


def raise_if_any(refused: dict[str, str]) -> None:
    if refused:
        cause = next(iter(refused.values()))
        raise SearchUnavailable(
            _("The search server refused {count} records: {cause}", count=len(refused), cause=cause)
        )
