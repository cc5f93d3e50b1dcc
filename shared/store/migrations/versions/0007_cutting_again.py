"""Marks every record as due for the new way of cutting private facts. See shared.curation.recutting."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("records", sa.Column("cut", sa.Text(), nullable=False, server_default="done"))
    op.execute("UPDATE records SET cut = 'due'")
    op.create_index("ix_records_cut", "records", ["cut"])
