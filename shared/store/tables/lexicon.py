"""The mined terms, and what curators say of them."""

from sqlalchemy import JSON, BigInteger, Column, Double, ForeignKey, Index, Integer, Table, Text

from shared.store.tables.columns import metadata, owner, required, serial_id

lexicon_builds = Table(
    "lexicon_builds",
    metadata,
    serial_id(),
    Column("topic_id", ForeignKey("topics.id", ondelete="CASCADE")),  # none: all records
    required("state", Text),  # running, live, replaced or failed
    required("step", Text, ""),
    required("percent", Integer, 0),
    required("error", Text, ""),
    required("record_count", Integer, 0),
    required("characters", BigInteger, 0),
    required("term_count", Integer, 0),
    required("changed_at", Double),
)

terms = Table(
    "terms",
    metadata,
    serial_id(),
    owner("build_id", "lexicon_builds.id"),
    required("key", Text),
    required("text", Text),
    required("sound", Text, index=True),
    required("rank", Integer),
    required("uses", Integer),
    required("record_count", Integer),
    required("site_count", Integer),
    required("collocations", JSON),  # [phrase, count] pairs
    required("related", JSON),  # keys
    Index(None, "key", "build_id", unique=True),
    Index(None, "build_id", "rank"),
)

term_sources = Table(
    "term_sources",  # the only quotations in the lexicon; they go with their record
    metadata,
    owner("term_id", "terms.id", primary_key=True),
    owner("record_id", "records.id", primary_key=True, index=True),
    required("version", Integer),  # of the record, when it was read
    required("place", Integer),  # the best source is 0
    required("uses", Integer),
    required("example", Text),
    required("definition", Text),
)

term_decisions = Table(
    "term_decisions",  # apart from any build, so that they outlast it
    metadata,
    Column("key", Text, primary_key=True),
    required("text", Text),
    required("sound", Text),
    required("status", Text),  # undecided (only annotated), approved or rejected
    required("definition", Text, ""),
    required("note", Text, ""),
    Column("added_at", Double),  # if no build had found it
    required("author", Text),
    required("decided_at", Double),
)
