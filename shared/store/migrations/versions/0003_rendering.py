"""What rendering did for an address, and a site's rule on it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("addresses", sa.Column("rendering", sa.Text()))
    op.add_column("site_rules", sa.Column("render", sa.Boolean()))
