"""The counts of rate limits, kept where all workers see them: in shared memory, or in PostgreSQL."""

import time
from typing import Any

import sqlalchemy as sql
from limits.storage import Storage

from shared.store.database import Database, DatabaseUnavailable, upsert
from shared.store.secret_links import fingerprint
from shared.store.tables.accounts import request_counts as counts
from shared.tallies import Tallies

SWEEP_SECONDS = 60
CLIENTS = 100_000


class MachineCounts(Storage):
    """Fixed windows, for one process and those forked from it."""

    STORAGE_SCHEME = ["bole-machine"]  # noqa: RUF012 (how `limits` finds the class)

    def __init__(self, uri: str, database: Database, **options: Any) -> None:
        super().__init__(uri, **options)
        self._tallies = Tallies(CLIENTS, database.settings.home)

    @property
    def base_exceptions(self) -> type[Exception]:
        return OSError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        return int(self._tallies.add(fingerprint(key), amount, expiry))

    def get(self, key: str) -> int:
        return int(tally.value) if (tally := self._tallies.get(fingerprint(key))) else 0

    def get_expiry(self, key: str) -> float:
        tally = self._tallies.get(fingerprint(key))
        return time.time() + (tally.ends - time.monotonic() if tally else 0)

    def check(self) -> bool:
        return True

    def clear(self, key: str) -> None:
        self._tallies.remove(fingerprint(key))

    def reset(self) -> int:
        names = self._tallies.every()
        for name in names:
            self._tallies.remove(name)
        return len(names)


class SharedCounts(Storage):
    """Fixed windows. Keys name addresses and accounts, so only their fingerprints are stored."""

    STORAGE_SCHEME = ["bole-database"]  # noqa: RUF012 (how `limits` finds the class)

    def __init__(self, uri: str, database: Database, **options: Any) -> None:
        super().__init__(uri, **options)
        self._database = database
        self._sweep_at = 0.0

    @property
    def base_exceptions(self) -> type[Exception]:
        return DatabaseUnavailable

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = time.time()
        self._sweep(now)
        is_open = counts.c.expires_at.between(now, now + 2 * expiry)  # later, the clock was set back
        change = {
            "count": sql.case((is_open, counts.c.count + amount), else_=amount),
            "expires_at": sql.case((is_open, counts.c.expires_at), else_=now + expiry),
        }
        with self._database.write() as connection:
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")  # no search waits for the disk
            insert = upsert(connection, counts).values(
                key=fingerprint(key), count=amount, expires_at=now + expiry
            )
            insert = insert.on_conflict_do_update(index_elements=["key"], set_=change)
            return int(connection.execute(insert.returning(counts.c.count)).scalar_one())

    def get(self, key: str) -> int:
        return int(self._of_open_window(counts.c.count, key) or 0)

    def get_expiry(self, key: str) -> float:
        return float(self._of_open_window(counts.c.expires_at, key) or time.time())

    def check(self) -> bool:
        try:
            self.get("")
        except DatabaseUnavailable:
            return False
        return True

    def clear(self, key: str) -> None:
        self._delete(counts.c.key == fingerprint(key))

    def reset(self) -> int:
        return self._delete(sql.true())

    def _of_open_window(self, column: sql.Column[Any], key: str) -> Any:
        query = sql.select(column).where(counts.c.key == fingerprint(key), counts.c.expires_at > time.time())
        with self._database.read() as connection:
            return connection.scalar(query)

    def _sweep(self, now: float) -> None:
        if now >= self._sweep_at:
            self._sweep_at = now + SWEEP_SECONDS
            # Passing over locked rows keeps two sweeping frontends from a deadlock.
            ended = sql.select(counts.c.key).where(counts.c.expires_at <= now)
            self._delete(counts.c.key.in_(ended.with_for_update(skip_locked=True)))

    def _delete(self, condition: sql.ColumnElement[bool]) -> int:
        with self._database.write() as connection:
            return connection.execute(counts.delete().where(condition)).rowcount
