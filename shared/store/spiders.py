"""The spiders that share the frontier, and where each is reached."""

import time
from dataclasses import dataclass

import sqlalchemy as sql

from shared.store.tables import spiders

SILENT_SECONDS = 120  # after which a spider on another machine counts as dead


@dataclass(frozen=True, slots=True)
class Spider:
    id: str
    address: str | None  # of its /healthz and /metrics; None for a foreground crawl
    beat_at: float

    @property
    def is_silent(self) -> bool:
        return self.beat_at < time.time() - SILENT_SECONDS


def every(connection: sql.Connection) -> list[Spider]:
    """One that stopped cleanly is gone at once; a dead one, when another takes back its work."""
    return [Spider(**row._mapping) for row in connection.execute(spiders.select().order_by(spiders.c.id))]
