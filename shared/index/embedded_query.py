"""The fields and the query tree in tantivy's terms."""

from collections.abc import Iterator
from functools import cache

import tantivy
from tantivy import Occur, Query

from shared.index.documents import BAG_FIELDS, DATE, KEY_FIELDS, PHRASE_FIELDS
from shared.index.facets import FACETS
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
)

SMALL_SET = 40  # a term set first builds an automaton, which costs more than looking this many up


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in PHRASE_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in BAG_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in KEY_FIELDS + FACETS:
        builder.add_text_field(name, fast=name in FACETS, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field(DATE, fast=True)
    return builder.build()


def translate(node: Node) -> Query:
    match node:
        case Terms(field, (term,)) | Phrase(field, (term,)) | AnyOf(field, (term,)):
            return Query.term_query(schema(), field, term, "freq")
        case AnyOf(field, terms) if len(terms) > SMALL_SET:
            return Query.term_set_query(schema(), field, list(terms))
        case Terms() | AnyOf() | Bool((), _, ()):
            return Query.boolean_query([(Occur.Should, each) for each in _addends(node, 1)])
        case Prefix(field, start):
            return Query.regex_query(schema(), field, f"{start}.*")
        case Near(field, term):
            return Query.fuzzy_term_query(schema(), field, term, distance=2)
        case Everything():
            return Query.all_query()
        case Best(nodes):
            return Query.disjunction_max_query([translate(each) for each in nodes])
        case Phrase(field, terms):
            return Query.phrase_query(schema(), field, list(terms))
        case Bool(must, should, must_not):
            return Query.boolean_query(
                [(Occur.Must, translate(each)) for each in must]
                + [(Occur.Should, each) for each in _addends(Bool(should=should), 1)]
                + [(Occur.MustNot, translate(each)) for each in must_not]
            )
        case Boost(inner, factor):
            return Query.boost_query(translate(inner), factor)
        case Constant(inner, score):
            return Query.const_score_query(translate(inner), score)


def _addends(node: Node, factor: float) -> Iterator[Query]:
    """The node as one flat union: each level of nested ones would buffer every match again."""
    match node:
        case Bool((), should, ()):
            for each in should:
                yield from _addends(each, factor)
            return
        case Boost(inner, more):
            yield from _addends(inner, factor * more)
            return
        case Terms(field, terms) | AnyOf(field, terms) if isinstance(node, Terms) or len(terms) <= SMALL_SET:
            queries = [Query.term_query(schema(), field, term, "freq") for term in terms]
        case _:
            queries = [translate(node)]
    yield from queries if factor == 1 else (Query.boost_query(each, factor) for each in queries)
