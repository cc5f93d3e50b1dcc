"""The data model. A change here needs a migration; a test compares the two.

Times are seconds since 1970, UTC.
"""

from shared.store.tables import curation, indexing, lexicon, proofreading, sources
from shared.store.tables.accounts import (
    api_tokens,
    audit,
    known_matches,
    removal_requests,
    reset_links,
    saved_searches,
    setup_links,
    shortlist_entries,
    shortlists,
    users,
)
from shared.store.tables.columns import metadata
from shared.store.tables.content import aliases, edits, erasures, memberships, pages, records, sketches
from shared.store.tables.crawling import (
    addresses,
    hosts,
    link_models,
    links,
    queues,
    robots,
    seeds,
    spiders,
    topics,
)
from shared.store.tables.indexing import installation, outbox, replay, synonyms

__all__ = [
    "addresses",
    "aliases",
    "api_tokens",
    "audit",
    "curation",
    "edits",
    "erasures",
    "hosts",
    "indexing",
    "installation",
    "known_matches",
    "lexicon",
    "link_models",
    "links",
    "memberships",
    "metadata",
    "outbox",
    "pages",
    "proofreading",
    "queues",
    "records",
    "removal_requests",
    "replay",
    "reset_links",
    "robots",
    "saved_searches",
    "seeds",
    "setup_links",
    "shortlist_entries",
    "shortlists",
    "sketches",
    "sources",
    "spiders",
    "synonyms",
    "topics",
    "users",
]
