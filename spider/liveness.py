"""Tells the living spiders from the dead, and takes back a dead one's leases."""

import contextlib
import secrets
import time
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sql
from filelock import FileLock, Timeout

from shared.errors import BoleError
from shared.store import frontier, spiders
from shared.store.database import Database
from shared.store.spiders import Spider
from shared.store.tables import addresses, hosts, topics
from spider.scheduler import IS_CLAIMED, UNCLAIMED

_HOLDERS = sql.select(hosts.c.claimed_by).where(IS_CLAIMED).distinct()


class Liveness:
    def __init__(self, database: Database, address: str | None = None) -> None:
        self.id = secrets.token_hex(8)
        self._address = address
        self._database = database
        self._folder = database.settings.home / "spiders"

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Hold a lock that the system frees when we die, so that the next run needn't wait to know it."""
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._lock_of(self.id)):
            crashed = False
            try:
                yield
            except Exception as error:
                crashed = not isinstance(error, BoleError)
                raise
            finally:
                with self._database.write() as connection:
                    self._release(connection, self.id, crashed=crashed)
                    spiders.remove(connection, self.id)
        self._lock_of(self.id).unlink(missing_ok=True)

    def beat(self) -> None:
        """Say that we live, which renews our leases, and take back those of spiders that don't."""
        with self._database.write(durable=False) as connection:
            spiders.beat(connection, self.id, self._address)
            holders = set(connection.scalars(_HOLDERS))
            known = {spider.id: spider for spider in spiders.every(connection)}
        for holder in holders - {self.id}:
            if holder not in known or self._is_dead(known[holder]):
                with self._database.write() as connection:
                    self._release(connection, holder, crashed=True)
        # A dead spider with an address stays listed, for the monitor to miss, until another takes its place.
        for other in known.values():
            if other.id != self.id and other.address in (None, self._address) and self._is_dead(other):
                with self._database.write() as connection:
                    spiders.remove(connection, other.id)
                self._lock_of(other.id).unlink(missing_ok=True)

    def _lock_of(self, spider_id: str) -> Path:
        return self._folder / f"{spider_id}.lock"

    def _is_dead(self, other: Spider) -> bool:
        if not self._lock_of(other.id).exists():  # it is on another machine
            return other.is_silent
        try:
            with FileLock(self._lock_of(other.id), blocking=False):
                return True
        except Timeout:
            return False

    def _release(self, connection: sql.Connection, spider_id: str, *, crashed: bool) -> None:
        theirs = hosts.c.claimed_by == spider_id
        c = addresses.c
        held = (c.state == "in_progress") & c.host.in_(sql.select(hosts.c.host).where(theirs))
        affected = sql.select(topics.c.id).where(sql.exists().where(c.topic_id == topics.c.id, held))
        for topic_id in sorted(connection.scalars(affected)):
            # Counting a crash as an attempt keeps one page from killing every spider for ever.
            frontier.requeue(connection, topic_id, held, attempts=c.attempts + int(crashed))
        delay = sql.func.coalesce(hosts.c.delay, self._database.settings.crawl_delay)
        connection.execute(hosts.update().where(theirs).values(**UNCLAIMED, next_at=time.time() + delay))
