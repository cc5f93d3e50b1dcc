"""How a topic's crawl stands: its queues, their reasons, and the hosts in trouble."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import sqlalchemy as sql

from shared.store.frontier import NEEDS_BROWSER, STATES, State, find
from shared.store.tables import addresses, hosts
from shared.topic.reasons import KEPT
from shared.topic.topic import Topic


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


def has_found(connection: sql.Connection, topic_id: int) -> bool:
    kept = addresses.c.topic_id == topic_id, addresses.c.state == "done", addresses.c.reason.in_(KEPT)
    return bool(connection.scalar(sql.select(sql.exists().where(*kept))))


def troubled_hosts(connection: sql.Connection, topic_id: int) -> Sequence[sql.Row[Any]]:
    own = sql.exists().where(
        addresses.c.topic_id == topic_id,
        addresses.c.state.in_(["waiting", "failed"]),
        addresses.c.host == hosts.c.host,
    )
    return connection.execute(
        hosts.select().where(hosts.c.reason.is_not(None), own).order_by(hosts.c.failures.desc(), hosts.c.host)
    ).all()


def reached_a_seed(connection: sql.Connection, topic: Topic) -> bool:
    """Whether any seed, after its redirects, has given a page."""
    rows = (
        find(connection, topic.id, url) for seed in topic.seeds for url in (seed.url, seed.landing) if url
    )
    return any(row and row.state == "done" and row.reason not in ("redirected", "robots") for row in rows)


def addresses_in(
    connection: sql.Connection, topic_id: int, state: State, reason: str, text: str, offset: int, limit: int
) -> Sequence[sql.Row[Any]]:
    """Host by host, each host's in the order of their turns. An empty `reason` or `text` takes any."""
    c = addresses.c
    query = addresses.select().where(c.topic_id == topic_id, c.state == state)
    if reason in ("needs_scripts", "cut_short"):  # whatever else became of them
        query = query.where(NEEDS_BROWSER if reason == "needs_scripts" else c.rendering == reason)
    elif reason:
        query = query.where(c.reason == reason)
    if text:
        query = query.where(
            c.url.icontains(text, autoescape=True) | c.url.icontains(quote(text), autoescape=True)
        )
    return connection.execute(
        query.order_by(c.host, c.priority.desc(), c.id).offset(offset).limit(limit)
    ).all()


def busiest_hosts(connection: sql.Connection, text: str, offset: int, limit: int) -> Sequence[sql.Row[Any]]:
    """Each with its numbers of `done`, `waiting` and `failed` addresses, in all topics together."""
    c = addresses.c
    # Grouped first as the index is ordered, so that the table itself is never read.
    parts = (
        sql.select(c.host, c.state, sql.func.count().label("size"))
        .group_by(c.topic_id, c.state, c.host)
        .subquery()
    )
    sizes = [
        sql.func.sum(sql.case((parts.c.state == state, parts.c.size), else_=0)).label(state)
        for state in ("done", "waiting", "failed")
    ]
    query = (
        sql.select(hosts, *sizes)
        .join_from(parts, hosts, parts.c.host == hosts.c.host)
        .where(hosts.c.host.contains(text, autoescape=True))
        .group_by(hosts.c.host)
        .order_by(sql.desc("done"), hosts.c.host)
    )
    return connection.execute(query.offset(offset).limit(limit)).all()


def hosts_among(connection: sql.Connection, names: Sequence[str]) -> Sequence[sql.Row[Any]]:
    return connection.execute(hosts.select().where(hosts.c.host.in_(names)).order_by(hosts.c.host)).all()
