"""Requests to correct or remove a record. Whoever holds the receipt can read the answer."""

import re
import secrets
import time
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.i18n import N_, _, current_language
from shared.store.secret_links import fingerprint
from shared.store.tables import removal_requests as requests

Kind = Literal["correct", "remove"]
MAX_TEXT = 4000
# Stored as they stand here, and translated for whoever reads them.
ANSWERS = {
    "corrected": N_("The record has been corrected."),
    "hidden": N_("The record no longer shows in search."),
    "erased": N_("The record has been erased."),
    "not_found": N_("No such record was found. Please send a new request with the address of its page."),
}
_RECEIPT_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that look alike on paper


@dataclass(frozen=True, slots=True)
class RemovalRequest:
    id: int
    record_id: str | None
    kind: Kind
    subject: str
    message: str
    contact: str
    created_at: float
    closed_at: float | None
    closed_by: str | None
    answer: str
    language: str | None
    erased_at: float | None

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "RemovalRequest":
        return cls(**{name: row._mapping[name] for name in cls.__slots__})

    @property
    def translated_answer(self) -> str:
        return "\n".join(_(line) if line in ANSWERS.values() else line for line in self.answer.split("\n"))

    @property
    def days_old(self) -> int:
        return int((time.time() - self.created_at) // (24 * 3600))


def submit(
    connection: sql.Connection, record_id: str | None, kind: Kind, subject: str, message: str, contact: str
) -> str:
    """Returns the receipt's code, which can't be had again."""
    receipt = "-".join(
        "".join(secrets.choice(_RECEIPT_ALPHABET) for _letter in range(4)) for _group in range(4)
    )
    typed = {
        "kind": kind,
        "subject": subject,
        "message": message,
        "contact": contact,
        "language": current_language(),
    }
    filing = {"record_id": record_id, "receipt_hash": _hash(receipt), "created_at": time.time()}
    connection.execute(requests.insert(), typed | filing)
    return receipt


def get(connection: sql.Connection, request_id: int, *, lock: bool = False) -> RemovalRequest | None:
    query = requests.select().where(requests.c.id == request_id)
    row = connection.execute(query.with_for_update() if lock else query).first()
    return RemovalRequest.of_row(row) if row else None


def by_receipt(connection: sql.Connection, receipt: str) -> RemovalRequest | None:
    row = connection.execute(requests.select().where(requests.c.receipt_hash == _hash(receipt))).first()
    return RemovalRequest.of_row(row) if row else None


def listing(connection: sql.Connection, offset: int, limit: int, *, closed: bool) -> list[RemovalRequest]:
    """Open ones that have waited longest first; closed ones that were closed last first."""
    query = (
        requests.select().where(requests.c.closed_at.is_not(None)).order_by(requests.c.closed_at.desc())
        if closed
        else requests.select().where(requests.c.closed_at.is_(None)).order_by(requests.c.id)
    )
    return [RemovalRequest.of_row(row) for row in connection.execute(query.offset(offset).limit(limit))]


def count_open(connection: sql.Connection) -> int:
    return connection.execute(sql.select(sql.func.count()).where(requests.c.closed_at.is_(None))).scalar_one()


def close(connection: sql.Connection, request_id: int, answer: str, author: str) -> bool:
    """False if someone else closed it first."""
    change = requests.update().where(requests.c.id == request_id, requests.c.closed_at.is_(None))
    change = change.values(closed_at=time.time(), closed_by=author, answer=answer)
    return connection.execute(change).rowcount == 1


def attach(connection: sql.Connection, request_id: int, record_id: str | None) -> None:
    _set(connection, request_id, record_id=record_id)


def open_about(connection: sql.Connection, record_ids: Collection[str]) -> list[RemovalRequest]:
    query = requests.select().where(requests.c.record_id.in_(record_ids), requests.c.closed_at.is_(None))
    return [RemovalRequest.of_row(row) for row in connection.execute(query.order_by(requests.c.id))]


def open_concerning(
    connection: sql.Connection, record_ids: Collection[str], cut: Callable[[str], str]
) -> list[RemovalRequest]:
    """Those about the records, and those in whose words `cut` finds something, or that give a record's id."""
    rows = connection.execute(requests.select().where(requests.c.closed_at.is_(None)).order_by(requests.c.id))
    typed = ((row, f"{row.subject}\n{row.message}\n{row.contact}") for row in rows)
    return [
        RemovalRequest.of_row(row)
        for row, text in typed
        if row.record_id in record_ids or cut(text) != text or any(each in text for each in record_ids)
    ]


def forget(connection: sql.Connection, record_ids: Collection[str], cut: Callable[[str], str]) -> None:
    """For an erasure. An open request may be someone else's too, so it stays whole until it is answered.

    A closed one about the person keeps only its dates and answer. One that only mentions them loses that.
    """
    for each in open_concerning(connection, record_ids, cut):
        _set(connection, each.id, erased_at=time.time())
    for row in connection.execute(requests.select().where(requests.c.closed_at.is_not(None))).all():
        typed = {name: row._mapping[name] for name in ("subject", "message", "contact", "answer")}
        left = {name: cut(text) for name, text in typed.items()}
        if row.record_id in record_ids or (not row.record_id and left["subject"] != row.subject):
            left |= {"subject": "", "message": "", "contact": ""}
        elif row.record_id:  # the name there is that of a namesake, who is still listed
            left["subject"] = row.subject
        if left != typed:
            _set(connection, row.id, **left)


def clear(connection: sql.Connection, request_id: int) -> None:
    """Forget what its sender wrote."""
    _set(connection, request_id, subject="", message="", contact="")


def _set(connection: sql.Connection, request_id: int, **values: object) -> None:
    connection.execute(requests.update().where(requests.c.id == request_id).values(values))


def _hash(receipt: str) -> str:
    """However it is typed: in small or full-width letters, with or without its hyphens."""
    return fingerprint(re.sub(r"\W", "", unicodedata.normalize("NFKC", receipt)).upper())
