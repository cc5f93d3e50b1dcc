"""What curators say of terms. It is kept by key, so it holds in every lexicon and through every rebuild."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import N_, _
from shared.lexicon import keys, terms
from shared.lexicon.terms import Status, Term
from shared.store.database import batches, upsert
from shared.store.tables.lexicon import term_decisions
from shared.text.storable import storable

MAX_TEXT = 2000  # characters of a definition or a note
SAID: dict[Status, str] = {  # to the curator, and in the audit log
    "approved": N_("Terms approved: {count}."),
    "rejected": N_("Terms rejected: {count}."),
    "undecided": N_("Decisions taken back: {count}."),
}


@dataclass(frozen=True, slots=True)
class Decision:
    """A definition or a note that is None stays as it was."""

    text: str
    status: Status
    definition: str | None = None
    note: str | None = None

    def check_lengths(self) -> None:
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
            blank = _blank_row(key, keys.checked(decision.text), known.get(key))
            rows[key] = rows.get(key, blank) | _changes(decision, author)
        connection.execute(insert, list(rows.values()))
        decided.update(wanted)
    column = term_decisions.c
    says_nothing = (column.status == "undecided") & (column.definition == "") & (column.note == "")
    connection.execute(term_decisions.delete().where(says_nothing, column.added_at.is_(None)))
    return len(decided)


def _blank_row(key: str, typed: str, mined: Term | None) -> dict[str, object]:
    return {
        "key": key,
        "text": mined.text if mined else typed,
        "sound": keys.sound_of(key),
        "status": "undecided",
        "definition": "",
        "note": "",
        "added_at": None if mined else time.time(),
    }


def _changes(decision: Decision, author: str) -> dict[str, object]:
    decision.check_lengths()
    said = {"status": decision.status, "definition": decision.definition, "note": decision.note}
    changes = {name: storable(value) for name, value in said.items() if value is not None}
    return changes | {"author": author, "decided_at": time.time()}


def withdraw(connection: sql.Connection, key: str) -> None:
    """Forget all that curators said of it. A term that only they knew is then gone."""
    connection.execute(term_decisions.delete().where(term_decisions.c.key == key))


def last_made(connection: sql.Connection, key: str) -> tuple[str, float] | None:
    """By whom, and when."""
    row = connection.execute(term_decisions.select().where(term_decisions.c.key == key)).first()
    return (row.author, row.decided_at) if row else None
