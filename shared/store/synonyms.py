"""Pairs that admins add to the dictionary: a search for either also finds the other."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.privacy.contacts import contact_spans
from shared.store.database import batches, upsert
from shared.store.tables import synonyms
from shared.text import words
from shared.text.fold import fold

MAX_CHARACTERS = 80
MAX_UNITS = 16  # words or Chinese characters

_KEYS: sql.BindParameter[str] = sql.bindparam("keys", expanding=True)
_ANY = synonyms.select().limit(1)
_WITH_KEYS = synonyms.select().where(synonyms.c.term_key.in_(_KEYS) | synonyms.c.equivalent_key.in_(_KEYS))


@dataclass(frozen=True, slots=True)
class Pair:
    term: str
    equivalent: str


def key_of(text: str) -> str:
    """The same for all the ways of writing a term that search doesn't tell apart."""
    return " ".join(words.units(fold(text)))


def every(connection: sql.Connection) -> list[Pair]:
    return [Pair(*row) for row in connection.execute(_pairs())]


def add(connection: sql.Connection, term: str, equivalent: str) -> Pair:
    """Adding a pair that is there already, in either order or another script, changes nothing."""
    pair = Pair(_checked(term), _checked(equivalent))
    keys = {"term_key": key_of(pair.term), "equivalent_key": key_of(pair.equivalent)}
    if keys["term_key"] == keys["equivalent_key"]:
        raise BoleError(_("Search already treats these two as the same."))
    if same := connection.execute(_pairs().where(_is_pair(pair.term, pair.equivalent))).first():
        return Pair(*same)
    connection.execute(upsert(connection, synonyms).on_conflict_do_nothing(), asdict(pair) | keys)
    return pair


def remove(connection: sql.Connection, term: str, equivalent: str) -> bool:
    """Whether there was such a pair, in either order."""
    return connection.execute(synonyms.delete().where(_is_pair(term, equivalent))).rowcount > 0


def equivalents(connection: sql.Connection, texts: Collection[str]) -> dict[str, list[str]]:
    """The other sides of the pairs that have one of these texts, by text."""
    if not connection.execute(_ANY).first():  # every search asks, and most installations have no pair
        return {}
    keys = {text: key_of(text) for text in texts}
    found: dict[str, set[str]] = {}
    for batch in batches(set(keys.values())):
        for row in connection.execute(_WITH_KEYS, {"keys": batch}):
            found.setdefault(row.term_key, set()).add(row.equivalent)
            found.setdefault(row.equivalent_key, set()).add(row.term)
    return {text: sorted(found[key]) for text, key in keys.items() if key in found}


def _pairs() -> sql.Select[str, str]:
    return sql.select(synonyms.c.term, synonyms.c.equivalent).order_by(synonyms.c.term, synonyms.c.equivalent)


def _is_pair(term: str, equivalent: str) -> sql.ColumnElement[bool]:
    keys = key_of(term), key_of(equivalent)
    return synonyms.c.term_key.in_(keys) & synonyms.c.equivalent_key.in_(keys)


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
