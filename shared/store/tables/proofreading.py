"""The proofreader's models, and the words that it leaves alone. No more of a proofread text is stored."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, LargeBinary, Table, Text

from shared.store.tables.columns import metadata, owner, required, serial_id

model_parts = Table(
    "model_parts",
    metadata,
    owner("build_id", "lexicon_builds.id", primary_key=True),
    Column("start", BigInteger, primary_key=True),  # in the model's bytes
    required("data", LargeBinary),
)

allowed_words = Table(
    "allowed_words",
    metadata,
    serial_id(),
    Column("user_id", ForeignKey("users.id", ondelete="CASCADE"), index=True),  # none: for everyone
    required("word", Text),
    required("made_at", Double),
)
