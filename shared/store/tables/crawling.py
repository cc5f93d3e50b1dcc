"""Topics and the frontier."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    desc,
)

from shared.store.tables.columns import metadata, owner, required, serial_id

topics = Table(
    "topics",
    metadata,
    serial_id(),
    required("name", Text, unique=True),
    Column("preset", Text),
    required("keywords", JSON),
    required("threshold", Double),
    required("mode", Text),
    required("include", JSON),
    required("exclude", JSON),
    Column("selector", Text),
    Column("budget", Integer),
    Column("delay", Double),
    required("recrawl_days", Double),
    required("hold", Boolean),
    required("active", Boolean),
    required("fetched", BigInteger, 0),  # first visits, which the budget counts
    required("version", Integer, 1),
    sqlite_autoincrement=True,  # a running spider must never take a new topic for a deleted one
)

seeds = Table(
    "seeds",
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    Column("url", Text, primary_key=True),
    required("source", Text),  # admin, which opens a private address, or metasearch, which doesn't
    Column("landing", Text),  # where its own redirects led
)

link_models = Table(
    "link_models",
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    required("state", JSON),
)

addresses = Table(
    "addresses",  # the frontier
    metadata,
    serial_id(),
    owner("topic_id", "topics.id"),
    required("url", Text),
    required("host", Text),
    required("role", Text),  # seed, page, list or sitemap
    required("state", Text),  # waiting, set_aside, in_progress, done or failed
    required("reason", Text),
    required("detail", Text, ""),
    required("priority", Double),
    required("features", Text, ""),  # what link prediction saw
    Column("parent_id", BigInteger),
    required("link_mark", Integer, 0),  # the `name_mark` of the link that led here
    Column("part_of", BigInteger),  # the address of the person whose sub-page it is
    required("steps", Integer, 0),  # off-topic pages in a row that led here
    required("hops", Integer, 0),  # redirects in a row that led here
    required("stale", Boolean, False),  # only pages that brought nothing new link here
    required("attempts", Integer, 0),
    Column("due_at", Double),  # of the next try, or of the next visit once it is done
    Column("visited_at", Double),
    Column("rendering", Text),  # rendered or cut_short if a browser added to it; needed if there was none
    UniqueConstraint("url", "topic_id"),
    Index("ix_addresses_best_first", "topic_id", "state", "host", desc("priority"), "id"),
    Index(None, "topic_id", "state", "due_at"),
    sqlite_autoincrement=True,
)

links = Table(
    "links",
    metadata,
    owner("source_id", "addresses.id", primary_key=True),
    required("targets", LargeBinary),  # ids of addresses, as little-endian 64-bit numbers
    Column("other_sites", Text),  # marks of those that a vertical crawl kept off, should one become a seed
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    required("next_at", Double, 0.0),  # it may not be asked sooner
    Column("delay", Double),  # between requests, as last applied
    Column("claimed_by", Text, index=True),  # the one spider that is asking it now
    Column("claimed_address_id", BigInteger),
    Column("claimed_at", Double),
    required("failures", Integer, 0),  # in a row
    Column("reason", Text),  # of the last failure
    Column("detail", Text),
    Column("suspended_until", Double),
)

queues = Table(
    "queues",  # the head of each host's waiting addresses, so that claiming never scans the frontier
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    owner("host", "hosts.host", primary_key=True),
    required("priority", Double),
    required("due_at", Double),
    Index(None, "topic_id", "priority"),
)

robots = Table(
    "robots",
    metadata,
    Column("origin", Text, primary_key=True),
    required("rules", Text),
    required("fetched_at", Double),
)

spiders = Table(
    "spiders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("address", Text),
    required("beat_at", Double),
)
