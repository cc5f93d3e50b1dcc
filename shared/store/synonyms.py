"""Pairs that admins add to the dictionary: a search for either also finds the other."""

from dataclasses import dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store.database import upsert
from shared.store.tables import synonyms
from shared.text import words
from shared.text.contacts import contact_spans
from shared.text.fold import fold

MAX_CHARACTERS = 80
MAX_UNITS = 16  # words or Chinese characters
MAX_PAIRS = 5000  # every process that searches holds them all


@dataclass(frozen=True, slots=True)
class Pair:
    term: str
    equivalent: str


def every(connection: sql.Connection) -> list[Pair]:
    rows = connection.execute(synonyms.select().order_by(synonyms.c.term, synonyms.c.equivalent))
    return [Pair(*row) for row in rows]


def add(connection: sql.Connection, term: str, equivalent: str) -> Pair:
    """Adding a pair that is there already, in either order or another script, changes nothing."""
    pair = Pair(_checked(term), _checked(equivalent))
    sides = _sides(pair)
    if len(sides) == 1:
        raise BoleError(_("Search already treats these two as the same."))
    known = every(connection)
    if same := next((each for each in known if _sides(each) == sides), None):
        return same
    if len(known) >= MAX_PAIRS:
        raise BoleError(_("There can be at most {count} pairs of synonyms.", count=MAX_PAIRS))
    insert = upsert(connection, synonyms).on_conflict_do_nothing()
    connection.execute(insert, {"term": pair.term, "equivalent": pair.equivalent})
    return pair


def remove(connection: sql.Connection, term: str, equivalent: str) -> bool:
    """Whether there was such a pair, in either order."""
    sides = _sides(Pair(term, equivalent))
    doomed = [pair for pair in every(connection) if _sides(pair) == sides]
    for pair in doomed:
        connection.execute(
            synonyms.delete().where(synonyms.c.term == pair.term, synonyms.c.equivalent == pair.equivalent)
        )
    return bool(doomed)


def _sides(pair: Pair) -> set[tuple[str, ...]]:
    return {tuple(words.units(fold(side))) for side in (pair.term, pair.equivalent)}


def _checked(text: str) -> str:
    text = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    units = words.units(fold(text))
    if not units:
        raise BoleError(_("Each side of a pair needs a word."))
    if len(text) > MAX_CHARACTERS or len(units) > MAX_UNITS:
        raise BoleError(
            _(
                "Each side of a pair can have at most {words} words or Chinese characters, "
                "and {characters} letters.",
                words=MAX_UNITS,
                characters=MAX_CHARACTERS,
            )
        )
    if contact_spans(text):
        raise BoleError(_("Every visitor can see synonyms, so they can't hold contact details."))
    return text
