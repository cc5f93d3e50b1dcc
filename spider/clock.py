"""Brings the frontier's times back with a clock that was set back, or crawls would wait for it."""

import logging
import time

import sqlalchemy as sql

from shared.i18n import _
from shared.store import frontier
from shared.store.database import Database
from shared.store.tables import addresses, hosts, queues, topics

log = logging.getLogger(__name__)

LOOK_SECONDS = 10
SLACK_SECONDS = 60  # by which two machines' clocks may differ
_ASKED_AT = hosts.c.next_at - sql.func.coalesce(hosts.c.delay, 0)


class Clock:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._look_at = 0.0

    def follow(self) -> None:
        """It shows in a host that was last asked in the future."""
        if time.monotonic() < self._look_at:
            return
        with self._database.read() as connection:
            latest = connection.scalar(sql.select(sql.func.max(_ASKED_AT))) or 0
        if latest > time.time() + SLACK_SECONDS + self._database.settings.crawl_delay:
            with self._database.write() as connection:
                _bring_back(connection)
        self._look_at = time.monotonic() + LOOK_SECONDS


def _bring_back(connection: sql.Connection) -> None:
    for topic_id in sorted(connection.scalars(sql.select(topics.c.id))):
        frontier.lock(connection, topic_id)
    now = time.time()
    if (ahead := connection.execute(sql.select(sql.func.max(_ASKED_AT))).scalar_one() - now) <= SLACK_SECONDS:
        return  # another spider has just done it
    connection.execute(
        hosts.update()
        .where(now < _ASKED_AT)
        .values(
            next_at=now + sql.func.coalesce(hosts.c.delay, 0),
            suspended_until=hosts.c.suspended_until - ahead,
        )
    )
    c = addresses.c
    retries = c.state == "waiting", c.due_at > now
    connection.execute(addresses.update().where(*retries).values(due_at=c.due_at - ahead))
    connection.execute(queues.update().where(queues.c.due_at > now).values(due_at=queues.c.due_at - ahead))
    visited = c.state.in_(["done", "failed"]), c.visited_at > now
    connection.execute(
        addresses.update().where(*visited).values(due_at=c.due_at - c.visited_at + now, visited_at=now)
    )
    log.warning(
        _(
            "The clock was set back by at least {minutes} minutes.",
            minutes=int(ahead // 60),
        )
    )
