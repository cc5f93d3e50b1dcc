"""What searchers find."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
)

from shared.store.tables.columns import metadata, owner, required, serial_id

records = Table(
    "records",
    metadata,
    Column("id", Text, primary_key=True),  # random, so that it survives export and import
    required("status", Text, "new"),  # new, kept, hidden, deleted (in the bin) or merged (a stub)
    required("held", Boolean, False),  # its topic keeps it out of search while it is new
    required("origin", Text),  # crawl, import or hand
    required("rank", Double, 0.5),
    required("version", Integer, 1),
    required("created_at", Double),
    required("updated_at", Double),
    required("is_summarised", Boolean, False),  # its row in `summaries` is up to date
    required("cut", Text, server_default="done", index=True),  # see shared.curation.recutting
    Index(None, "is_summarised", "updated_at"),
    Index(None, "created_at"),
    Index(None, "status", "created_at"),
)

pages = Table(
    "pages",
    metadata,
    serial_id(),
    owner("record_id", "records.id", index=True),
    required("url", Text, unique=True),
    required("is_copy", Boolean, False),  # it joined its record for having the same text
    required("is_imported", Boolean, False),  # a file said this of the address, which has not been crawled
    Column("part_id", Text),  # the record that it was merged in with
    required("first_seen", Double),
    required("last_seen", Double),
    Column("gone_at", Double),
    Column("moved_to", Text, index=True),  # where its address redirects for good
    Column("canonical", Text, index=True),
    Column("checksum", Text),  # of all that a profile showed; null if it is to be read afresh
    Column("etag", Text),
    Column("last_modified", Text),
    Column("file_type", Text),
    required("ocr", Boolean, False),
    Column("language", Text),
    Column("date", Text),
    required("is_profile", Boolean, False),
    required("confidence", Double, 0.0),
    required("title", Text),
    required("headings", JSON),
    Column("profile", JSON(none_as_null=True)),
    required("evidence", JSON),
    Column("job_changes", JSON(none_as_null=True)),  # see shared.store.job_changes
    required("text", Text),
)

sketches = Table(
    "sketches",  # finds a page's near copies: see shared.text.copies
    metadata,
    Column("key", BigInteger, primary_key=True),
    owner("page_id", "pages.id", primary_key=True, index=True),
)

edits = Table(
    "edits",  # added to, and only `over` is ever changed; the last effective one lies over its source
    metadata,
    serial_id(),
    owner("record_id", "records.id", index=True),
    required("field", Text),  # title, text, profile.NAME, status, pages or distinct.ID
    Column("value", JSON(none_as_null=True)),
    required("author", Text),
    required("made_at", Double),
    required("action", Text, "edit"),
    required("change", Text, "", index=True),  # shared by the edits that were made at one stroke
    Column("over", Text),  # the status that it replaced, or a digest of what the pages said
    Column("undoes", Text),  # a change
    Column("seen", JSON(none_as_null=True)),  # marks of the entries that the source's list had
)

aliases = Table(
    "aliases",  # digests of a name with an e-mail or an organisation, by which a row finds its record
    metadata,
    Column("alias", Text, primary_key=True),
    owner("record_id", "records.id", primary_key=True, index=True),
)

memberships = Table(
    "memberships",
    metadata,
    owner("record_id", "records.id", primary_key=True),
    owner("topic_id", "topics.id", primary_key=True, index=True),
    required("relevance", Double),
    required("pagerank", Double, 0.5),  # as a share of the topic's pages that rank lower
)

erasures = Table(
    "erasures",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    required("erased_at", Double),
    required("is_purged", Boolean, False, index=True),  # the database's files have been rewritten since
)
