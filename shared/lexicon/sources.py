"""A term's records, with its examples and definitions: only what a visitor could read there today."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import sqlalchemy as sql

from shared.lexicon import corpus, keys
from shared.lexicon.terms import Term
from shared.privacy.contacts import mask_contacts
from shared.store import records
from shared.store.database import batches
from shared.store.tables.lexicon import term_sources

_BEFORE, _AFTER = 120, 240  # characters of a long sentence that are shown around the term


@dataclass(frozen=True, slots=True)
class Quote:
    record_id: str
    title: str
    url: str | None
    uses: int
    example: str  # either may be empty
    definition: str


_ByTerm = defaultdict[int | None, list[Quote]]  # by `Term.id`


def quotes(connection: sql.Connection, term: Term) -> list[Quote]:
    """Those that define it first, and then those that use it most."""
    return _read(connection, term_sources.c.term_id == term.id)[term.id]


def definitions(connection: sql.Connection, terms: Iterable[Term]) -> dict[str, Quote]:
    """By key: the best source that defines it, for each term that has one."""
    found = {}
    for batch in batches(terms, 2000):
        wanted = term_sources.c.term_id.in_([term.id for term in batch if term.id])
        by_term = _read(connection, wanted & (term_sources.c.definition != ""))
        for term in batch:
            if defining := [each for each in by_term[term.id] if each.definition]:
                found[term.key] = defining[0]
    return found


def _read(connection: sql.Connection, wanted: sql.ColumnElement[bool]) -> _ByTerm:
    rows = connection.execute(term_sources.select().where(wanted).order_by(term_sources.c.place)).all()
    loaded = records.load(connection, {row.record_id for row in rows})
    sentences = cache(lambda record_id: "\n".join(corpus.sentences_of(loaded[record_id])))
    found: _ByTerm = defaultdict(list)
    for row in rows:
        if (record := loaded.get(row.record_id)) and record.is_searchable:
            # A recrawl or a curator may have taken the sentence out since.
            example, definition = (
                each if record.version == row.version or each in sentences(record.id) else ""
                for each in (row.example, row.definition)
            )
            title = mask_contacts(record.title, record.contacts)
            if example or definition:
                found[row.term_id].append(Quote(record.id, title, record.url, row.uses, example, definition))
    return found


def marked(sentence: str, key: str) -> list[tuple[str, bool]]:
    """The sentence in pieces, each with whether it is the term. A long one is cut down to the term's part."""
    places = keys.places(key, sentence)
    if places and len(sentence) > _BEFORE + _AFTER:
        start, end = max(0, places[0][0] - _BEFORE), places[0][1] + _AFTER
        sentence = "…" * (start > 0) + sentence[start:end] + "…" * (end < len(sentence))
        places = keys.places(key, sentence)
    pieces, at = [], 0
    for start, end in places:
        pieces += [(sentence[at:start], False), (sentence[start:end], True)]
        at = end
    return [*pieces, (sentence[at:], False)]
