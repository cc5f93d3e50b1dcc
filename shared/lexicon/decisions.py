"""What curators say of terms. It is kept by key, so it holds in every lexicon and through every rebuild."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.lexicon import keys, terms
from shared.lexicon.terms import Status
from shared.store.database import batches, upsert
from shared.store.edits import storable
from shared.store.tables.lexicon import term_decisions

MAX_TEXT = 2000  # characters of a definition or a note


@dataclass(frozen=True, slots=True)
class Decision:
    """What is None stays as it was."""

    text: str
    status: Status | None = None
    definition: str | None = None
    note: str | None = None

    def check(self) -> None:
        keys.checked(self.text)
        if max(len(self.definition or ""), len(self.note or "")) > MAX_TEXT:
            raise BoleError(_("A definition or a note may have {most} characters at most.", most=MAX_TEXT))


def decide(connection: sql.Connection, decisions: Iterable[Decision], author: str) -> int:
    """A term that the lexicon lacks is added. Returns how many terms were decided on."""
    decided: set[str] = set()
    insert = upsert(connection, term_decisions)
    insert = insert.on_conflict_do_update(index_elements=["key"], set_=dict(insert.excluded))
    for batch in batches(decisions):
        wanted = [keys.key_of(each.text) for each in batch]
        known = terms.by_keys(connection, wanted)
        stored = connection.execute(term_decisions.select().where(term_decisions.c.key.in_(wanted)))
        rows = {row.key: dict(row._mapping) for row in stored}
        for key, decision in zip(wanted, batch, strict=True):
            decision.check()
            text = known[key].text if key in known else keys.checked(decision.text)
            blank: dict[str, object] = {
                "key": key,
                "text": text,
                "status": "undecided",
                "definition": "",
                "note": "",
            }
            blank["added_at"] = None if key in known else time.time()
            said = {name: getattr(decision, name) for name in ("status", "definition", "note")}
            rows[key] = (
                rows.get(key, blank)
                | {name: storable(value) for name, value in said.items() if value is not None}
                | {"sound": keys.sound_of(key), "author": author, "decided_at": time.time()}
            )
        connection.execute(insert, list(rows.values()))
        decided.update(wanted)
    column = term_decisions.c
    says_nothing = (column.status == "undecided") & (column.definition == "") & (column.note == "")
    connection.execute(term_decisions.delete().where(says_nothing, column.added_at.is_(None)))
    return len(decided)


def withdraw(connection: sql.Connection, key: str) -> None:
    """Forget all that curators said of it. A term that only they knew is then gone."""
    connection.execute(term_decisions.delete().where(term_decisions.c.key == key))


def last_made(connection: sql.Connection, key: str) -> tuple[str, float] | None:
    """By whom, and when."""
    row = connection.execute(term_decisions.select().where(term_decisions.c.key == key)).first()
    return (row.author, row.decided_at) if row else None
