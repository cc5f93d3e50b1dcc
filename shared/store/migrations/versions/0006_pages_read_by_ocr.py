"""Lets a page say that its text was read by OCR."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("pages", sa.Column("ocr", sa.Boolean(), nullable=False, server_default=sa.false()))
