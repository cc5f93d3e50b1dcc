"""The posts that a page used to name, and mail about them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("pages", sa.Column("job_changes", sa.JSON(none_as_null=True)))
    op.add_column("shortlists", sa.Column("mails_moves_since", sa.Double()))
