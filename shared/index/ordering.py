"""Puts the matches in order: those with every word, then the others."""

from dataclasses import dataclass

import sqlalchemy as sql

from shared.index import feedback, matching, scoring
from shared.index.keeper import Index
from shared.index.query import Query
from shared.index.tree import NOTHING, Bool, Node, each_of, scored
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

    first = each_of([query.full, *query.question_words])
    is_sentence = sum(len(stretch.telling) for stretch in query.loose) >= matching.SENTENCE_WORDS
    # A sentence seldom has full matches, and merely setting up its ranking takes milliseconds.
    full, scores = (0, {}) if is_sentence and not index.count(first) else find(first, query.full_ranking, end)
    ids = list(scores) if newest else _reranked(index, scores, is_sentence=False)
    # Filters don't decide whether partial matches count, or a facet's count would be a false promise.
    must_count = filters and full < ENOUGH
    unfiltered_full = index.count(first) if must_count else full
    if query.partial == NOTHING or unfiltered_full >= ENOUGH:
        return Ordered(ids, full, full, first)
    others = Bool(must=(query.partial,), must_not=(first,)) if full else query.partial
    partial, scores = find(others, query.partial_ranking, end - full)
    if end > full:
        ids += list(scores) if newest else _reranked(index, scores, is_sentence=is_sentence)
    return Ordered(ids, full + partial, full, query.partial)


def _reranked(index: Index, scores: dict[str, float], *, is_sentence: bool) -> list[str]:
    ids = list(scores)
    if len(ids) < 2:
        return ids
    head = {record_id: scores[record_id] for record_id in ids[:RERANKED]}
    if is_sentence:
        head = feedback.with_feedback(index, head)
    with index.database.read() as connection:
        rows = connection.execute(_RANKS, {"ids": list(head)})
        ranks = {row.id: row.rank for row in rows}

    def merit(record_id: str) -> tuple[float, float]:
        tier, text_score = scoring.split(head[record_id])
        return tier, text_score * (1 + RANK_WEIGHT * (ranks.get(record_id, 0) - 0.5))

    return sorted(head, key=merit, reverse=True) + ids[RERANKED:]
