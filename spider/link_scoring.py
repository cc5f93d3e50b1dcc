"""Turns the model's scores into places in the queue, and moves waiting links as the model learns."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql

from shared.store import frontier
from shared.store.tables import addresses
from spider.topic_crawl import TopicCrawl

STALE_FACTOR = 0.3
RESCORED_AT_ONCE = 1000
WINDOW = 5000  # of ids, so that one round costs the same in a frontier of any size
# Lessons between rounds. The model changes less with each, so the gap grows to this share of them.
LEAST_GAP, GAP_SHARE, WIDEST_GAP = 3, 0.04, 100

_c = addresses.c
_WINDOW = (
    sql.select(_c.id, _c.url, _c.host, _c.state, _c.priority, _c.features, _c.stale)
    .where(_c.id > sql.bindparam("after"), _c.id <= sql.bindparam("until"))
    .where(_c.topic_id + 0 == sql.bindparam("topic"))  # adding keeps the planner on the primary key
    .where(_c.reason.in_(["queued", "low_score"]), _c.state != "in_progress")
    .where(_c.features != "", _c.priority < frontier.SEED_PRIORITY)
    .order_by(_c.id)
    .limit(RESCORED_AT_ONCE)
)
_LAST_ID = sql.select(sql.func.max(_c.id))


def place(crawl: TopicCrawl, url: str, features: list[str], stale: bool) -> tuple[float, bool]:
    """The link's priority, and whether it scores too low to have a place."""
    model, scope = crawl.model, crawl.scope
    score = 1.0 if model.is_idle else model.score(features)
    is_unlikely = not model.is_idle and model.sets_aside(features, score, on_site=scope.is_on_site(url))
    if not model.is_idle:
        score *= model.folders.share(url, features, score)
    return score * scope.nearness(url) * (STALE_FACTOR if stale else 1), is_unlikely


def rescore_if_due(connection: sql.Connection, crawl: TopicCrawl) -> None:
    """Score the next window of waiting links with what the model knows now. Round and round it goes."""
    lessons = crawl.model.lessons
    if lessons - crawl.rescored_at < min(max(LEAST_GAP, GAP_SHARE * lessons), WIDEST_GAP):
        return
    crawl.rescored_at = lessons
    changes, stirred = [], set()
    for row in _next_window(connection, crawl):
        priority, is_unlikely = place(crawl, row.url, row.features.split(), row.stale)
        state, reason = ("set_aside", "low_score") if is_unlikely else ("waiting", "queued")
        if state != row.state or abs(priority - row.priority) > 0.02 * row.priority:
            changes.append({"address": row.id, "priority": priority, "state": state, "reason": reason})
            stirred.add(row.host)
    frontier.change_unclaimed(connection, changes)
    frontier.refresh_queues(connection, crawl.topic.id, stirred)


def _next_window(connection: sql.Connection, crawl: TopicCrawl) -> Sequence[sql.Row[*tuple[Any, ...]]]:
    after = crawl.rescored_to
    rows = connection.execute(
        _WINDOW, {"topic": crawl.topic.id, "after": after, "until": after + WINDOW}
    ).all()
    if len(rows) == RESCORED_AT_ONCE:
        crawl.rescored_to = rows[-1].id
    elif after + WINDOW < (connection.scalar(_LAST_ID) or 0):
        crawl.rescored_to = after + WINDOW
    else:
        crawl.rescored_to = crawl.first_id - 1
    return rows
