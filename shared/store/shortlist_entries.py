"""Shortlist entries follow a record that is merged away, and go back with it.

The entry stays on the stub, where nobody sees it, and the other record gets a copy.
"""

import difflib
import re
from typing import Any

import sqlalchemy as sql

from shared.store.tables import shortlist_entries as entries

_BETWEEN = "\n\n"  # two notes
_REWORDED = 0.7  # how alike a line stays


def follow(connection: sql.Connection, stub_id: str, heir_id: str) -> None:
    for own in entries_of(connection, stub_id):
        place = _place(own, heir_id)
        note = connection.scalar(sql.select(entries.c.note).where(place))
        if note is None:
            connection.execute(entries.insert(), {**own._mapping, "record_id": heir_id})
        else:
            joined = _BETWEEN.join(filter(None, (note, own.note)))
            connection.execute(entries.update().where(place).values(note=joined))


def go_back(connection: sql.Connection, revived_id: str, holders: list[list[str]]) -> None:
    """`holders` are the records that it was a part of, the shown one last, each with the stubs that stay.

    What a member did meanwhile stands: a removed entry stays removed, and a rewritten note goes with the
    record for which the entry was made.
    """
    for own in entries_of(connection, revived_id):
        note = own.note
        for holder_id, *staying in holders:
            place = _place(own, holder_id)
            if not (shown := connection.execute(entries.select().where(place)).first()):
                note = None
                continue
            others = entries.select().where(
                entries.c.shortlist_id == own.shortlist_id, entries.c.record_id.in_(staying)
            )
            other = connection.execute(others.order_by(entries.c.added_at)).first()
            if shown.added_at == own.added_at and not other:
                note = shown.note
                connection.execute(entries.delete().where(place))
            else:
                added_at = other.added_at if other and shown.added_at == own.added_at else shown.added_at
                rest, taken = _parted(shown.note, own.note)
                note = taken or note
                connection.execute(entries.update().where(place).values(note=rest, added_at=added_at))
        place = _place(own, revived_id)
        connection.execute(
            entries.delete().where(place) if note is None else entries.update().where(place).values(note=note)
        )


def entries_of(connection: sql.Connection, record_id: str) -> list[sql.Row[Any]]:
    return list(connection.execute(entries.select().where(entries.c.record_id == record_id)))


def _parted(joined: str, brought: str) -> tuple[str, str]:
    """The rest of a note, and the lines that were brought to it, as they read now."""
    lines, places = joined.splitlines(), set[int]()
    for line in filter(str.strip, brought.splitlines()):
        free = (place for place in range(len(lines)) if place not in places)
        likeness, place = max(((_likeness(line, lines[each]), each) for each in free), default=(0, 0))
        if likeness >= _REWORDED:
            places.add(place)
    if not places:
        return joined, ""
    rest = (line for place, line in enumerate(lines) if place not in places)
    within = range(min(places), max(places) + 1)
    taken = (lines[place] for place in within if place in places or not lines[place].strip())
    return re.sub(r"\n{3,}", _BETWEEN, "\n".join(rest)).strip(), "\n".join(taken)


def _likeness(then: str, now: str) -> float:
    """A line that was only added to is the same one, however much was added."""
    matcher = difflib.SequenceMatcher(None, then, now, autojunk=False)
    ratio = matcher.ratio() if matcher.quick_ratio() >= _REWORDED else 0
    return max(ratio, _REWORDED * now.startswith(then))


def _place(entry: sql.Row[Any], record_id: str) -> sql.ColumnElement[bool]:
    return sql.and_(entries.c.shortlist_id == entry.shortlist_id, entries.c.record_id == record_id)
