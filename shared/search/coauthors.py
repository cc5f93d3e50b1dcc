"""Finds a person's co-authors among the people listed.

A name alone proves nothing: thousands are called Wei Zhang. So a co-author's own page lists one of the same
papers, or else they work at the person's institution and a paper names them in full.
"""

import re
from dataclasses import dataclass

from shared.extract.profile import Entry
from shared.index import analyzer, papers
from shared.index.career import Career
from shared.index.indexer import Index
from shared.index.tree import NOTHING, Bool, Constant, Node, any_of, each_of, either
from shared.search.stored import searchable
from shared.store.institutions import Register
from shared.store.record import Record

MOST = 24
_BETWEEN_AUTHORS = re.compile(r"[,;，；、。:：()（）]|\. | and | & ")
_NOT_LETTERS = re.compile(r"[^\w|]|[\d_]")


@dataclass(frozen=True, slots=True)
class Coauthor:
    record: Record
    papers: list[Entry]  # as the person's own page lists them


def count(index: Index, career: Career) -> int:
    """By the index alone, so it may lag by one drain."""
    wanted = _query(career)
    return 0 if wanted is NOTHING else min(MOST, index.count(wanted))


def listed(index: Index, record: Record) -> list[Coauthor]:
    """Those with the most papers in common first."""
    career = Career(record, Register(index.database))
    if (wanted := _query(career)) is NOTHING:
        return []
    own = [(paper, {*papers.keys_of(paper)}, {*_author_keys([paper])}) for paper in papers.newest(record)]
    found = []
    for other in searchable(index.database, list(index.search(wanted, MOST).scores)):
        theirs = {key for paper in papers.newest(other) for key in papers.keys_of(paper)}
        employer = Career(other, career.register).employer.institution
        called = _name_keys(other) if employer and employer == career.employer.institution else []
        if shared := [paper for paper, keys, authors in own if keys & theirs or authors.intersection(called)]:
            found.append(Coauthor(other, shared))
    return sorted(found, key=lambda each: (-len(each.papers), each.record.title))


def _query(career: Career) -> Node:
    if not (own := papers.newest(career.record)):
        return NOTHING
    ways = [any_of("paper_keys", (key for paper in own for key in papers.keys_of(paper)))]
    if (employer := career.employer.institution) and (authors := _author_keys(own)):
        ways.append(each_of([any_of("organization", [employer.name]), _called(authors)]))
    # A second page of hers is no co-author.
    herself = any_of("id", [career.record.id]), _called(_name_keys(career.record))
    return Constant(Bool(must=(either(ways),), must_not=herself), 0)


def _called(keys: list[str]) -> Node:
    return either([any_of("name_keys", keys), any_of("name_sounds", keys)])


def _name_keys(record: Record) -> list[str]:
    terms = analyzer.name_terms(record)
    return [*terms.written, *terms.sounds]


def _author_keys(listed: list[Entry]) -> list[str]:
    """Whatever in the citations is as short as a name."""
    cited = "|".join(paper.get("text", "").replace(paper.get("title") or "|", "|") for paper in listed)
    pieces = _NOT_LETTERS.sub("", _BETWEEN_AUTHORS.sub("|", cited.lower())).split("|")
    return [each for each in dict.fromkeys(pieces) if 5 <= len(each.encode()) <= 24]
