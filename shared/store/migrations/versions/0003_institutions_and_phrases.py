"""Other names of institutions, and the vectors of search by meaning."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "institution_names",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_institution_names"),
    )
    op.create_table(
        "institution_merges",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("heir", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_institution_merges"),
    )
    op.create_table(
        "phrases",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_phrases"),
        sa.UniqueConstraint("key", "model", name="uq_phrases_key_model"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "phrase_uses",
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("record_id", "key", name="pk_phrase_uses"),
        sa.ForeignKeyConstraint(
            ["record_id"], ["records.id"], name="fk_phrase_uses_record_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_phrase_uses_key", "phrase_uses", ["key"])
