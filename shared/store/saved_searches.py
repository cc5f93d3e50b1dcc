"""Searches that members keep, and the matches that each of them already knows."""

import secrets
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store.accounts import Account
from shared.store.database import batches, upsert
from shared.store.tables import known_matches, records, saved_searches

MAX_SEARCHES = 50  # an account


@dataclass(frozen=True, slots=True)
class SavedSearch:
    id: int
    user_id: int
    text: str
    filters: dict[str, list[str]]
    expand: bool
    sends_mail: bool
    created_at: float
    mailed_at: float | None
    stop_token: str = field(repr=False)


def find(
    connection: sql.Connection,
    account: Account,
    text: str,
    filters: Mapping[str, Sequence[str]],
    expand: bool,
) -> SavedSearch | None:
    asked = text, _in_order(filters), expand
    owned = owned_by(connection, account)
    return next((each for each in owned if (each.text, each.filters, each.expand) == asked), None)


def save(
    connection: sql.Connection,
    account: Account,
    text: str,
    filters: Mapping[str, Sequence[str]],
    expand: bool,
    matches: Collection[str],
) -> None:
    """`matches` are the records that it finds now, which are never mailed. Saving twice changes nothing."""
    if find(connection, account, text, filters, expand):
        return
    if len(owned_by(connection, account)) >= MAX_SEARCHES:
        raise BoleError(_("An account can save {most} searches. Delete one first.", most=MAX_SEARCHES))
    values = {"user_id": account.id, "text": text, "filters": _in_order(filters), "expand": expand}
    values |= {"stop_token": secrets.token_hex(16), "created_at": time.time()}
    search_id = connection.execute(
        saved_searches.insert().returning(saved_searches.c.id), values
    ).scalar_one()
    _remember(connection, search_id, matches)


def owned_by(connection: sql.Connection, account: Account) -> list[SavedSearch]:
    return _where(connection, saved_searches.c.user_id == account.id)


def by_stop_token(connection: sql.Connection, token: str) -> SavedSearch | None:
    if not token.isalnum():  # PostgreSQL refuses a NUL
        return None
    return next(iter(_where(connection, saved_searches.c.stop_token == token)), None)


def due(connection: sql.Connection, mailed_before: float) -> list[SavedSearch]:
    mailed_at = saved_searches.c.mailed_at
    is_due = (
        mailed_at.is_(None) | (mailed_at <= mailed_before) | (mailed_at > time.time())
    )  # a set-back clock
    return _where(connection, saved_searches.c.sends_mail & is_due)


def set_mailing(connection: sql.Connection, search: SavedSearch, sends_mail: bool) -> None:
    connection.execute(
        saved_searches.update().where(saved_searches.c.id == search.id).values(sends_mail=sends_mail)
    )


def delete(connection: sql.Connection, search: SavedSearch) -> None:
    connection.execute(saved_searches.delete().where(saved_searches.c.id == search.id))


def unknown_among(connection: sql.Connection, search: SavedSearch, record_ids: Collection[str]) -> list[str]:
    query = sql.select(known_matches.c.record_id).where(known_matches.c.search_id == search.id)
    known = set(connection.scalars(query))
    return [each for each in record_ids if each not in known]


def records_created_since(connection: sql.Connection, moment: float) -> list[str]:
    return list(connection.scalars(sql.select(records.c.id).where(records.c.created_at >= moment)))


def mark_mailed(connection: sql.Connection, search: SavedSearch, record_ids: Collection[str]) -> None:
    change = saved_searches.update().where(saved_searches.c.id == search.id).values(mailed_at=time.time())
    if connection.execute(change).rowcount:  # it may have been deleted while the mail was on its way
        _remember(connection, search.id, record_ids)


def follow_merge(connection: sql.Connection, old_id: str, new_id: str) -> None:
    """Before a record is merged away: whoever knew it is not mailed the other as new."""
    knowing = sql.select(known_matches.c.search_id).where(known_matches.c.record_id == old_id)
    for search_id in connection.scalars(knowing).all():
        _remember(connection, search_id, [new_id])


def _remember(connection: sql.Connection, search_id: int, record_ids: Collection[str]) -> None:
    for batch in batches(record_ids):
        # Selected from the records, since the index may still name one that was deleted.
        existing = sql.select(sql.literal(search_id), records.c.id).where(records.c.id.in_(batch))
        insert = upsert(connection, known_matches).from_select(["search_id", "record_id"], existing)
        connection.execute(insert.on_conflict_do_nothing())


def _where(connection: sql.Connection, condition: sql.ColumnElement[Any]) -> list[SavedSearch]:
    rows = connection.execute(saved_searches.select().where(condition).order_by(saved_searches.c.id.desc()))
    return [SavedSearch(**row._mapping) for row in rows]


def _in_order(filters: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {name: sorted(values) for name, values in filters.items() if values}
