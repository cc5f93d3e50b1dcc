"""The index's bookkeeping."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from shared.store.tables.columns import metadata, owner, required, serial_id

installation = Table(
    "installation",  # one row
    metadata,
    Column("id", Text, primary_key=True),
    Column("engine", Text),  # embedded or server
    Column("generation", Text),
    Column("index_format", Integer),
    required("rebuilding", Boolean, False),
    # Counts, not a flag: an erasure during a rebuild needs another one.
    required("purges_asked", Integer, server_default="0"),
    required("purges_done", Integer, server_default="0"),
    required("rest_until", Double, server_default="0"),  # no purge starts unasked before this
    Column("erasure_key_check", Text),  # tells the key that the ledger was written under
    required("erased_at", Double, server_default="0"),  # when a person was last erased
)

outbox = Table(
    "outbox",
    metadata,
    serial_id(),
    required("record_id", Text),  # no foreign key: a deleted record must leave the index too
    required("queued_at", Double),
    required("retry_at", Double, 0.0),
    sqlite_autoincrement=True,  # a drained row's id must never come to mean another change
)

replay = Table(
    "replay",  # records that changed while a new index was being filled
    metadata,
    Column("record_id", Text, primary_key=True),
)


synonyms = Table(
    "synonyms",  # what admins added to the dictionary: a search for one also finds the other
    metadata,
    Column("term", Text, primary_key=True),
    Column("equivalent", Text, primary_key=True),
    required("term_key", Text, index=True),  # folded and stemmed, as a query looks it up
    required("equivalent_key", Text, index=True),
)

institution_names = Table(
    "institution_names",  # from an imported register
    metadata,
    Column("key", Text, primary_key=True),  # of a name, or a domain
    required("name", Text),
    required("country", Text),
)

institution_merges = Table(
    "institution_merges",  # what curators said is one institution
    metadata,
    Column("name", Text, primary_key=True),
    required("heir", Text),
)

phrases = Table(
    "phrases",  # for search by meaning. Only a phrase's hash is kept, never its words.
    metadata,
    serial_id(),
    required("key", Text),
    required("model", Text),
    required("vector", LargeBinary),
    UniqueConstraint("key", "model"),
    sqlite_autoincrement=True,  # a process reads the rows after the last that it has
)

phrase_uses = Table(
    "phrase_uses",  # a record's phrases; and, under the model's name, that this version of it is embedded
    metadata,
    owner("record_id", "records.id", primary_key=True),
    Column("key", Text, primary_key=True, index=True),
    required("version", Integer),
)
