"""Named locks between processes: files beside an SQLite database, or PostgreSQL's advisory locks."""

import contextlib
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import sqlalchemy as sql
from filelock import FileLock, Timeout

from shared.i18n import _
from shared.store import holders
from shared.store.holders import Holder
from shared.store.waiting import DatabaseUnavailable

Attempt = Callable[[float], bool]  # tries for so many seconds

_TRY = sql.text("SELECT pg_try_advisory_lock(:key)")
# The setting came with PostgreSQL 14. NULL puts the server's own value back.
_IDLE_LIMIT = sql.text(
    "SELECT set_config(name, :to, false) FROM pg_settings WHERE name = 'idle_session_timeout'"
)


class FileLocks:
    def __init__(self, database: Path, unavailable: Callable[[OSError], Exception]) -> None:
        self._database = database
        self._unavailable = unavailable

    def key_of(self, name: str) -> str | int:
        return name

    def holders(self) -> list[Holder]:
        return holders.of_file(self._database)

    @contextlib.contextmanager
    def attempts_at(self, name: str) -> Iterator[Attempt]:
        """What an attempt gets is held until the block ends."""
        lock = FileLock(f"{self._database}.{name}.lock")

        def attempt(seconds: float) -> bool:
            try:
                held.enter_context(lock.acquire(seconds))
            except Timeout:
                return False
            except OSError as error:
                raise self._unavailable(error) from error
            return True

        with contextlib.ExitStack() as held:
            yield attempt

    def confirm(self) -> None:
        """A file lock lasts as long as its process."""


class _Sessions(threading.local):
    def __init__(self) -> None:
        self.holding: list[sql.Connection] = []


class AdvisoryLocks:
    """Each is held by a session with no transaction open, which the server's idle limits leave alone."""

    def __init__(self, connect: Callable[[], contextlib.AbstractContextManager[sql.Connection]]) -> None:
        self._connect = connect
        self._sessions = _Sessions()

    def key_of(self, name: str) -> str | int:
        return name if name == holders.WRITE else zlib.crc32(f"bole {name}".encode())

    def holders(self) -> list[Holder]:
        with self._connect() as connection:
            return holders.of_server(connection)

    @contextlib.contextmanager
    def attempts_at(self, name: str) -> Iterator[Attempt]:
        holding = self._sessions.holding

        def attempt(seconds: float) -> bool:
            if got := bool(session.scalar(_TRY, {"key": self.key_of(name)})):
                holding.append(session)
                session.execute(_IDLE_LIMIT, {"to": "0"})
            else:
                time.sleep(seconds)
            return got

        with self._connect() as session:
            session.execution_options(isolation_level="AUTOCOMMIT")
            try:
                yield attempt
            finally:
                if session in holding:
                    holding.remove(session)
                    if not session.invalidated:
                        session.execute(sql.select(sql.func.pg_advisory_unlock_all()))
                        session.execute(_IDLE_LIMIT, {"to": None})

    def confirm(self) -> None:
        """Before a commit. A session that was cut off has lost its lock, and another may have it by now."""
        for session in self._sessions.holding:
            if session.invalidated:
                raise DatabaseUnavailable(_("The connection to the database was lost."))
            session.exec_driver_sql("SELECT 1")
