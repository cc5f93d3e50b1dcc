"""Remembers that the index's files may still hold words of an erased record, until they are rewritten."""

import sqlalchemy as sql

from shared.store.tables import installation


def request(connection: sql.Connection) -> None:
    """Call this in the transaction that erases. Any running service then purges; so does `Index.purge`."""
    connection.execute(installation.update().values(purges_asked=installation.c.purges_asked + 1))


def is_pending(connection: sql.Connection) -> bool:
    return bool(connection.scalar(sql.select(installation.c.purges_asked > installation.c.purges_done)))
