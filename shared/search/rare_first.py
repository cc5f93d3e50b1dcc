"""Keeps a sentence cheap on a large index, where its common words are in most records.

Its rare words choose the partial matches and the best hundred. The common ones then only reorder those.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from shared.index.indexer import Index
from shared.index.traversal import Holding, addends, cover, leaves
from shared.index.tree import Bool, Boost, Node, either
from shared.search.query import Query

# The rare words' lists of records may together be this share of the index, or else this long.
SHARE, LEAST_BUDGET = 0.5, 20_000
_LONG_LISTS = ("body", "pairs")  # fields


@dataclass(frozen=True, slots=True)
class Plan:
    query: Query
    rest: tuple[Node, ...] = ()  # of the partial matches' ranking


def plan(index: Index, query: Query) -> Plan:
    budget, holding = _measured(
        index, [query.full, query.partial, *(query.full_ranking or query.partial_ranking)]
    )

    budget /= 1 + query.is_pasted  # its subjects, which are outside the budget, do half the work

    def cost(node: Node) -> int:
        return sum(holding(leaf.field, term) for leaf in leaves(node) for term in leaf.terms)

    def split(ranking: tuple[Node, ...]) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        *tiers, text_score = ranking
        parts = (Boost(node, factor) for node, factor in addends(text_score))
        rare, common = _cheapest(parts, cost, budget)
        return (*tiers, *rare), common

    full_ranking = split(query.full_ranking)[0] if query.full_ranking else ()
    if not query.partial_ranking:
        return Plan(replace(query, full_ranking=full_ranking))
    partial_ranking, rest = split(query.partial_ranking)
    partial = query.partial
    # Within a site or a phrase, the rare words may be in no record at all.
    if isinstance(partial, Bool) and len(partial.must) == 1:
        ways = (node for node, _ in addends(partial.must[0]))
        rare, common = _cheapest(ways, lambda way: sum((cover(way, holding) or {}).values()), budget)
        if common and (of_full := cover(query.full, holding)) is not None:
            partial = replace(partial, must=(either([*rare, *of_full]),))
    return Plan(
        replace(query, full_ranking=full_ranking, partial=partial, partial_ranking=partial_ranking), rest
    )


def _cheapest(
    nodes: Iterable[Node], cost: Callable[[Node], int], budget: float
) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """The cheapest, until they have used the budget up; and the others."""
    costs = sorted(((cost(node), node) for node in nodes), key=lambda each: each[0])
    kept = 1 + sum(spent < budget for spent in accumulate(each for each, _ in costs))
    in_order = tuple(node for _, node in costs)
    return in_order[:kept], in_order[kept:]


def _measured(index: Index, nodes: list[Node]) -> tuple[float, Holding]:
    """The budget, and the lengths of the lists that these nodes read."""
    terms: defaultdict[str, set[str]] = defaultdict(set)
    for leaf in (leaf for node in nodes for leaf in leaves(node)):
        terms[leaf.field].update(leaf.terms)
    found = {field: index.frequencies(field, list(terms[field])) for field in _LONG_LISTS if terms[field]}
    budget = max([LEAST_BUDGET, *(SHARE * each.records for each in found.values())])
    return budget, lambda field, term: found[field].holding[term] if field in found else 0
