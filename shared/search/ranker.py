"""Puts the matches in order: those with every word, then the others."""

from dataclasses import dataclass
from itertools import islice

import sqlalchemy as sql

from shared.index.indexer import Index
from shared.index.tree import NOTHING, Bool, Node, any_of, each_of, scored
from shared.search import feedback, rare_first, scoring
from shared.search.query import Query
from shared.search.query_analysis import SENTENCE_WORDS
from shared.store.tables import records

# With this many records that have every word, the others would only be in the way.
ENOUGH = 100
# The spider's rank reorders this many of the best text matches. It is read from SQL, so that
# new PageRank values need no index writes.
RERANKED = 100
RANK_WEIGHT = 0.4
_RANKS = sql.select(records.c.id, records.c.rank).where(
    records.c.id.in_(sql.bindparam("ids", expanding=True))
)


@dataclass(frozen=True, slots=True)
class Ordered:
    ids: list[str]  # from the first on
    total: int
    full: int  # how many of the total have every word
    scope: Node  # all the matches, before any filter


def ordered(index: Index, query: Query, filters: list[Node], end: int, *, newest: bool) -> Ordered:
    """At least the first `end` matches. Their order doesn't depend on `end`, so that pages fit together."""

    def find(wanted: Node, ranking: tuple[Node, ...], limit: int) -> tuple[int, dict[str, float]]:
        tree = scored(each_of([wanted, *filters]), () if newest else ranking)
        found = index.search(tree, max(limit, 1 if newest else RERANKED), newest=newest)
        return found.total, found.scores

    is_sentence = query.loose_words >= SENTENCE_WORDS
    plan = rare_first.plan(index, query) if is_sentence else rare_first.Plan(query)
    query = plan.query
    first = each_of([query.full, *query.question_words])
    full, scores = find(first, query.full_ranking, end)
    ids = list(scores) if newest else _reranked(index, scores)
    # Filters don't decide whether partial matches count, or a facet's count would be a false promise.
    if query.partial == NOTHING or full >= ENOUGH or (filters and index.count(first) >= ENOUGH):
        return Ordered(ids, full, full, first)
    if end <= full:
        return Ordered(ids, index.count(each_of([query.partial, *filters])), full, query.partial)
    others = Bool(must=(query.partial,), must_not=(any_of("id", ids),)) if full else query.partial
    partial, scores = find(others, query.partial_ranking, end - full)
    if is_sentence and not newest:
        scores |= feedback.with_feedback(index, _rescored(index, _head(scores), plan.rest))
    ids += list(scores) if newest else _reranked(index, scores)
    return Ordered(ids, full + partial, full, query.partial)


def _head(scores: dict[str, float]) -> dict[str, float]:
    return dict(islice(scores.items(), RERANKED))


def _rescored(index: Index, scores: dict[str, float], ranking: tuple[Node, ...]) -> dict[str, float]:
    """With the scores of `ranking` added, best first."""
    if not ranking or not scores:
        return scores
    more = index.search(scored(any_of("id", scores), ranking), len(scores)).scores
    sums = {record_id: score + more.get(record_id, 0) for record_id, score in scores.items()}
    return dict(sorted(sums.items(), key=lambda each: -each[1]))


def _reranked(index: Index, scores: dict[str, float]) -> list[str]:
    ids, head = list(scores), _head(scores)
    if len(ids) < 2:
        return ids
    with index.database.read() as connection:
        rows = connection.execute(_RANKS, {"ids": list(head)}).all()
    ranks = {row[0]: row[1] for row in rows}

    def merit(record_id: str) -> tuple[float, float]:
        tier, text_score = scoring.split(head[record_id])
        return tier, text_score * (1 + RANK_WEIGHT * (ranks.get(record_id, 0) - 0.5))

    return sorted(head, key=merit, reverse=True) + ids[RERANKED:]
