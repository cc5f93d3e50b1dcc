"""Turns the model's scores into places in the queue, and moves waiting links as the model learns."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql

from shared.store import frontier
from shared.store.tables import addresses
from spider.mission import Mission

STALE_FACTOR = 0.3
RESCORED_AT_ONCE = 1000
STRETCH = 5000  # of ids, so that one round costs the same in a frontier of any size
# Lessons between rounds. The model changes less with each, so the gap grows to this share of them.
LEAST_GAP, GAP_SHARE, WIDEST_GAP = 3, 0.04, 100

_c = addresses.c
_STRETCH = (
    sql.select(_c.id, _c.url, _c.host, _c.state, _c.priority, _c.features, _c.stale)
    .where(_c.id > sql.bindparam("after"), _c.id <= sql.bindparam("until"))
    .where(_c.topic_id + 0 == sql.bindparam("topic"))  # adding keeps the planner on the primary key
    .where(_c.reason.in_(["queued", "low_score"]), _c.state != "in_progress")
    .where(_c.features != "", _c.priority < frontier.SEED_PRIORITY)
    .order_by(_c.id)
    .limit(RESCORED_AT_ONCE)
)
_LAST_ID = sql.select(sql.func.max(_c.id))


def place(mission: Mission, url: str, features: list[str], stale: bool) -> tuple[float, bool]:
    """The link's priority, and whether it scores too low to have a place."""
    model, scope = mission.model, mission.scope
    score = 1.0 if model.is_idle else model.score(features)
    is_unlikely = not model.is_idle and model.sets_aside(features, score, on_site=scope.is_on_site(url))
    return score * scope.nearness(url) * (STALE_FACTOR if stale else 1), is_unlikely


def rescore_if_due(connection: sql.Connection, mission: Mission) -> None:
    """Score the next stretch of waiting links with what the model knows now. Round and round it goes."""
    lessons = mission.model.lessons
    if lessons - mission.rescored_at < min(max(LEAST_GAP, GAP_SHARE * lessons), WIDEST_GAP):
        return
    mission.rescored_at = lessons
    changes, stirred = [], set()
    for row in _next_stretch(connection, mission):
        priority, is_unlikely = place(mission, row.url, row.features.split(), row.stale)
        state, reason = ("set_aside", "low_score") if is_unlikely else ("waiting", "queued")
        if state != row.state or abs(priority - row.priority) > 0.02 * row.priority:
            changes.append({"address": row.id, "priority": priority, "state": state, "reason": reason})
            stirred.add(row.host)
    frontier.change_unclaimed(connection, changes)
    frontier.refresh_queues(connection, mission.topic.id, stirred)


def _next_stretch(connection: sql.Connection, mission: Mission) -> Sequence[sql.Row[*tuple[Any, ...]]]:
    after = mission.rescored_to
    rows = connection.execute(
        _STRETCH, {"topic": mission.topic.id, "after": after, "until": after + STRETCH}
    ).all()
    if len(rows) == RESCORED_AT_ONCE:
        mission.rescored_to = rows[-1].id
    elif after + STRETCH < (connection.scalar(_LAST_ID) or 0):
        mission.rescored_to = after + STRETCH
    else:
        mission.rescored_to = mission.first_id - 1
    return rows
