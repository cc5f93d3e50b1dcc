"""Shortlist entries follow a record that is merged away, and go back with it.

The entry stays on the stub, where nobody sees it, and the other record gets a copy.
"""

from typing import Any

import sqlalchemy as sql

from shared.store.tables import shortlist_entries as entries

_BETWEEN = "\n\n"  # two notes


def follow(connection: sql.Connection, stub_id: str, heir_id: str) -> None:
    for own in _entries_of(connection, stub_id):
        place = _place(own, heir_id)
        note = connection.scalar(sql.select(entries.c.note).where(place))
        if note is None:
            connection.execute(entries.insert(), {**own._mapping, "record_id": heir_id})
        elif own.note and own.note != note:
            joined = _BETWEEN.join(filter(None, (note, own.note)))
            connection.execute(entries.update().where(place).values(note=joined))


def go_back(connection: sql.Connection, heir_id: str, revived_id: str) -> None:
    """What a member did meanwhile stands: a rewritten note stays, and a removed entry stays removed."""
    for own in _entries_of(connection, revived_id):
        place = _place(own, heir_id)
        shown = connection.execute(entries.select().where(place)).first()
        if not shown:
            connection.execute(entries.delete().where(_place(own, revived_id)))
        elif (shown.added_at, shown.note) == (own.added_at, own.note):
            connection.execute(entries.delete().where(place))
        elif own.note and shown.note.endswith(_BETWEEN + own.note):
            note = shown.note.removesuffix(_BETWEEN + own.note)
            connection.execute(entries.update().where(place).values(note=note))


def _entries_of(connection: sql.Connection, record_id: str) -> list[sql.Row[Any]]:
    return list(connection.execute(entries.select().where(entries.c.record_id == record_id)))


def _place(entry: sql.Row[Any], record_id: str) -> sql.ColumnElement[bool]:
    return sql.and_(entries.c.shortlist_id == entry.shortlist_id, entries.c.record_id == record_id)
