"""Who did what, and when. Rows are only ever added, except that an erasure takes its person out of them."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.i18n import _
from shared.store.tables import audit

Action = Literal["records", "requests", "import", "export", "sources", "terms", "dictionary", "accounts"]


@dataclass(frozen=True, slots=True)
class Event:
    action: Action
    actor: str
    detail: dict[str, Any]
    made_at: float

    @property
    def sentence(self) -> str:
        values = dict(self.detail)
        return _(values.pop("said", ""), **values)


def log(connection: sql.Connection, action: Action, actor: str, said: str = "", /, **detail: Any) -> None:
    """`said` is a message marked with `N_`, whose placeholders `detail` fills when it is read.

    A `record` in the detail is an id to link to, and a `change` is one that can be undone.
    """
    values = {"action": action, "actor": actor, "detail": detail | {"said": said}}
    connection.execute(audit.insert(), values | {"made_at": time.time()})


def latest(
    connection: sql.Connection, action: Action | None, offset: int, limit: int, *, actor: str = ""
) -> list[Event]:
    query = audit.select().order_by(audit.c.id.desc()).offset(offset).limit(limit)
    if action:
        query = query.where(audit.c.action == action)
    if actor:
        query = query.where(audit.c.actor == actor)
    return [Event(row.action, row.actor, row.detail, row.made_at) for row in connection.execute(query)]


def redact(connection: sql.Connection, cut: Callable[[str], str]) -> None:
    """Pass each text in the details through `cut`. What was done to accounts names no record."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, list):
            return [cleaned(item) for item in value]
        return cut(value) if isinstance(value, str) else value

    written = sql.select(audit.c.id, sql.cast(audit.c.detail, sql.Text)).where(audit.c.action != "accounts")
    for row_id, text in connection.execute(written).all():
        if cut(text) != text:
            detail = {
                name: value if name == "said" else cleaned(value) for name, value in json.loads(text).items()
            }
            connection.execute(audit.update().where(audit.c.id == row_id).values(detail=detail))
