"""What the search site and the admin app both show of the lexicon."""

from dataclasses import dataclass
from math import ceil

import sqlalchemy as sql
from flask import request

from shared.lexicon import builds, sources, terms
from shared.lexicon.builds import Build
from shared.lexicon.keys import MAX_LENGTH
from shared.lexicon.sources import Quote
from shared.lexicon.terms import Status, Term
from shared.privacy.contacts import mask_contacts
from shared.text.storable import storable
from shared.web.forms import page_number

PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class TermList:
    lexicons: list[Build]
    lexicon: Build | None
    text: str
    counts: dict[Status, int]
    page: int
    last_page: int
    terms: list[Term]
    definitions: dict[str, str]  # by key


@dataclass(frozen=True, slots=True)
class TermView:
    term: Term
    definition: str  # a curator's
    quotes: list[Quote]
    collocations: list[tuple[str, int]]
    related: list[Term]

    def marked(self, sentence: str) -> list[tuple[str, bool]]:
        return sources.marked(sentence, self.term.key)


def chosen_lexicon(live: list[Build]) -> Build | None:
    """`?topic=` is all records' lexicon. None stands for several together, if no one of them is asked for."""
    named = (each for each in live if (each.topic or "") == request.values.get("topic"))
    return next(named, live[0] if len(live) == 1 else None)


def term_list(connection: sql.Connection, statuses: tuple[Status, ...]) -> TermList:
    """The page of terms that the request asks for."""
    live, text = builds.current(connection), storable(request.args.get("q", "").strip()[:MAX_LENGTH])
    lexicon = chosen_lexicon(live)
    counts = terms.count(connection, lexicon, text)
    last_page = max(1, ceil(sum(counts[each] for each in statuses) / PAGE_SIZE))
    page = min(page_number(), last_page)
    found = terms.listing(connection, lexicon, statuses, text, offset=(page - 1) * PAGE_SIZE, limit=PAGE_SIZE)
    definitions = {key: quote.definition for key, quote in sources.definitions(connection, found).items()}
    definitions |= {term.key: mask_contacts(term.definition) for term in found if term.definition}
    return TermList(live, lexicon, text, counts, page, last_page, found, definitions)


def term_view(connection: sql.Connection, term: Term) -> TermView:
    quotes = sources.quotes(connection, term)
    return TermView(term, mask_contacts(term.definition), quotes, *terms.company(connection, term))
