"""The fields and the query tree in tantivy's terms."""

from functools import cache, lru_cache

import tantivy
from tantivy import Occur, Query

from shared.index.documents import BAG_FIELDS, COUNTED_FIELDS, DATE, KEY_FIELDS, PHRASE_FIELDS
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
from shared.index.walking import Holding, addends, conditions, cover

SMALL_SET = 40  # a term set first builds an automaton, which costs more than looking this many up
LOOK_UP_COST = 6  # times that of reading an entry of a list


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
    if isinstance(node, Terms | Phrase | AnyOf) and len(node.terms) == 1:  # most nodes, and `match` is slow
        return _term(node.field, node.terms[0])
    match node:
        case Bool(must, should, must_not):
            clauses = [(Occur.Must, translate(each, holding)) for each in must]
            # One flat union: each level of nested ones would buffer every match again.
            for each, factor in addends(Bool(should=should)):
                query = translate(each, holding)
                clauses.append((Occur.Should, query if factor == 1 else Query.boost_query(query, factor)))
            return Query.boolean_query(
                clauses + [(Occur.MustNot, translate(each, holding)) for each in must_not]
            )
        case Phrase(field, terms):
            return Query.phrase_query(schema(), field, list(terms))
        case AnyOf(field, terms) if len(terms) > SMALL_SET:
            return Query.term_set_query(schema(), field, list(terms))
        case Terms(field, terms) | AnyOf(field, terms):
            return Query.boolean_query([(Occur.Should, _term(field, term)) for term in terms])
        case Boost(inner, factor):
            return Query.boost_query(translate(inner, holding), factor)
        case Best(nodes):
            return Query.disjunction_max_query([translate(each, holding) for each in nodes])
        case Constant(inner, score):
            return Query.const_score_query(translate(_led_by_rarest(inner, holding), holding), score)
        case Prefix(field, start):
            return Query.regex_query(schema(), field, f"{start}.*")
        case Near(field, term):
            return Query.fuzzy_term_query(schema(), field, term, distance=2)
        case Everything():
            return Query.all_query()


@lru_cache(maxsize=5000)
def _term(field: str, term: str) -> Query:
    return Query.term_query(schema(), field, term, "freq")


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
