"""What rendering did for an address, a site's rule on it, and the other sites that a page links to."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("addresses", sa.Column("rendering", sa.Text()))
    op.add_column("site_rules", sa.Column("render", sa.Boolean()))
    op.add_column("links", sa.Column("other_sites", sa.Text()))
