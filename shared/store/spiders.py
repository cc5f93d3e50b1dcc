"""The spiders that share the frontier, and where each is reached."""

import time
from dataclasses import dataclass

import sqlalchemy as sql

from shared.store.database import upsert
from shared.store.tables import spiders

SILENT_SECONDS = 120  # after which a spider on another machine counts as dead


@dataclass(frozen=True, slots=True)
class Spider:
    id: str
    address: str | None  # of its /healthz and /metrics; None for a foreground crawl
    beat_at: float

    @property
    def is_silent(self) -> bool:
        return abs(time.time() - self.beat_at) > SILENT_SECONDS  # the clock may have been set back


def every(connection: sql.Connection) -> list[Spider]:
    """One that stopped cleanly is gone at once. A dead one stays until it is replaced or forgotten."""
    return [Spider(**row._mapping) for row in connection.execute(spiders.select().order_by(spiders.c.id))]


def beat(connection: sql.Connection, spider_id: str, address: str | None) -> None:
    now = {"beat_at": time.time()}
    insert = upsert(connection, spiders).on_conflict_do_update(index_elements=["id"], set_=now)
    connection.execute(insert, now | {"id": spider_id, "address": address})


def remove(connection: sql.Connection, spider_id: str) -> None:
    connection.execute(spiders.delete().where(spiders.c.id == spider_id))


def forget(connection: sql.Connection, address: str) -> bool:
    """Whether a spider was listed at this address. One that still lives lists itself again."""
    return bool(connection.execute(spiders.delete().where(spiders.c.address == address)).rowcount)
