"""The fields and the query tree in tantivy's terms."""

from functools import cache, lru_cache
from math import inf

import tantivy
from tantivy import Occur, Query

from shared.index.analyzer import BAG_FIELDS, COUNTED_FIELDS, DATE, KEY_FIELDS, PHRASE_FIELDS
from shared.index.traversal import Holding, addends, conditions, cover
from shared.index.tree import (
    AnyOf,
    Best,
    Bool,
    Boost,
    Constant,
    Everything,
    Near,
    Node,
    Phrase,
    Prefix,
    Terms,
    either,
)

SMALL_SET = 500  # a term set first builds an automaton, which costs more than looking this many up
# Of looking a record up, in entries of a list read: for a condition, and for one term of a ranking.
LOOK_UP_COST, SCORING_COST = 16, 2

_NOTHING = Query.empty_query()
_EVERYTHING = Query.const_score_query(Query.all_query(), 0)


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in PHRASE_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in BAG_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in KEY_FIELDS + COUNTED_FIELDS:
        builder.add_text_field(name, fast=name in COUNTED_FIELDS, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field(DATE, fast=True)
    return builder.build()


def translate(node: Node, holding: Holding) -> Query:
    """Terms that no record holds are left out. Most guesses at a name or a spelling are such."""
    if isinstance(node, Terms | Phrase | AnyOf) and len(node.terms) == 1:  # most nodes, and `match` is slow
        return _term(node.field, node.terms[0]) if holding(node.field, node.terms[0]) else _NOTHING
    match node:
        case Bool():
            return _boolean(node, holding)
        case Boost(inner, factor):
            return _boosted(translate(inner, holding), factor)
        case Phrase(field, terms):
            return Query.phrase_query(schema(), field, list(terms))
        case AnyOf(field, terms) if len(terms) > SMALL_SET:
            return Query.term_set_query(schema(), field, list(terms))
        case Terms(field, terms) | AnyOf(field, terms):
            held = [(Occur.Should, _term(field, term)) for term in terms if holding(field, term)]
            return Query.boolean_query(held) if held else _NOTHING
        case Best(nodes):
            return Query.disjunction_max_query([translate(each, holding) for each in nodes])
        case Constant(inner, score):
            query = translate(_led_by_rarest(inner, holding), holding)
            return query if query is _NOTHING else Query.const_score_query(query, score)
        case Prefix(field, start):
            return Query.regex_query(schema(), field, f"{start}.*")
        case Near(field, term):
            return Query.fuzzy_term_query(schema(), field, term, distance=2)
        case Everything():
            return Query.all_query()


@lru_cache(maxsize=5000)
def _term(field: str, term: str) -> Query:
    return Query.term_query(schema(), field, term, "freq")


def _boosted(query: Query, factor: float) -> Query:
    return query if factor == 1 or query is _NOTHING else Query.boost_query(query, factor)


def _boolean(node: Bool, holding: Holding) -> Query:
    clauses = []
    for each in node.must:
        if (query := translate(each, holding)) is _NOTHING:
            return _NOTHING
        clauses.append((Occur.Must, query))
    matches = _most_matches(node, holding) if node.must and node.should else inf
    # One flat union: each level of nested ones would buffer every match again.
    for each, factor in addends(Bool(should=node.should)):
        if (query := _boosted(translate(each, holding), factor)) is _NOTHING:
            continue
        if isinstance(each, Terms) and holding(each.field, each.terms[0]) > SCORING_COST * matches:
            clauses.append((Occur.Must, _looked_up(query)))
        else:
            clauses.append((Occur.Should, query))
    if not clauses:
        return _NOTHING
    prohibited = (translate(each, holding) for each in node.must_not)
    return Query.boolean_query(
        clauses + [(Occur.MustNot, each) for each in prohibited if each is not _NOTHING]
    )


def _most_matches(node: Node, holding: Holding) -> float:
    terms = cover(node, holding)
    return inf if terms is None else sum(terms.values())


def _looked_up(query: Query) -> Query:
    """Matches every record, with the score of `query`. It is asked about each match, and not read through."""
    return Query.boolean_query([(Occur.Must, _EVERYTHING), (Occur.Should, query)])


def _led_by_rarest(node: Node, holding: Holding) -> Node:
    """The same matches, as those of the rarest condition that fail none.

    tantivy reads all of a union's lists, even inside an intersection. What is excluded, it only looks up.
    """
    must, must_not = conditions(node)
    covers = [(found, each) for each in must if must[1:] and (found := cover(each, holding)) is not None]
    if len(covers) < len(must):
        return node
    covers.sort(key=lambda each: sum(each[0].values()))
    rarest = covers[0][0]
    in_unions = sum(sum(found.values()) for found, each in covers if isinstance(each, Bool))
    if in_unions <= LOOK_UP_COST * sum(rarest.values()):
        return node
    failing = (Bool((Everything(),), must_not=tuple(way for way, _ in addends(each))) for _, each in covers)
    return Bool((either(rarest),), must_not=(*failing, *must_not))
