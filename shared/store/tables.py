"""The data model. A change here needs a migration; a test compares the two.

Times are seconds since 1970, UTC.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    desc,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

_Id = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER counts up by itself in SQLite


def _id() -> Column[Any]:
    return Column("id", _Id, primary_key=True)


def _required(name: str, kind: Any, default: Any = None, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default, **options)


def _owner(name: str, target: str, **options: Any) -> Column[Any]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


# --- What searchers find

records = Table(
    "records",
    metadata,
    Column("id", Text, primary_key=True),  # random, so that it survives export and import
    _required("status", Text, "new"),  # new, kept or hidden
    _required("held", Boolean, False),  # its topic keeps it out of search while it is new
    _required("origin", Text),  # crawl, import or hand
    _required("rank", Double, 0.5),
    _required("version", Integer, 1),
    _required("created_at", Double),
    _required("updated_at", Double),
    Index(None, "created_at"),
    Index(None, "status", "created_at"),
)

pages = Table(
    "pages",
    metadata,
    _id(),
    _owner("record_id", "records.id", index=True),
    _required("url", Text, unique=True),
    _required("is_copy", Boolean, False),  # it joined its record for having the same text
    _required("first_seen", Double),
    _required("last_seen", Double),
    Column("gone_at", Double),
    Column("canonical", Text, index=True),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("file_type", Text),
    Column("language", Text),
    Column("date", Text),
    _required("is_profile", Boolean, False),
    _required("confidence", Double, 0.0),
    _required("title", Text),
    _required("headings", JSON),
    Column("profile", JSON(none_as_null=True)),
    _required("evidence", JSON),
    _required("text", Text),
)

sketches = Table(
    "sketches",  # finds a page's near copies: see shared.text.copies
    metadata,
    Column("key", BigInteger, primary_key=True),
    _owner("page_id", "pages.id", primary_key=True, index=True),
)

edits = Table(
    "edits",  # only ever added to; the last one of a field lies over the pages' value
    metadata,
    _id(),
    _owner("record_id", "records.id", index=True),
    _required("field", Text),  # title, text, status, or profile.NAME
    Column("value", JSON(none_as_null=True)),
    _required("author", Text),
    _required("made_at", Double),
)

memberships = Table(
    "memberships",
    metadata,
    _owner("record_id", "records.id", primary_key=True),
    _owner("topic_id", "topics.id", primary_key=True, index=True),
    _required("relevance", Double),
    _required("pagerank", Double, 0.5),  # as a share of the topic's pages that rank lower
)

erasures = Table(
    "erasures",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    _required("erased_at", Double),
)

# --- The index's bookkeeping

installation = Table(
    "installation",  # one row
    metadata,
    Column("id", Text, primary_key=True),
    Column("engine", Text),  # embedded or server
    Column("generation", Text),
    Column("index_format", Integer),
    _required("rebuilding", Boolean, False),
)

outbox = Table(
    "outbox",
    metadata,
    _id(),
    _required("record_id", Text),  # no foreign key: a deleted record must leave the index too
    _required("queued_at", Double),
    _required("retry_at", Double, 0.0),
    sqlite_autoincrement=True,  # a drained row's id must never come to mean another change
)

replay = Table(
    "replay",  # records that changed while a new index was being filled
    metadata,
    Column("record_id", Text, primary_key=True),
)

# --- The crawl

topics = Table(
    "topics",
    metadata,
    _id(),
    _required("name", Text, unique=True),
    Column("preset", Text),
    _required("keywords", JSON),
    _required("threshold", Double),
    _required("mode", Text),
    _required("include", JSON),
    _required("exclude", JSON),
    Column("selector", Text),
    Column("budget", Integer),
    Column("delay", Double),
    _required("recrawl_days", Double),
    _required("hold", Boolean),
    _required("active", Boolean),
    _required("fetched", BigInteger, 0),  # first visits, which the budget counts
    _required("version", Integer, 1),
    sqlite_autoincrement=True,  # a running spider must never take a new topic for a deleted one
)

seeds = Table(
    "seeds",
    metadata,
    _owner("topic_id", "topics.id", primary_key=True),
    Column("url", Text, primary_key=True),
    _required("source", Text),  # admin, which opens a private address, or metasearch, which doesn't
    Column("landing", Text),  # where its own redirects led
)

link_models = Table(
    "link_models",
    metadata,
    _owner("topic_id", "topics.id", primary_key=True),
    _required("state", JSON),
)

addresses = Table(
    "addresses",  # the frontier
    metadata,
    _id(),
    _owner("topic_id", "topics.id"),
    _required("url", Text),
    _required("host", Text),
    _required("role", Text),  # seed, page, list or sitemap
    _required("state", Text),  # waiting, set_aside, in_progress, done or failed
    _required("reason", Text),
    _required("detail", Text, ""),
    _required("priority", Double),
    _required("features", Text, ""),  # what link prediction saw
    Column("parent_id", BigInteger),
    _required("steps", Integer, 0),  # off-topic pages in a row that led here
    _required("hops", Integer, 0),  # redirects in a row that led here
    _required("stale", Boolean, False),  # only pages that brought nothing new link here
    _required("attempts", Integer, 0),
    Column("due_at", Double),  # of the next try, or of the next visit once it is done
    Column("visited_at", Double),
    UniqueConstraint("url", "topic_id"),
    Index("ix_addresses_best_first", "topic_id", "state", "host", desc("priority"), "id"),
    Index(None, "topic_id", "state", "due_at"),
    sqlite_autoincrement=True,
)

links = Table(
    "links",
    metadata,
    _owner("source_id", "addresses.id", primary_key=True),
    _required("targets", LargeBinary),  # ids of addresses, as little-endian 64-bit numbers
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Text, primary_key=True),
    _required("next_at", Double, 0.0),  # it may not be asked sooner
    Column("claimed_by", Text, index=True),  # the one spider that is asking it now
    Column("claimed_address_id", BigInteger),
    Column("claimed_at", Double),
    _required("failures", Integer, 0),  # in a row
    Column("reason", Text),  # of the last failure
    Column("detail", Text),
    Column("suspended_until", Double),
)

queues = Table(
    "queues",  # the head of each host's waiting addresses, so that claiming never scans the frontier
    metadata,
    _owner("topic_id", "topics.id", primary_key=True),
    _owner("host", "hosts.host", primary_key=True),
    _required("priority", Double),
    _required("due_at", Double),
)

robots = Table(
    "robots",
    metadata,
    Column("origin", Text, primary_key=True),
    _required("rules", Text),
    _required("fetched_at", Double),
)

spiders = Table(
    "spiders",
    metadata,
    Column("id", Text, primary_key=True),
    _required("beat_at", Double),
)

# --- Accounts

users = Table(
    "users",
    metadata,
    _id(),
    _required("email", Text, unique=True),
    _required("password_hash", Text),
    _required("role", Text),  # admin, curator or member
    _required("session_key", Text, unique=True),  # changing it signs the account out everywhere
    _required("created_at", Double),
)

setup_links = Table(
    "setup_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    _required("expires_at", Double),
)
