"""What the review queues are made from. All but `revisions` can be derived anew from the records."""

from sqlalchemy import JSON, BigInteger, Column, Double, Index, Integer, LargeBinary, Table, Text

from shared.store.tables.columns import metadata, owner, required

revisions = Table(
    "revisions",  # what a page of a kept record said before it changed
    metadata,
    owner("page_id", "pages.id", primary_key=True),
    required("changed_at", Double),
    required("title", Text),
    Column("profile", JSON(none_as_null=True)),
    required("text", Text),
)

summaries = Table(
    "summaries",  # one narrow row a record, so that a list never joins or reads a page
    metadata,
    owner("record_id", "records.id", primary_key=True),
    required("status", Text),
    required("attention", Text),  # doubtful, changed, gone or empty
    required("chance", Double),  # that a curator would keep it
    required("certainty", Double),  # how far that chance is from even
    required("moment", Double),  # of the last decision, or of its arrival
    required("lesson", Integer),  # 2 if a curator judged it alone, 1 if among many, else 0
    required("faults", Text),  # reasons for doubt, with spaces between
    required("topics", Text),  # their ids, with spaces around each
    required("sites", Text),  # its hosts, each as " .host "
    required("gist", Text),  # folded: its title, main fields, addresses and opening
    Index(None, "status", "attention", "chance", "topics", "sites"),
    Index(None, "status", "certainty", "record_id"),
    Index(None, "attention", "certainty", "record_id"),
    Index(None, "status", "moment", "record_id"),
    Index(None, "moment", "record_id"),
    Index(None, "lesson", "status", "moment"),
)

features = Table(
    "features",  # what a classifier sees of a record: see shared.topic.classifier
    metadata,
    owner("record_id", "records.id", primary_key=True),
    required("hashes", LargeBinary),
)

classifiers = Table(
    "classifiers",
    metadata,
    owner("topic_id", "topics.id", primary_key=True),
    required("version", Integer),
    required("examples", Text),  # a digest of the decisions that it was trained on
    required("kept", Integer),
    required("refused", Integer),
    Column("agreement", Double),  # with those decisions, each left out in turn
    Column("weights", LargeBinary),  # none while the decisions teach nothing
)

likenesses = Table(
    "likenesses",  # records that share a key are compared: see shared.curation.likeness
    metadata,
    Column("key", BigInteger, primary_key=True),
    owner("record_id", "records.id", primary_key=True, index=True),
)

merge_proposals = Table(
    "merge_proposals",
    metadata,
    owner("first_id", "records.id", primary_key=True),  # the lesser id
    owner("second_id", "records.id", primary_key=True, index=True),
    required("strength", Integer),
)
