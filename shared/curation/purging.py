"""Clears the database's files of deleted rows.

SQLite overwrites what is deleted, but now and then a row that once moved between pages has left a stale
copy behind. That will do for the bin. For an erased person the whole file is rewritten.
"""

import sqlalchemy as sql

from shared.store import index_purges, phrases
from shared.store.database import Database, batches
from shared.store.tables import erasures

_OWED = sql.select(erasures.c.fingerprint).where(erasures.c.is_purged == sql.false())


def is_owed(connection: sql.Connection) -> bool:
    """Whether the files of the database or of the index may still hold something that was erased."""
    return connection.scalar(_OWED.limit(1)) is not None or index_purges.is_pending(connection)


def purge(database: Database) -> None:
    """If it is owed. While a reader holds on to the write-ahead log it stays owed, for the next call."""
    with database.read() as connection:
        owed = connection.scalars(_OWED).all()
    if not owed:
        return
    with database.write() as connection:
        phrases.drop_unused(connection)
    with database.long_write(), database.connect() as connection:
        if not database.is_sqlite:
            connection.execution_options(isolation_level="AUTOCOMMIT")
        connection.exec_driver_sql("VACUUM")
        if not empty_the_log(database):
            return
    with database.write() as connection:
        for batch in batches(owed):
            connection.execute(
                erasures.update().where(erasures.c.fingerprint.in_(batch)).values(is_purged=True)
            )


def empty_the_log(database: Database) -> bool:
    """False if a reader still needs SQLite's write-ahead log."""
    if not database.is_sqlite:
        return True
    with database.connect() as connection:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
