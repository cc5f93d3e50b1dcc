"""Completes what is being typed with names, organisations, research areas and the lexicon's terms."""

from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal

from shared.index import analyzer
from shared.index.indexer import Index
from shared.index.tree import Bool, Constant, Node, Prefix, any_of, either, scored
from shared.lexicon import lookup
from shared.search import faceting
from shared.search.stored import searchable
from shared.text import names

Kind = Literal["name", "organization", "area", "term"]

MAX_SUGGESTIONS = 20
MAX_PREFIX = 40  # characters
_NAME_FIELDS = ("name_keys", "name_sounds", "name_variants")
_COUNTED = 60  # values; a record's other areas are among them


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    kind: Kind
    record_id: str | None = None  # of a name


def suggest(index: Index, prefix: str, *, limit: int = 8) -> list[Suggestion]:
    """Names first, but each kind gets its share of the places."""
    prefix, limit = prefix[: 2 * MAX_PREFIX], min(limit, MAX_SUGGESTIONS)
    key = names.key_of(prefix)
    if limit < 1 or len(key) > MAX_PREFIX or (len(key) < 2 and key.isascii()):
        return []
    doubtful = faceting.unsettled(index)
    kinds = [_names(index, key, limit)]
    if doubtful is not None:
        kinds += [_values(index, "organization", key, doubtful), _values(index, "area", key, doubtful)]
    kinds.append(_terms(index, prefix, limit, {names.key_of(each.text) for each in chain(*kinds)}))
    in_turn = [each for each in chain.from_iterable(zip_longest(*kinds)) if each][:limit]
    return [each for kind in kinds for each in kind if each in in_turn]


def _names(index: Index, key: str, limit: int) -> list[Suggestion]:
    starting = either(Prefix(field, key) for field in _NAME_FIELDS)
    whole = Constant(either(any_of(field, [key]) for field in _NAME_FIELDS), 1)
    scores = index.search(scored(starting, [whole]), 2 * limit).scores
    found = searchable(index.database, scores)
    suggestions = []
    for record in sorted(found, key=lambda record: (-scores[record.id], -record.rank)):
        own = analyzer.names_of(record)
        terms = names.name_terms(*own)
        if any(each.startswith(key) for each in terms.written + terms.sounds + terms.variants):
            suggestions.append(Suggestion(own[0], "name", record.id))
    return suggestions


def _terms(index: Index, prefix: str, limit: int, taken: set[str]) -> list[Suggestion]:
    with index.database.read() as connection:
        terms = lookup.starting_with(connection, "".join(filter(str.isprintable, prefix)), limit)
    return [Suggestion(term, "term") for term in terms if names.key_of(term) not in taken]


def _values(index: Index, kind: Kind, key: str, doubtful: Node) -> list[Suggestion]:
    matching = Constant(Bool(must=(Prefix(f"{kind}_keys", key),), must_not=(doubtful,)), 0)
    counts = index.count_values(matching, [kind], _COUNTED)[kind]
    return [
        Suggestion(_called(kind, value, key), kind)
        for value in sorted(counts, key=lambda value: (-counts[value], value))
        if any(each.startswith(key) for each in analyzer.completion_keys(kind, value))
    ]


def _called(kind: Kind, value: str, key: str) -> str:
    """By its full name, in the language that is being typed."""
    full = analyzer.names_of_value(kind, value)[:2]
    return next((each for each in full if each.isascii() == key.isascii()), value)
