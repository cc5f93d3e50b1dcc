"""Shares the frontier between spiders. A host is claimed with its address, so only one ever asks it."""

import contextlib
import secrets
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from filelock import FileLock, Timeout

from shared.store import frontier
from shared.store.database import Database, upsert
from shared.store.tables import addresses, hosts, queues, spiders

SILENT_SECONDS = 120  # after which a spider on another machine counts as dead
QUICK_SECONDS = 0.5  # a seed's host that takes longer to answer holds up no other

_READY_AT = sql.func.coalesce(hosts.c.suspended_until, 0)
_OF_TOPIC = queues.c.topic_id == sql.bindparam("topic"), queues.c.priority >= sql.bindparam("floor")
_NOW: sql.BindParameter[float] = sql.bindparam("now")
_FREE = (
    sql.select(queues.c.host, queues.c.priority)
    .join(hosts)
    .where(
        *_OF_TOPIC,
        queues.c.due_at <= _NOW,
        hosts.c.next_at <= _NOW,
        _READY_AT <= _NOW,
        hosts.c.claimed_by.is_(None),
    )
    .order_by(queues.c.priority.desc())
    .limit(sql.bindparam("most"))
    .with_for_update(skip_locked=True, of=hosts)
)
_BEST_OF_SEEDS = (
    sql.select(sql.func.max(queues.c.priority))
    .join(hosts)
    .where(*_OF_TOPIC, queues.c.host.in_(sql.bindparam("seed_hosts", expanding=True)))
    .where(queues.c.due_at <= _NOW, hosts.c.next_at <= sql.bindparam("soon"), _READY_AT <= _NOW)
    .where(hosts.c.claimed_by.is_(None) | (hosts.c.claimed_at > _NOW - QUICK_SECONDS))
)
_SET_HOST = hosts.update().where(hosts.c.host == sql.bindparam("name"))
_OPENS_AT = sql.case((queues.c.due_at > _READY_AT, queues.c.due_at), else_=_READY_AT)
_NEXT_TURN = (
    sql.select(sql.func.min(sql.case((hosts.c.next_at > _OPENS_AT, hosts.c.next_at), else_=_OPENS_AT)))
    .select_from(queues.join(hosts))
    .where(*_OF_TOPIC, hosts.c.claimed_by.is_(None), sql.bindparam("soon") >= _OPENS_AT)
)
_UNCLAIMED = {"claimed_by": None, "claimed_address_id": None, "claimed_at": None}


@dataclass(frozen=True, slots=True)
class Wish:
    """What a topic may be given now."""

    topic_id: int
    most: int
    floor: float  # the least priority
    seed_hosts: Collection[str] = ()  # other hosts give way to a better link on one of these
    patience: float = 0.0  # ... even while it waits this many seconds for its turn


class Claims:
    def __init__(self, database: Database, address: str | None = None) -> None:
        self._address = address
        self.id = secrets.token_hex(8)
        self._database = database
        self._folder = database.settings.home / "spiders"

    @contextlib.contextmanager
    def present(self) -> Iterator[None]:
        """Hold a lock that the system frees when we die, so that the next run needn't wait to know it."""
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._lock_of(self.id)):
            try:
                yield
            finally:
                with self._database.write() as connection:
                    self._release(connection, self.id, crashed=False)
        self._lock_of(self.id).unlink(missing_ok=True)

    def beat(self, connection: sql.Connection) -> None:
        """Say that we live, and take back the claims of spiders that don't."""
        now = time.time()
        beat = upsert(connection, spiders).on_conflict_do_update(index_elements=["id"], set_={"beat_at": now})
        connection.execute(beat, {"id": self.id, "address": self._address, "beat_at": now})
        for other in connection.execute(spiders.select().where(spiders.c.id != self.id)).all():
            if self._is_dead(other):
                self._release(connection, other.id, crashed=True)
                self._lock_of(other.id).unlink(missing_ok=True)

    def claim(self, connection: sql.Connection, wish: Wish) -> list[sql.Row[Any]]:
        """The best address of each host whose turn has come."""
        now = time.time()
        asked = {"topic": wish.topic_id, "floor": wish.floor, "now": now, "most": wish.most}
        claimed = []
        to_beat = None
        for host, priority in connection.execute(_FREE, asked).all():
            if wish.seed_hosts and host not in wish.seed_hosts:
                if to_beat is None:
                    seeds = {"seed_hosts": list(wish.seed_hosts), "soon": now + wish.patience}
                    to_beat = connection.scalar(_BEST_OF_SEEDS, asked | seeds) or 0.0
                if priority < to_beat:
                    continue
            address = connection.execute(frontier.BEST_DUE, asked | {"of_host": host}).first()
            if address is None or address.priority < wish.floor:
                frontier.refresh_queues(connection, wish.topic_id, [host])
                continue
            frontier.change(connection, address.id, state="in_progress")
            connection.execute(
                _SET_HOST,
                {"name": host, "claimed_by": self.id, "claimed_address_id": address.id, "claimed_at": now},
            )
            claimed.append(address)
        return claimed

    def free(self, connection: sql.Connection, host: str, values: Mapping[str, Any]) -> None:
        connection.execute(_SET_HOST, {"name": host, **_UNCLAIMED, **values})

    def next_turn(self, connection: sql.Connection, wish: Wish, within: float) -> float | None:
        """When the topic next has work. Delays always count; retries and suspensions only `within`."""
        asked = {"topic": wish.topic_id, "floor": wish.floor, "soon": time.time() + within}
        turn: float | None = connection.scalar(_NEXT_TURN, asked)
        return turn

    def others_are_busy(self, connection: sql.Connection, topic_id: int) -> bool:
        """Whether another spider holds an address of the topic, or a host that the topic waits for."""
        waited_for = hosts.c.host.in_(sql.select(queues.c.host).where(queues.c.topic_id == topic_id))
        its_own = sql.exists().where(
            addresses.c.id == hosts.c.claimed_address_id, addresses.c.topic_id == topic_id
        )
        busy = sql.select(hosts.c.host).where(hosts.c.claimed_by != self.id, waited_for | its_own)
        return connection.execute(busy).first() is not None

    def _lock_of(self, spider_id: str) -> Path:
        return self._folder / f"{spider_id}.lock"

    def _is_dead(self, other: sql.Row[Any]) -> bool:
        if not self._lock_of(other.id).exists():
            return bool(other.beat_at < time.time() - SILENT_SECONDS)
        try:
            with FileLock(self._lock_of(other.id), blocking=False):
                return True
        except Timeout:
            return False

    def _release(self, connection: sql.Connection, spider_id: str, *, crashed: bool) -> None:
        theirs = hosts.c.claimed_by == spider_id
        held = addresses.select().where(
            addresses.c.id.in_(sql.select(hosts.c.claimed_address_id).where(theirs))
        )
        for address in connection.execute(held).all():
            # Counting a crash as an attempt keeps one page from killing every spider for ever.
            frontier.change(connection, address.id, state="waiting", attempts=address.attempts + crashed)
            frontier.refresh_queues(connection, address.topic_id, [address.host])
        pause = {"next_at": time.time() + self._database.settings.crawl_delay}
        connection.execute(hosts.update().where(theirs).values(_UNCLAIMED | pause))
        connection.execute(spiders.delete().where(spiders.c.id == spider_id))
