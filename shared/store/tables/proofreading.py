"""The words that the proofreader is told to leave alone. Nothing else of a proofread text is ever stored."""

from sqlalchemy import Column, Double, ForeignKey, Table, Text

from shared.store.tables.columns import metadata, required, serial_id

allowed_words = Table(
    "allowed_words",
    metadata,
    serial_id(),
    Column("user_id", ForeignKey("users.id", ondelete="CASCADE"), index=True),  # none: for everyone
    required("word", Text),
    required("made_at", Double),
)
