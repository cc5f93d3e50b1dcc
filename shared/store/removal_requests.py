"""Requests to correct or remove a record. Whoever holds the receipt can read the answer."""

import re
import secrets
import time
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.i18n import _
from shared.store.secret_links import fingerprint
from shared.store.tables import removal_requests as requests

Kind = Literal["correct", "remove"]
MAX_TEXT = 4000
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

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "RemovalRequest":
        return cls(**{name: row._mapping[name] for name in cls.__slots__})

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
    typed = {"kind": kind, "subject": subject, "message": message, "contact": contact}
    filing = {"record_id": record_id, "receipt_hash": _hash(receipt), "created_at": time.time()}
    connection.execute(requests.insert(), typed | filing)
    return receipt


def get(connection: sql.Connection, request_id: int) -> RemovalRequest | None:
    row = connection.execute(requests.select().where(requests.c.id == request_id)).first()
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


def attach(connection: sql.Connection, request_id: int, record_id: str) -> None:
    _set(connection, request_id, record_id=record_id)


def open_about(connection: sql.Connection, record_ids: Collection[str]) -> list[RemovalRequest]:
    query = requests.select().where(requests.c.record_id.in_(record_ids), requests.c.closed_at.is_(None))
    return [RemovalRequest.of_row(row) for row in connection.execute(query.order_by(requests.c.id))]


def forget(
    connection: sql.Connection,
    record_ids: Collection[str],
    cut_particulars: Callable[[str], str],
    cut_all: Callable[[str], str],
    is_theirs_alone: Callable[[str], bool],
    author: str,
) -> None:
    """For an erasure: close the person's requests, and keep only their dates and answers.

    A request that names no record is theirs if it holds an address or number of theirs, if it is closed
    and holds their name, or if its subject has their name and can mean nobody else.
    """
    theirs = requests.c.record_id.in_(record_ids) | requests.c.record_id.is_(None)
    for row in connection.execute(requests.select().where(theirs)).all():
        typed = f"{row.subject}\n{row.message}\n{row.contact}"
        is_about_them = (cut_all if row.closed_at else cut_particulars)(typed) != typed
        if row.record_id or is_about_them or is_theirs_alone(row.subject):
            close(connection, row.id, _("The record has been erased."), author)
            clear(connection, row.id)
            if row.answer:
                _set(connection, row.id, answer=cut_all(row.answer))


def clear(connection: sql.Connection, request_id: int) -> None:
    """Forget what its sender wrote."""
    _set(connection, request_id, subject="", message="", contact="")


def _set(connection: sql.Connection, request_id: int, **values: str) -> None:
    connection.execute(requests.update().where(requests.c.id == request_id).values(values))


def _hash(receipt: str) -> str:
    """However it is typed: in small or full-width letters, with or without its hyphens."""
    return fingerprint(re.sub(r"\W", "", unicodedata.normalize("NFKC", receipt)).upper())
