"""The scheduler: which addresses are fetched next, and by which spider.

A host is leased with its addresses, so only one spider ever asks it.
Claiming waits for no lock: it skips the rows that another spider is writing.
"""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.store import frontier
from shared.store.tables import addresses, hosts, queues

QUICK_SECONDS = 0.5  # a seed's host that takes longer to answer holds up no other
FAILURES_TO_LOOK_ELSEWHERE = 2
LONGEST_RUN = 24  # addresses that share a lease and a commit
RUN_SECONDS = 8.0  # after which the rest of a run is put off, so that what it has brought gets stored
TOP_SCORE = 1.0  # no link that is found later can go before an address with this priority
IS_CLAIMED = hosts.c.claimed_by > ""  # unlike IS NOT NULL, this always uses the index
UNCLAIMED = {"claimed_by": None, "claimed_address_id": None, "claimed_at": None}

_READY_AT = sql.func.coalesce(hosts.c.suspended_until, 0)
_OF_TOPIC = queues.c.topic_id == sql.bindparam("topic"), queues.c.priority >= sql.bindparam("floor")
_NOW: sql.BindParameter[float] = sql.bindparam("now")
_FREE = (
    sql.select(queues.c.host, queues.c.priority, hosts.c.failures, hosts.c.delay)
    .join(hosts)
    .where(*_OF_TOPIC, queues.c.due_at <= _NOW)
    .where(hosts.c.next_at <= _NOW, _READY_AT <= _NOW, hosts.c.claimed_by.is_(None))
    .order_by(queues.c.priority.desc())
    .limit(sql.bindparam("most"))
    .with_for_update(skip_locked=True, key_share=True, of=hosts)
)
_BEST_OF_SEEDS = (
    sql.select(sql.func.max(queues.c.priority))
    .join(hosts)
    .where(*_OF_TOPIC, queues.c.host.in_(sql.bindparam("seed_hosts", expanding=True)))
    .where(queues.c.due_at <= _NOW, hosts.c.next_at <= sql.bindparam("soon"), _READY_AT <= _NOW)
    .where(hosts.c.claimed_by.is_(None) | (hosts.c.claimed_at > _NOW - QUICK_SECONDS))
)
_SET_HOST = hosts.update().where(hosts.c.host == sql.bindparam("name"))
_SET_OWN_HOST = _SET_HOST.where(
    hosts.c.claimed_by == sql.bindparam("spider"), hosts.c.claimed_address_id == sql.bindparam("address")
)
_OPENS_AT = sql.case((queues.c.due_at > _READY_AT, queues.c.due_at), else_=_READY_AT)
_NEXT_TURN = (
    sql.select(sql.func.min(sql.case((hosts.c.next_at > _OPENS_AT, hosts.c.next_at), else_=_OPENS_AT)))
    .select_from(queues.join(hosts))
    .where(*_OF_TOPIC, hosts.c.claimed_by.is_(None), sql.bindparam("soon") >= _OPENS_AT)
)
_WAITED_FOR = sql.exists().where(*_OF_TOPIC, queues.c.host == hosts.c.host)
_ITS_OWN = sql.exists().where(
    addresses.c.id == hosts.c.claimed_address_id, addresses.c.topic_id == sql.bindparam("topic")
)
_HELD_BY_OTHERS = sql.select(hosts.c.host).where(
    IS_CLAIMED, hosts.c.claimed_by != sql.bindparam("spider"), _WAITED_FOR | _ITS_OWN
)


_TAKE = addresses.update().values(state="in_progress").returning(addresses)


def _taking_first(choice: sql.Select[int]) -> Any:
    return _TAKE.where(addresses.c.id == choice.limit(1).correlate(None).scalar_subquery())


_DUE = (
    sql.select(addresses.c.id)
    .where(frontier.DUE, addresses.c.priority >= sql.bindparam("floor"))
    .with_for_update(skip_locked=True, key_share=True)
)
_UNTRIED = _DUE.where(addresses.c.attempts == 0)
_TAKE_BEST = _taking_first(_DUE.order_by(addresses.c.priority.desc(), addresses.c.id))
_TAKE_LAST = _taking_first(_UNTRIED.order_by(addresses.c.priority, addresses.c.id.desc()))
_NEXT_BEST = _UNTRIED.order_by(addresses.c.priority.desc(), addresses.c.id).limit(sql.bindparam("count"))
_TAKE_THESE = _TAKE.where(addresses.c.id.in_(sql.bindparam("ids", expanding=True)))


@dataclass(frozen=True, slots=True)
class Quota:
    """What a topic may be given now."""

    topic_id: int
    most: int  # hosts
    floor: float = 0.0  # the least priority
    seed_hosts: Collection[str] = ()  # other hosts give way to a better link on one of these
    patience: float = 0.0  # ... even while it waits this many seconds for its turn
    run: int = 0  # addresses to one lease, if a better link may yet be found
    pages: int = 0  # addresses in all, which bounds those runs
    idle_threads: int = 0  # there are no runs if more hosts than this are due
    delay: float = 0.0  # the topic's own


class Scheduler:
    def __init__(self, spider_id: str) -> None:
        self._spider_id = spider_id

    def claim(self, connection: sql.Connection, quota: Quota) -> list[list[sql.Row[Any]]]:
        """The best addresses of each host whose turn has come."""
        now = time.time()
        params = {"topic": quota.topic_id, "floor": quota.floor, "now": now}
        claimed, leases = [], []
        to_beat = None
        free = connection.execute(_FREE, params | {"most": quota.most}).all()
        spare = quota.pages - len(free)
        for host, priority, failures, delay in free:
            floor = quota.floor
            if quota.seed_hosts and host not in quota.seed_hosts:
                if to_beat is None:
                    seeds = {"seed_hosts": list(quota.seed_hosts), "soon": now + quota.patience}
                    to_beat = connection.scalar(_BEST_OF_SEEDS, params | seeds) or 0.0
                if priority < to_beat:
                    continue
                floor = max(floor, to_beat)
            at_host = params | {"of_host": host}
            if address := _take(connection, at_host, failures):
                pause, more = max(delay or 0.0, quota.delay), []
                if (
                    len(free) <= quota.idle_threads
                    and delay is not None
                    and not (failures or address.attempts)
                ):
                    most = min(spare, int(RUN_SECONDS / pause)) if pause else spare
                    more = _take_more(connection, at_host | {"floor": floor}, address, quota.run, most)
                spare -= len(more)
                claimed.append([address, *more])
                # Those who sit out a host's pauses count it slow from its run's last request.
                last_at = now + min(RUN_SECONDS, len(more) * (pause + QUICK_SECONDS)) * bool(quota.patience)
                leases.append({"name": host, "claimed_address_id": address.id, "claimed_at": last_at})
            elif frontier.lock(connection, quota.topic_id, wait=False):
                frontier.refresh_queues(connection, quota.topic_id, [host])
        if claimed:
            connection.execute(_SET_HOST, [lease | {"claimed_by": self._spider_id} for lease in leases])
        return claimed

    def free(self, connection: sql.Connection, address: sql.Row[Any], values: Mapping[str, Any]) -> bool:
        """By the lease's first address. False if it has lapsed: we were taken for dead."""
        lease = {"name": address.host, "spider": self._spider_id, "address": address.id}
        return bool(connection.execute(_SET_OWN_HOST, {**lease, **UNCLAIMED, **values}).rowcount)

    def next_turn(self, connection: sql.Connection, quota: Quota, within: float) -> float | None:
        """When the topic next has work. Delays always count; retries and suspensions only `within`."""
        params = {"topic": quota.topic_id, "floor": quota.floor, "soon": time.time() + within}
        turn: float | None = connection.scalar(_NEXT_TURN, params)
        return turn

    def others_are_busy(self, connection: sql.Connection, quota: Quota) -> bool:
        """Whether another spider holds an address of the topic, or a host that the topic waits for."""
        params = {"topic": quota.topic_id, "floor": quota.floor, "spider": self._spider_id}
        return connection.execute(_HELD_BY_OTHERS, params).first() is not None


def _take(connection: sql.Connection, params: dict[str, Any], failures: int) -> sql.Row[Any] | None:
    # Broken pages lie together. Before a host is blamed for them, it is tried at its queue's far end.
    if failures >= FAILURES_TO_LOOK_ELSEWHERE and (last := connection.execute(_TAKE_LAST, params).first()):
        return last
    return connection.execute(_TAKE_BEST, params).first()


def _take_more(
    connection: sql.Connection, params: dict[str, Any], first: sql.Row[Any], run: int, most: int
) -> list[sql.Row[Any]]:
    if first.priority >= TOP_SCORE and run > 1:  # a topic's first pages show one by one
        run, params = LONGEST_RUN, params | {"floor": max(params["floor"], TOP_SCORE)}
    count = min(most, run - 1)
    # Not one statement: PostgreSQL may run a limited subquery more than once.
    ids = connection.scalars(_NEXT_BEST, params | {"count": count}).all() if count > 0 else []
    taken = connection.execute(_TAKE_THESE, {"ids": ids}).all() if ids else []
    return sorted(taken, key=lambda address: ids.index(address.id))
