"""The durable frontier: every address that a topic has met, its state, and the reason for it.

Whoever changes a topic's addresses takes its `lock` first. Only claiming goes without.
"""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.fetch import urls
from shared.fetch.failure import OF_TLS, PASSING
from shared.store import tables
from shared.store.database import batches
from shared.store.tables import addresses, hosts, queues
from shared.topic.topic import Topic

State = Literal["waiting", "set_aside", "in_progress", "done", "failed"]
Role = Literal["seed", "page", "list", "sitemap"]
STATES: tuple[State, ...] = ("waiting", "set_aside", "in_progress", "done", "failed")

# Links score from 0 to 1. Revisits stand above all else, so that they go on when the budget is spent.
SEED_PRIORITY, REVISIT_PRIORITY = 2.0, 3.0
AFRESH_PRIORITY = 4.0  # asked for by an admin, and fetched whole whatever its validators say
DAY = 24 * 3600
_FIXABLE = PASSING | OF_TLS | {"private_address", "render_failed", "too_slow"}
NEEDS_BROWSER = (addresses.c.rendering == "needed") | (addresses.c.reason == "needs_scripts")


@dataclass(slots=True)
class Offer:
    """An address, as one page linked to it."""

    url: str
    priority: float
    role: Role = "page"
    state: State = "waiting"
    reason: str = "queued"
    features: str = ""
    steps: int = 0
    hops: int = 0
    stale: bool = False
    link_mark: int = 0

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


_c = addresses.c
_NAMED = _c.topic_id == sql.bindparam("topic"), _c.url.in_(sql.bindparam("urls", expanding=True))
_KNOWN = sql.select(
    _c.id, _c.url, _c.state, _c.priority, _c.steps, _c.stale, _c.attempts, _c.link_mark
).where(*_NAMED)
_URL = sql.select(_c.url).where(_c.id == sql.bindparam("address"))
_ADD = addresses.insert().returning(_c.url, _c.id)
_BY_ID = addresses.update().where(_c.id == sql.bindparam("address"))
_UNCLAIMED_BY_ID = _BY_ID.where((_c.state == "waiting") | (_c.state == "set_aside"))
_WAITING = (
    (_c.topic_id == sql.bindparam("topic")) & (_c.state == "waiting") & (_c.host == sql.bindparam("of_host"))
)
# Adding keeps the planner off the index of due times, and on the one that is in order of priority.
DUE = _WAITING & (_c.due_at + 0 <= sql.bindparam("now"))
_BEST_DUE = sql.select(_c.priority).where(DUE).order_by(_c.priority.desc()).limit(1).scalar_subquery()
_SOONEST = sql.select(sql.func.max(_c.priority), sql.func.min(_c.due_at)).where(_WAITING)
_QUEUE = (queues.c.topic_id == sql.bindparam("topic")) & (queues.c.host == sql.bindparam("of_host"))
_SET_QUEUE = queues.update().where(_QUEUE, _BEST_DUE.is_not(None)).values(priority=_BEST_DUE, due_at=0.0)
_ADD_HOST = sql.text(
    "INSERT INTO hosts (host, next_at, failures) SELECT CAST(:host AS TEXT), 0, 0 "
    "WHERE NOT EXISTS (SELECT 1 FROM hosts WHERE host = :host) ON CONFLICT DO NOTHING"
)
_RAISE_QUEUE = sql.text(
    "INSERT INTO queues (topic_id, host, priority, due_at) VALUES (:topic, :host, :priority, :due_at) "
    "ON CONFLICT (topic_id, host) DO UPDATE SET priority = excluded.priority, due_at = excluded.due_at "
    "WHERE queues.due_at > 0 OR queues.priority < excluded.priority"
)
_TOPIC = sql.select(tables.topics.c.version).where(tables.topics.c.id == sql.bindparam("topic"))
_LOCK = {wait: _TOPIC.with_for_update(key_share=True, skip_locked=not wait) for wait in (True, False)}


def lock(connection: sql.Connection, topic_id: int, *, wait: bool = True) -> int | None:
    """Until the transaction ends. Returns the topic's version; None if it is gone, or busy without `wait`."""
    version: int | None = connection.scalar(_LOCK[wait], {"topic": topic_id})
    return version


def offer(
    connection: sql.Connection, topic_id: int, parent_id: int | None, offers: Iterable[Offer]
) -> tuple[dict[str, int], list[str]]:
    """Add what is new, and improve what still waits. Returns each address's id, and those that are new."""
    ids: dict[str, int] = {}
    added: list[str] = []
    heads: dict[str, float] = {}
    for batch in batches(offers):
        fresh = {each.url: each for each in batch}
        better: list[dict[str, Any]] = []
        for known in connection.execute(_KNOWN, {"topic": topic_id, "urls": list(fresh)}):
            ids[known.url] = known.id
            if _improves(each := fresh.pop(known.url), known):
                better.append(each.columns() | {"address": known.id, "parent_id": parent_id})
                better[-1] |= {"steps": min(each.steps, known.steps), "stale": each.stale and known.stale}
                better[-1]["link_mark"] = known.link_mark or each.link_mark
        change_unclaimed(connection, better)
        shared = {"topic_id": topic_id, "parent_id": parent_id, "due_at": 0.0}
        if rows := [each.columns() | shared | {"host": urls.host(url)} for url, each in fresh.items()]:
            ids |= {row.url: row.id for row in connection.execute(_ADD, rows)}
            added += fresh
        for row in better + rows:
            if row["state"] == "waiting":
                host = urls.host(row["url"])
                heads[host] = max(heads.get(host, 0.0), row["priority"])
    _raise_queues(connection, topic_id, {host: (priority, 0.0) for host, priority in heads.items()})
    return ids, added


def past_waiting(connection: sql.Connection, topic_id: int, named: Iterable[str]) -> dict[str, int]:
    """The ids of those addresses whose turn has come already, so that no offer can change them."""
    return {
        known.url: known.id
        for batch in batches(named)
        for known in connection.execute(_KNOWN, {"topic": topic_id, "urls": batch})
        if known.state not in ("waiting", "set_aside")
    }


def _improves(new: Offer, known: sql.Row[*tuple[Any, ...]]) -> bool:
    if known.state not in ("waiting", "set_aside") or new.state != "waiting" or known.attempts:
        return False
    if known.state == "set_aside":
        return True
    if known.priority >= SEED_PRIORITY:
        return False
    return bool(new.priority > known.priority or (known.stale and not new.stale))


def change(connection: sql.Connection, address_id: int, **values: Any) -> bool:
    """False if the address is gone, with its topic. The caller refreshes the host's queue."""
    return bool(connection.execute(_BY_ID, values | {"address": address_id}).rowcount)


def change_unclaimed(connection: sql.Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Each row holds an `address` id and the same columns."""
    if rows:
        connection.execute(_UNCLAIMED_BY_ID, rows)


def forget(connection: sql.Connection, address_id: int) -> None:
    connection.execute(addresses.delete().where(_c.id == address_id))


def find(connection: sql.Connection, topic_id: int, url: str) -> sql.Row[Any] | None:
    return connection.execute(addresses.select().where(_c.topic_id == topic_id, _c.url == url)).first()


def url_of(connection: sql.Connection, address_id: int) -> str | None:
    url: str | None = connection.scalar(_URL, {"address": address_id})
    return url


def refresh_queues(connection: sql.Connection, topic_id: int, names: Collection[str]) -> None:
    """Record, for each host, the best address that waits for it and when that is due."""
    for host in names:
        key = {"topic": topic_id, "of_host": host, "now": time.time()}
        if not connection.execute(_SET_QUEUE, key).rowcount:  # the host is new, or nothing is due
            connection.execute(queues.delete().where(_QUEUE), key)
            best = connection.scalar(sql.select(_BEST_DUE), key)
            priority, due_at = connection.execute(_SOONEST, key).one() if best is None else (best, 0.0)
            if priority is not None:
                _raise_queues(connection, topic_id, {host: (priority, due_at)})


def _raise_queues(connection: sql.Connection, topic_id: int, heads: dict[str, tuple[float, float]]) -> None:
    rows = [
        {"topic": topic_id, "host": host, "priority": priority, "due_at": due_at}
        for host, (priority, due_at) in sorted(heads.items())  # one order, so that topics seldom deadlock
    ]
    if rows:
        connection.execute(_ADD_HOST, rows)
        connection.execute(_RAISE_QUEUE, rows)


def requeue(connection: sql.Connection, topic_id: int, *conditions: Any, **values: Any) -> int:
    """Put the topic's addresses that meet the conditions back among the waiting. Returns how many."""
    lock(connection, topic_id)
    waiting = {"state": "waiting", "due_at": 0.0, "attempts": 0} | values
    update = addresses.update().where(_c.topic_id == topic_id, *conditions).values(waiting)
    by_host = Counter(connection.scalars(update.returning(_c.host)))
    refresh_queues(connection, topic_id, by_host)
    return by_host.total()


def set_aside(connection: sql.Connection, topic_id: int, names: Collection[str], reason: str) -> None:
    """All that waits for these hosts."""
    theirs = _c.topic_id == topic_id, _c.state == "waiting", _c.host.in_(names)
    connection.execute(addresses.update().where(*theirs).values(state="set_aside", reason=reason, detail=""))
    refresh_queues(connection, topic_id, names)


def plant(connection: sql.Connection, topic: Topic) -> None:
    lock(connection, topic.id)
    seeds = [seed.url for seed in topic.seeds]
    offer(connection, topic.id, None, [Offer(url, SEED_PRIORITY, "seed") for url in seeds])
    # A page that the crawl had met before it became a seed.
    met = _c.url.in_(seeds), _c.role != "seed", _c.state != "in_progress"
    requeue(connection, topic.id, *met, role="seed", priority=SEED_PRIORITY, steps=0, visited_at=None)


def revisit(connection: sql.Connection, topic_id: int, *, everything: bool = False) -> int:
    """Queue the visited addresses that are due again, or all of them. Returns how many."""
    due = [] if everything else [_c.due_at <= time.time()]
    finished = _c.state.in_(["done", "failed"])
    return requeue(connection, topic_id, finished, *due, priority=REVISIT_PRIORITY, hops=0)


def read_people_afresh(connection: sql.Connection, topic_id: int) -> int:
    """Queue the topic's profiles, and the pages that were refused as none. Returns how many."""
    pages = tables.pages
    known = sql.select(_c.url).where(_c.topic_id == topic_id)
    connection.execute(pages.update().where(pages.c.is_profile, pages.c.url.in_(known)).values(checksum=None))
    people = _c.url.in_(sql.select(pages.c.url).where(pages.c.is_profile)) | (_c.reason == "not_a_profile")
    return requeue(connection, topic_id, _c.state == "done", people, priority=REVISIT_PRIORITY, hops=0)


def claim_parts(connection: sql.Connection, topic_id: int, owner_id: int, ids: Collection[int]) -> None:
    """These are a person's sub-pages. One that was refused for being no profile is fetched once more."""
    free = _c.id.in_(ids), _c.part_of.is_(None), _c.role == "page"
    requeue(connection, topic_id, *free, _c.state == "done", _c.reason == "not_a_profile", reason="queued")
    connection.execute(
        addresses.update().where(*free, _c.state.in_(["waiting", "set_aside"])).values(part_of=owner_id)
    )


def reschedule(connection: sql.Connection, topic: Topic) -> None:
    """The topic's recrawl interval has changed."""
    last_visit = sql.func.coalesce(_c.visited_at, time.time())
    due_at = last_visit + topic.recrawl_days * DAY if topic.recrawl_days else None
    finished = _c.topic_id == topic.id, _c.state.in_(["done", "failed"])
    connection.execute(addresses.update().where(*finished).values(due_at=due_at))


def retry_now(connection: sql.Connection, topic_id: int, host: str | None = None) -> None:
    """A server or a setting may have been fixed: that of one host, or any."""
    troubled = _c.reason.in_(_FIXABLE), _c.host == host if host else sql.true()
    requeue(connection, topic_id, _c.state == "waiting", _c.due_at > 0, *troubled)
    requeue(connection, topic_id, _c.state == "failed", *troubled)
    own = hosts.c.host.in_(sql.select(queues.c.host).where(queues.c.topic_id == topic_id))
    lift_suspensions(connection, hosts.c.host == host if host else own)


def retry_with_browser(connection: sql.Connection, topic_id: int, has_one: Callable[[str], bool]) -> None:
    """Queue the pages that lacked a browser, on the hosts for which there now is one."""
    lacked = _c.state == "done", NEEDS_BROWSER
    names = connection.scalars(sql.select(_c.host).where(_c.topic_id == topic_id, *lacked).distinct())
    for batch in batches(list(filter(has_one, names))):
        requeue(connection, topic_id, *lacked, _c.host.in_(batch), priority=REVISIT_PRIORITY)


def lift_suspensions(connection: sql.Connection, which: Any) -> None:
    """Only a host's own Retry-After still stands."""
    connection.execute(
        hosts.update().where(which, hosts.c.reason != "retry_after").values(suspended_until=None)
    )
