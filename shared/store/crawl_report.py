"""How a topic's crawl stands: its queues, their reasons, and the hosts in trouble."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql

from shared.store.frontier import STATES, State, find
from shared.store.tables import addresses, hosts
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
