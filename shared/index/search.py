"""Answers a search: the index names the records, and SQL has the last word on each."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

import sqlalchemy as sql

from shared.index import query as queries
from shared.index.documents import searchable_text
from shared.index.keeper import Index
from shared.index.results import Hit, Results
from shared.index.snippets import marked, snippet
from shared.store import records, tables
from shared.text.contacts import mask_contacts

MAX_SIZE = 100
MAX_RESULTS = 1000  # paging ends here
# The spider's rank reorders this many of the best text matches. It is read from SQL, so that
# new PageRank values need no index writes.
RERANKED = 100
RANK_WEIGHT = 0.4


Order = Literal["best", "newest"]
Filters = Mapping[str, Sequence[str]]
NO_FILTERS: Filters = {}

__all__ = ["MAX_RESULTS", "MAX_SIZE", "Filters", "Hit", "Order", "Results", "matching_ids", "search"]


def matching_ids(
    index: Index,
    text: str,
    *,
    may_see_contacts: bool = False,
    filters: Filters = NO_FILTERS,
    expand: bool = True,
    only_ids: Collection[str] | None = None,
) -> list[str]:
    """Up to MAX_RESULTS searchable records with every word or its translation, newest first."""
    hits = search(index, text, size=MAX_SIZE, may_see_contacts=may_see_contacts, only_ids=only_ids).hits
    return [hit.record.id for hit in hits if hit.has_every_word]


def search(
    index: Index,
    text: str,
    *,
    offset: int = 0,
    size: int = 10,
    may_see_contacts: bool = False,
    order: Order = "best",
    filters: Filters = NO_FILTERS,
    expand: bool = True,
    with_facets: bool = False,
    only_ids: Collection[str] | None = None,
) -> Results:
    query = queries.parse(text, may_see_contacts=may_see_contacts)
    end = min(offset + min(size, MAX_SIZE), MAX_RESULTS)
    matches = index.search(query.tree, 0, max(end, RERANKED))
    with index.database.read() as connection:
        wanted = _reranked(connection, matches.scores)[offset:end]
        shown = [record for record in records.load(connection, wanted).values() if record.is_searchable]
    shown = [record for record in shown if only_ids is None or record.id in only_ids]
    hits = [_hit(record, query, matches.scores[record.id], may_see_contacts) for record in shown]
    return Results(matches.total - (len(wanted) - len(shown)), hits)


def _hit(record: records.Record, query: queries.Query, score: float, may_see_contacts: bool) -> Hit:
    def mask(text: str) -> str:
        return text if may_see_contacts else mask_contacts(text, record.contacts)

    text = searchable_text(record)
    text = text.removeprefix(f"{record.title}\n")
    return Hit(
        record,
        marked(mask(record.title), query.highlights),
        snippet(text, query.highlights, mask),
        score >= queries.EVERY_WORD,
    )


def _reranked(connection: sql.Connection, scores: dict[str, float]) -> list[str]:
    ids, table = list(scores), tables.records
    rows = connection.execute(sql.select(table.c.id, table.c.rank).where(table.c.id.in_(ids[:RERANKED])))
    ranks = {row.id: row.rank for row in rows}

    def merit(record_id: str) -> tuple[bool, float]:
        has_every_word = scores[record_id] >= queries.EVERY_WORD
        text_score = scores[record_id] - queries.EVERY_WORD * has_every_word
        return has_every_word, text_score * (1 + RANK_WEIGHT * (ranks.get(record_id, 0) - 0.5))

    return sorted(ids[:RERANKED], key=merit, reverse=True) + ids[RERANKED:]
