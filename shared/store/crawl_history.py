"""What the crawls did over time: by the minute for a day, and by the hour for ninety."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import Literal

import sqlalchemy as sql

from shared.store.database import upsert
from shared.store.tables.sources import crawl_history

Kind = Literal["fetched", "failed", "queue"]
MINUTE, HOUR, DAY = 60, 3600, 24 * 3600
KEPT_SECONDS = {MINUTE: DAY, HOUR: 90 * DAY}

_c = crawl_history.c


def note(connection: sql.Connection, topic_id: int, kind: Kind, counts: Mapping[str, int]) -> None:
    """Pages and failures add up. A queue's size replaces the last one."""
    insert, now = upsert(connection, crawl_history), int(time.time())
    count = insert.excluded["count"] if kind == "queue" else _c["count"] + insert.excluded["count"]
    rows = [
        {
            "topic_id": topic_id,
            "span": span,
            "start": now - now % span,
            "kind": kind,
            "name": name,
            "count": n,
        }
        for span in KEPT_SECONDS
        for name, n in sorted(counts.items())  # one order, so that two spiders can't deadlock
    ]
    if rows:
        key = list(crawl_history.primary_key)
        connection.execute(insert.on_conflict_do_update(index_elements=key, set_={"count": count}), rows)


def forget_old(connection: sql.Connection, topic_id: int) -> None:
    for span, seconds in KEPT_SECONDS.items():
        old = _c.topic_id == topic_id, _c.span == span, _c.start < int(time.time() - seconds)
        connection.execute(crawl_history.delete().where(*old))


def series(
    connection: sql.Connection, kind: Kind, span: int, since: float, topic_id: int | None = None
) -> dict[int, Counter[str]]:
    """The counts of each minute or hour that has any, oldest first. Without a topic, of all together."""
    query = (
        sql.select(_c.start, _c.name, sql.func.sum(_c["count"]))
        .where(_c.kind == kind, _c.span == span, _c.start > int(since) - span)
        .where(sql.true() if topic_id is None else _c.topic_id == topic_id)
        .group_by(_c.start, _c.name)
        .order_by(_c.start)
    )
    found: dict[int, Counter[str]] = {}
    for start, name, count in connection.execute(query):
        found.setdefault(start, Counter())[name] = int(count)
    return found


def totals(connection: sql.Connection, kind: Literal["fetched", "failed"], seconds: float) -> Counter[str]:
    """By reason, over the last `seconds`. Each try that fails counts, even if it is tried again."""
    span = MINUTE if seconds <= KEPT_SECONDS[MINUTE] else HOUR
    return sum(series(connection, kind, span, time.time() - seconds).values(), Counter())


def latest(connection: sql.Connection, topic_id: int) -> int | None:
    """About when a page of the topic was last fetched, or failed."""
    start: int | None = connection.scalar(
        sql.select(sql.func.max(_c.start)).where(_c.topic_id == topic_id, _c.kind != "queue")
    )
    return start
