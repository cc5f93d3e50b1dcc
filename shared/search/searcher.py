"""Answers a search: the index names the records, and SQL has the last word on each."""

from collections.abc import Collection
from typing import Literal

from shared.index import sampling
from shared.index.indexer import Index
from shared.index.tree import Constant, Node, any_of, each_of
from shared.search import cited_article, faceting, hits, ranker, spelling
from shared.search import query as queries
from shared.search.faceting import Filters
from shared.search.results import Hit, Results
from shared.search.stored import searchable
from shared.store.database import batches
from shared.text import dictionary, words

__all__ = [
    "MAX_RESULTS", "MAX_SIZE", "Filters", "Hit", "Order", "Results", "matching_ids", "search", "warm_up",
]  # fmt: skip

Order = Literal["best", "newest"]

MAX_SIZE = 100
MAX_RESULTS = 1000  # paging ends here
NO_FILTERS: Filters = {}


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
    """With no words, `filters` or `only_ids` list their records, newest first."""
    index = index.pinned()
    query = queries.parse(index, text, may_see_contacts=may_see_contacts, expand=expand)
    chosen, restriction = faceting.chosen_values(filters), _restriction(only_ids)
    narrowing = faceting.narrowing(chosen) + restriction
    if query.is_empty and not narrowing:
        return Results(0, [])
    offset = max(0, offset)
    end = min(offset + max(0, min(size, MAX_SIZE)), MAX_RESULTS)
    found = ranker.ordered(index, query, narrowing, end, newest=order == "newest" or not query.analyses)
    ids, total, full = found.ids, found.total, set(found.ids[: found.full])
    if cited := cited_article.named_by(index, text, narrowing) if order == "best" else None:
        ids = list(dict.fromkeys([cited.copy.record.id, *ids]))
        total += not cited_article.is_within(index, cited, [found.scope])
    wanted = ids[offset:end]
    shown = [
        hits.hit(record, query, has_every_word=record.id in full, may_see_contacts=may_see_contacts)
        for record in searchable(index.database, wanted)
    ]
    if cited and shown and shown[0].record.id == cited.copy.record.id:
        shown[0] = cited_article.shown_in(shown[0], cited, may_see_contacts)
    may_be_slip, scope = not offset and not cited and only_ids is None, [found.scope, *restriction]
    return Results(
        total=total - (len(wanted) - len(shown)),
        hits=shown,
        also_searched=query.also_searched,
        did_you_mean=spelling.did_you_mean(index, text, query, shown) if may_be_slip else None,
        facets=faceting.count_facets(index, scope, chosen, found.total) if with_facets else {},
        facets_are_estimates=with_facets and sampling.sample_for(found.total) is not None,
        highlights=query.highlights,
    )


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
    index = index.pinned()
    query = queries.parse(index, text, may_see_contacts=may_see_contacts, expand=expand)
    narrowing = faceting.narrowing(faceting.chosen_values(filters))
    if query.is_empty and not narrowing:
        return []
    tree = Constant(each_of([query.full, *narrowing, *_restriction(only_ids)]), 0)
    found = index.search(tree, MAX_RESULTS, newest=True).scores
    return [record.id for batch in batches(found, MAX_SIZE) for record in searchable(index.database, batch)]


def warm_up(index: Index) -> None:
    """Load the dictionaries now, so that the first search doesn't wait for them."""
    words.chinese_words("伯乐")
    dictionary.load(index.database.settings.home)


def _restriction(only_ids: Collection[str] | None) -> list[Node]:
    return [] if only_ids is None else [any_of("id", only_ids)]
