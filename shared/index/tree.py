"""The query tree that each engine translates. Terms are already analysed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Union

Node = Union["Terms", "Phrase", "AnyOf", "Prefix", "Near", "Everything", "Bool", "Best", "Boost", "Constant"]

MAX_SET = 60_000  # a cluster takes 65,536


@dataclass(frozen=True, slots=True)
class Terms:
    """Any of the terms; their BM25 scores add up. With no terms it matches nothing."""

    field: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """One or more terms, next to each other and in order."""

    field: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Any of up to MAX_SET terms. It is a single clause, and is for filtering: its score means nothing."""

    field: str
    terms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Prefix:
    """Any term that starts with these letters or digits. For filtering."""

    field: str
    start: str


@dataclass(frozen=True, slots=True)
class Near:
    """Any term within two slips of the fingers. For filtering."""

    field: str
    term: str


@dataclass(frozen=True, slots=True)
class Everything:
    pass


@dataclass(frozen=True, slots=True)
class Best:
    """Any of the nodes; the highest score counts."""

    nodes: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Bool:
    """With no `must`, one `should` has to match; with neither, nothing does."""

    must: tuple[Node, ...] = ()
    should: tuple[Node, ...] = ()
    must_not: tuple[Node, ...] = ()


@dataclass(frozen=True, slots=True)
class Boost:
    node: Node
    factor: float


@dataclass(frozen=True, slots=True)
class Constant:
    """Matches as its node does, with a fixed score. A score of 0 makes a filter."""

    node: Node
    score: float


NOTHING = Bool()


def _each_once(nodes: Iterable[Node]) -> tuple[Node, ...]:
    """Comparing whole subtrees would cost more than the few that repeat."""
    return tuple({id(node) if isinstance(node, Bool) else node: node for node in nodes}.values())


def either(nodes: Iterable[Node]) -> Node:
    some = _each_once(node for node in nodes if node is not NOTHING)
    return Bool(should=some) if some[1:] else some[0] if some else NOTHING


def each_of(nodes: Iterable[Node]) -> Node:
    some = _each_once(nodes)
    return Bool(must=some) if some[1:] else some[0] if some else NOTHING


def any_of(field: str, terms: Iterable[str]) -> Node:
    """Like AnyOf, for any number of terms."""
    some = tuple(dict.fromkeys(terms))
    return either(AnyOf(field, some[at : at + MAX_SET]) for at in range(0, len(some), MAX_SET))


def scored(matching: Node, ranking: Iterable[Node]) -> Node:
    """What `matching` matches, scored by `ranking` alone."""
    return Bool(must=(Constant(matching, 0),), should=tuple(ranking))


def clauses(node: Node) -> int:
    """At least as many as a cluster counts against its limit."""
    match node:
        case Terms(_, terms):
            return max(1, len(terms))
        case Bool(must, should, must_not):
            return max(1, sum(map(clauses, must + should + must_not)))
        case Best(nodes):
            return max(1, sum(map(clauses, nodes)))
        case Boost(inner, _) | Constant(inner, _):
            return clauses(inner)
        case _:
            return 1
