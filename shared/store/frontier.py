"""The durable frontier: every address that a topic has met, its state, and the reason for it."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.fetch import urls
from shared.fetch.failure import PASSING
from shared.store import tables
from shared.store.database import batches, upsert
from shared.store.tables import addresses, hosts, queues
from shared.topic.topic import Topic

State = Literal["waiting", "set_aside", "in_progress", "done", "failed"]
Role = Literal["seed", "page", "list", "sitemap"]
STATES: tuple[State, ...] = ("waiting", "set_aside", "in_progress", "done", "failed")

# Links score from 0 to 1. Revisits stand above all else, so that they go on when the budget is spent.
SEED_PRIORITY, REVISIT_PRIORITY = 2.0, 3.0
DAY = 24 * 3600
_MENDABLE = PASSING | {"tls", "private_address"}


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

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


_KNOWN = sql.select(
    *(addresses.c[name] for name in ("id", "url", "state", "priority", "steps", "stale", "role", "attempts"))
).where(
    addresses.c.topic_id == sql.bindparam("topic"), addresses.c.url.in_(sql.bindparam("urls", expanding=True))
)
_BY_ID = addresses.update().where(addresses.c.id == sql.bindparam("address"))
_WAITING = (
    (addresses.c.topic_id == sql.bindparam("topic"))
    & (addresses.c.state == "waiting")
    & (addresses.c.host == sql.bindparam("of_host"))
)
BEST_DUE = (
    addresses.select()
    .where(_WAITING, addresses.c.due_at <= sql.bindparam("now"))
    .order_by(addresses.c.priority.desc(), addresses.c.id)
    .limit(1)
)
_SOONEST = sql.select(sql.func.max(addresses.c.priority), sql.func.min(addresses.c.due_at)).where(_WAITING)
_QUEUE = (queues.c.topic_id == sql.bindparam("topic")) & (queues.c.host == sql.bindparam("of_host"))
_SET_QUEUE, _DROP_QUEUE = queues.update().where(_QUEUE), queues.delete().where(_QUEUE)


def offer(
    connection: sql.Connection, topic_id: int, parent_id: int | None, offers: Iterable[Offer]
) -> tuple[dict[str, int], list[str]]:
    """Add what is new, and improve what still waits. Returns each address's id, and those that are new."""
    ids: dict[str, int] = {}
    added: list[str] = []
    stirred: set[str] = set()
    for batch in batches(offers):
        fresh = {each.url: each for each in batch}
        better: list[dict[str, Any]] = []
        for known in connection.execute(_KNOWN, {"topic": topic_id, "urls": list(fresh)}):
            ids[known.url] = known.id
            if _improves(each := fresh.pop(known.url), known):
                better.append(each.columns() | {"address": known.id, "parent_id": parent_id})
                better[-1] |= {"steps": min(each.steps, known.steps), "stale": each.stale and known.stale}
        if better:
            connection.execute(_BY_ID, better)
        if fresh:
            shared = {"topic_id": topic_id, "parent_id": parent_id, "due_at": 0.0}
            rows = [each.columns() | shared | {"host": urls.host(url)} for url, each in fresh.items()]
            add = (
                upsert(connection, addresses)
                .on_conflict_do_nothing()
                .returning(addresses.c.url, addresses.c.id)
            )
            ids |= {row.url: row.id for row in connection.execute(add, rows)}
            added += fresh
        stirred.update(urls.host(url) for url in [*fresh, *(row["url"] for row in better)])
    refresh_queues(connection, topic_id, stirred)
    return ids, added


def _improves(new: Offer, known: sql.Row[Any]) -> bool:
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


def change_many(connection: sql.Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Each row holds an `address` id and the same columns. A claimed address is left alone."""
    if rows:
        unclaimed = (addresses.c.state == "waiting") | (addresses.c.state == "set_aside")
        connection.execute(_BY_ID.where(unclaimed), rows)


def find(connection: sql.Connection, topic_id: int, url: str) -> sql.Row[Any] | None:
    return connection.execute(
        addresses.select().where(addresses.c.topic_id == topic_id, addresses.c.url == url)
    ).first()


def refresh_queues(connection: sql.Connection, topic_id: int, names: Collection[str]) -> None:
    """Record, for each host, the best address that waits for it and when that is due."""
    for host in sorted(names):  # one order, so that two spiders can't deadlock
        key = {"topic": topic_id, "of_host": host}
        best = connection.execute(BEST_DUE, key | {"now": time.time()}).first()
        priority, due_at = (best.priority, 0.0) if best else connection.execute(_SOONEST, key).one()
        head = {"priority": priority, "due_at": due_at}
        if priority is None:
            connection.execute(_DROP_QUEUE, key)
        elif not connection.execute(_SET_QUEUE, key | head).rowcount:
            connection.execute(upsert(connection, hosts).on_conflict_do_nothing(), {"host": host})
            connection.execute(
                upsert(connection, queues).on_conflict_do_nothing(),
                head | {"topic_id": topic_id, "host": host},
            )


def requeue(connection: sql.Connection, topic_id: int, *conditions: Any, **values: Any) -> None:
    """Put the topic's addresses that meet the conditions back among the waiting."""
    waiting = {"state": "waiting", "due_at": 0.0, "attempts": 0} | values
    update = addresses.update().where(addresses.c.topic_id == topic_id, *conditions).values(waiting)
    refresh_queues(connection, topic_id, set(connection.scalars(update.returning(addresses.c.host))))


def plant(connection: sql.Connection, topic: Topic) -> None:
    seeds = [seed.url for seed in topic.seeds]
    offer(connection, topic.id, None, [Offer(url, SEED_PRIORITY, "seed") for url in seeds])
    # A page that the crawl had met before it became a seed.
    met = addresses.c.url.in_(seeds), addresses.c.role != "seed", addresses.c.state != "in_progress"
    requeue(connection, topic.id, *met, role="seed", priority=SEED_PRIORITY, steps=0, visited_at=None)


def revisit(connection: sql.Connection, topic_id: int, *, everything: bool = False) -> None:
    """Queue the visited addresses that are due again, or all of them."""
    due = [] if everything else [addresses.c.due_at <= time.time()]
    finished = addresses.c.state.in_(["done", "failed"])
    requeue(connection, topic_id, finished, *due, priority=REVISIT_PRIORITY, hops=0)


def reschedule(connection: sql.Connection, topic: Topic) -> None:
    """The topic's recrawl interval has changed."""
    last_visit = sql.func.coalesce(addresses.c.visited_at, time.time())
    due_at = last_visit + topic.recrawl_days * DAY if topic.recrawl_days else None
    finished = addresses.c.topic_id == topic.id, addresses.c.state.in_(["done", "failed"])
    connection.execute(addresses.update().where(*finished).values(due_at=due_at))


def retry_now(connection: sql.Connection, topic_id: int) -> None:
    """A new run may follow a mended server or setting. Only a host's own Retry-After still stands."""
    troubled = addresses.c.state.in_(["waiting", "failed"]), addresses.c.reason.in_(_MENDABLE)
    requeue(connection, topic_id, *troubled)
    own = hosts.c.host.in_(sql.select(queues.c.host).where(queues.c.topic_id == topic_id))
    connection.execute(
        hosts.update().where(own, hosts.c.reason != "retry_after").values(suspended_until=None)
    )


def start_afresh(connection: sql.Connection, topic_id: int) -> None:
    """The topic has changed: judge every page again, with a new budget and nothing learnt."""
    priority = sql.case((addresses.c.role == "seed", SEED_PRIORITY), else_=0.5)
    requeue(
        connection, topic_id, addresses.c.state == "done", priority=priority, visited_at=None, reason="queued"
    )
    connection.execute(tables.topics.update().where(tables.topics.c.id == topic_id).values(fetched=0))
    connection.execute(tables.link_models.delete().where(tables.link_models.c.topic_id == topic_id))


def count_states(connection: sql.Connection, topic_id: int) -> dict[State, int]:
    state = addresses.c.state
    rows = connection.execute(
        sql.select(state, sql.func.count()).where(addresses.c.topic_id == topic_id).group_by(state)
    )
    return dict.fromkeys(STATES, 0) | {row[0]: row[1] for row in rows}


def count_reasons(connection: sql.Connection, topic_id: int) -> Sequence[sql.Row[str, str, int, str]]:
    """State, reason, how many, and one example's detail."""
    group = addresses.c.state, addresses.c.reason
    columns = *group, sql.func.count().label("addresses"), sql.func.max(addresses.c.detail).label("detail")
    query = sql.select(*columns).where(addresses.c.topic_id == topic_id).group_by(*group)
    return connection.execute(query.order_by(sql.desc("addresses"))).all()


def troubled_hosts(connection: sql.Connection, topic_id: int) -> Sequence[sql.Row[Any]]:
    own = sql.exists().where(
        addresses.c.topic_id == topic_id,
        addresses.c.state.in_(["waiting", "failed"]),
        addresses.c.host == hosts.c.host,
    )
    return connection.execute(
        hosts.select().where(hosts.c.reason.is_not(None), own).order_by(hosts.c.host)
    ).all()


def reached_a_seed(connection: sql.Connection, topic: Topic) -> bool:
    """Whether any seed, after its redirects, has given a page."""
    rows = (
        find(connection, topic.id, url) for seed in topic.seeds for url in (seed.url, seed.landing) if url
    )
    return any(row and row.state == "done" and row.reason not in ("redirected", "robots") for row in rows)
