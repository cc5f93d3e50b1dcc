"""Each site's robots.txt: in the store for all spiders, and parsed in this one's memory."""

from collections import OrderedDict

import sqlalchemy as sql

from shared.fetch.robots import Robots
from shared.store import tables
from shared.store.database import upsert

CACHED = 2000


class RobotsCache:
    def __init__(self) -> None:
        self._cache: OrderedDict[str, Robots] = OrderedDict()

    def of(self, connection: sql.Connection, origin: str, *, afresh: bool = False) -> Robots | None:
        """None if it has to be fetched. With `afresh`, only the store is believed."""
        robots = self._cache.pop(origin, None)
        if afresh or not (robots and robots.is_fresh):
            row = connection.execute(tables.robots.select().where(tables.robots.c.origin == origin)).first()
            if not row:
                return None
            if not robots or robots.fetched_at != row.fetched_at:
                robots = Robots(row.rules, row.fetched_at)
        self._remember(origin, robots)
        return robots if robots.is_fresh else None

    def keep(self, connection: sql.Connection, origin: str, robots: Robots) -> None:
        values = {"rules": robots.rules, "fetched_at": robots.fetched_at}
        keep = upsert(connection, tables.robots).on_conflict_do_update(index_elements=["origin"], set_=values)
        connection.execute(keep, values | {"origin": origin})
        self._remember(origin, robots)

    def _remember(self, origin: str, robots: Robots) -> None:
        self._cache[origin] = robots
        if len(self._cache) > CACHED:
            self._cache.popitem(last=False)
