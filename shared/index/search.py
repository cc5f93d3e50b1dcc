"""Answers a search: the index names the records, and SQL has the last word on each."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.index import query as queries
from shared.index.documents import searchable_text
from shared.index.keeper import Index
from shared.index.snippets import Marked, marked, snippet
from shared.store import records, tables
from shared.text.contacts import mask_contacts

MAX_SIZE = 100
MAX_RESULTS = 1000  # paging ends here
# The spider's rank reorders this many of the best text matches. It is read from SQL, so that
# new PageRank values need no index writes.
RERANKED = 100
RANK_WEIGHT = 0.4


@dataclass(frozen=True, slots=True)
class Hit:
    record: records.Record
    title: Marked
    snippet: Marked
    has_every_word: bool


@dataclass(frozen=True, slots=True)
class Results:
    total: int
    hits: list[Hit]

    def as_json(self) -> dict[str, Any]:
        hits = [
            {
                "id": hit.record.id,
                "url": hit.record.url,
                "title": hit.title.text,
                "snippet": hit.snippet.text,
                "highlights": hit.snippet.marks,
            }
            for hit in self.hits
        ]
        return {"total": self.total, "hits": hits}


def search(
    index: Index, text: str, *, offset: int = 0, size: int = 10, may_see_contacts: bool = False
) -> Results:
    query = queries.parse(text, may_see_contacts=may_see_contacts)
    end = min(offset + min(size, MAX_SIZE), MAX_RESULTS)
    matches = index.search(query.tree, 0, max(end, RERANKED))
    with index.database.read() as connection:
        wanted = _reranked(connection, matches.scores)[offset:end]
        shown = [record for record in records.load(connection, wanted).values() if record.is_searchable]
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
