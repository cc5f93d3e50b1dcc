"""The query tree that each engine translates. Terms are already analysed."""

from dataclasses import dataclass
from typing import Union

Node = Union["Terms", "Phrase", "Bool", "Boost", "Constant"]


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
