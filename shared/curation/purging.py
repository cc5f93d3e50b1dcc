"""Clears the database's files of deleted rows."""

import subprocess
import sys
from pathlib import Path

import sqlalchemy as sql

from shared.i18n import _
from shared.store import index_purges, phrases, unused_space
from shared.store.database import Database, DatabaseUnavailable, batches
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
    if not database.file:
        with database.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
    elif not _clear_unused_space(database.file):
        return
    with database.write() as connection:
        for batch in batches(owed):
            connection.execute(
                erasures.update().where(erasures.c.fingerprint.in_(batch)).values(is_purged=True)
            )


def _clear_unused_space(file: Path) -> bool:
    # In a session of its own, Ctrl-Z can't stop it while it holds the write lock.
    command = [sys.executable, "-I", "-S", unused_space.__file__, str(file)]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    if done.returncode not in (0, unused_space.BUSY):
        cause = done.stderr.strip() or done.returncode
        raise DatabaseUnavailable(_("The database {place} can't be used: {cause}", place=file, cause=cause))
    return not done.returncode
