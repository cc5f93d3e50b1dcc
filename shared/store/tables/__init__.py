"""The data model. A change here needs a migration; a test compares the two.

Times are seconds since 1970, UTC.
"""

from shared.store.tables.accounts import setup_links, users
from shared.store.tables.columns import metadata
from shared.store.tables.content import edits, erasures, memberships, pages, records, sketches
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
    "edits",
    "erasures",
    "hosts",
    "installation",
    "link_models",
    "links",
    "memberships",
    "metadata",
    "outbox",
    "pages",
    "queues",
    "records",
    "replay",
    "robots",
    "seeds",
    "setup_links",
    "sketches",
    "spiders",
    "synonyms",
    "topics",
    "users",
]
