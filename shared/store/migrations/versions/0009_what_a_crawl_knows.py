"""Keeps what a crawl knows of a person's page, and tells a new reading of one from a change to it."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("pages", sa.Column("checksum", sa.Text()))
    op.add_column("addresses", sa.Column("link_mark", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("addresses", sa.Column("part_of", sa.BigInteger()))
