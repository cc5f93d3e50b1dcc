"""Who did what, and when. Rows are only ever added."""

import time
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.store.tables import audit

Action = Literal["export"]


@dataclass(frozen=True, slots=True)
class Event:
    actor: str
    detail: dict[str, Any]
    made_at: float


def log(connection: sql.Connection, action: Action, actor: str, **detail: Any) -> None:
    connection.execute(
        audit.insert(), {"action": action, "actor": actor, "detail": detail, "made_at": time.time()}
    )


def latest(connection: sql.Connection, action: Action, offset: int, limit: int) -> list[Event]:
    query = audit.select().where(audit.c.action == action).order_by(audit.c.made_at.desc())
    rows = connection.execute(query.offset(offset).limit(limit))
    return [Event(row.actor, row.detail, row.made_at) for row in rows]
