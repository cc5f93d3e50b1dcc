"""Members' lists of records, with private notes. A record that search wouldn't show isn't shown here."""

import time
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store import records, tables
from shared.store.accounts import Account
from shared.store.database import upsert
from shared.store.record import Record
from shared.store.tables import shortlist_entries as entries
from shared.store.tables import shortlists

MAX_LISTS = 100  # an account
MAX_ENTRIES = 1000  # a list
MAX_NAME, MAX_NOTE = 80, 4000


@dataclass(frozen=True, slots=True)
class Shortlist:
    id: int
    name: str
    mails_moves: bool = False


@dataclass(frozen=True, slots=True)
class Watched:
    """A list whose owner is mailed about its people's moves."""

    shortlist: Shortlist
    user_id: int
    since: float


@dataclass(frozen=True, slots=True)
class Entry:
    record: Record
    note: str
    added_at: float


def owned_by(connection: sql.Connection, account: Account) -> list[Shortlist]:
    """The current one first."""
    query = shortlists.select().where(shortlists.c.user_id == account.id)
    rows = connection.execute(query.order_by(shortlists.c.chosen_at.desc(), shortlists.c.id.desc()))
    return [Shortlist(row.id, row.name, row.mails_moves_since is not None) for row in rows]


def get(connection: sql.Connection, account: Account, shortlist_id: int) -> Shortlist | None:
    return next((each for each in owned_by(connection, account) if each.id == shortlist_id), None)


def create(connection: sql.Connection, account: Account, name: str) -> Shortlist:
    """It becomes the current one. So does a list that already has this name."""
    if len(owned_by(connection, account)) >= MAX_LISTS:
        raise BoleError(_("An account can have {most} shortlists. Delete one first.", most=MAX_LISTS))
    chosen = {"chosen_at": time.time()}
    insert = upsert(connection, shortlists).values({"user_id": account.id, "name": name} | chosen)
    insert = insert.on_conflict_do_update(index_elements=["user_id", "name"], set_=chosen)
    return Shortlist(connection.execute(insert.returning(shortlists.c.id)).scalar_one(), name)


def make_current(connection: sql.Connection, shortlist: Shortlist) -> None:
    connection.execute(
        shortlists.update().where(shortlists.c.id == shortlist.id).values(chosen_at=time.time())
    )


def rename(connection: sql.Connection, account: Account, shortlist: Shortlist, name: str) -> None:
    if any(each.name == name and each.id != shortlist.id for each in owned_by(connection, account)):
        raise BoleError(_("You already have a shortlist of that name."))
    connection.execute(shortlists.update().where(shortlists.c.id == shortlist.id).values(name=name))


def delete(connection: sql.Connection, shortlist: Shortlist) -> None:
    connection.execute(shortlists.delete().where(shortlists.c.id == shortlist.id))


def add(connection: sql.Connection, shortlist: Shortlist, record_id: str, note: str | None = None) -> None:
    """Adding twice changes nothing but the note, if one is given."""
    others = sql.select(sql.func.count()).where(
        entries.c.shortlist_id == shortlist.id, entries.c.record_id != record_id
    )
    if connection.execute(others).scalar_one() >= MAX_ENTRIES:
        raise BoleError(_("A shortlist holds {most} records. Start another.", most=MAX_ENTRIES))
    insert = upsert(connection, entries).values(
        shortlist_id=shortlist.id, record_id=record_id, note=note or "", added_at=time.time()
    )
    connection.execute(
        insert.on_conflict_do_nothing()
        if note is None
        else insert.on_conflict_do_update(index_elements=["shortlist_id", "record_id"], set_={"note": note})
    )


def remove(connection: sql.Connection, shortlist: Shortlist, record_id: str) -> None:
    connection.execute(
        entries.delete().where(entries.c.shortlist_id == shortlist.id, entries.c.record_id == record_id)
    )


def contents(connection: sql.Connection, shortlist: Shortlist) -> list[Entry]:
    """The last added first."""
    return _contents(connection, entries.c.shortlist_id == shortlist.id)


def with_job_changes(connection: sql.Connection, shortlist: Shortlist) -> list[Entry]:
    pages = tables.pages
    changed = sql.exists().where(pages.c.record_id == entries.c.record_id, pages.c.job_changes.is_not(None))
    return _contents(connection, (entries.c.shortlist_id == shortlist.id) & changed)


def set_move_mail(connection: sql.Connection, shortlist: Shortlist, *, is_wanted: bool) -> None:
    since = sql.func.coalesce(shortlists.c.mails_moves_since, time.time()) if is_wanted else None
    connection.execute(
        shortlists.update().where(shortlists.c.id == shortlist.id).values(mails_moves_since=since)
    )


def watched(connection: sql.Connection) -> list[Watched]:
    rows = connection.execute(shortlists.select().where(shortlists.c.mails_moves_since.is_not(None)))
    return [Watched(Shortlist(row.id, row.name, True), row.user_id, row.mails_moves_since) for row in rows]


def mark_moves_mailed(connection: sql.Connection, done: Watched, until: float) -> None:
    """Unless its owner has stopped the mail meanwhile."""
    same = (shortlists.c.id == done.shortlist.id) & (shortlists.c.mails_moves_since == done.since)
    connection.execute(shortlists.update().where(same).values(mails_moves_since=until))


def _contents(connection: sql.Connection, which: sql.ColumnElement[bool]) -> list[Entry]:
    query = entries.select().where(which)
    rows = {row.record_id: row for row in connection.execute(query.order_by(entries.c.added_at.desc()))}
    return [
        Entry(record, rows[record.id].note, rows[record.id].added_at)
        for record in records.load(connection, list(rows)).values()
        if record.is_searchable
    ]


def notes_in(connection: sql.Connection, shortlist: Shortlist) -> dict[str, str]:
    """By record id, hidden records' too."""
    rows = connection.execute(entries.select().where(entries.c.shortlist_id == shortlist.id))
    return {row.record_id: row.note for row in rows}


def lock(connection: sql.Connection, account: Account) -> None:
    """Before reading a name or a note that is about to be replaced."""
    own = sql.select(shortlists.c.id).where(shortlists.c.user_id == account.id).order_by(shortlists.c.id)
    connection.execute(own.with_for_update(key_share=True))


def sizes(connection: sql.Connection, account: Account) -> dict[int, int]:
    """By list id. Counted in SQL, so a record whose pages all withdrew themselves still counts."""
    query = (
        sql.select(shortlists.c.id, sql.func.count())
        .select_from(shortlists.join(entries).join(tables.records))
        .where(shortlists.c.user_id == account.id, records.IS_SHOWN)
        .group_by(shortlists.c.id)
    )
    return {row[0]: row[1] for row in connection.execute(query)}


def notes(
    connection: sql.Connection, account: Account, record_ids: Collection[str]
) -> dict[str, dict[int, str]]:
    """For each of these records, its note in each of the account's lists that holds it."""
    found: dict[str, dict[int, str]] = {each: {} for each in record_ids}
    query = entries.select().join(shortlists).where(shortlists.c.user_id == account.id)
    for row in connection.execute(query.where(entries.c.record_id.in_(record_ids))):
        found[row.record_id][row.shortlist_id] = row.note
    return found
