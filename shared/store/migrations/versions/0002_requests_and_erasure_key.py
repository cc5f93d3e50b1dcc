"""A request's language, several applications for one address, and what is known of the last erasure."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("installation", sa.Column("erasure_key_check", sa.Text()))
    op.add_column("installation", sa.Column("erased_at", sa.Double(), nullable=False, server_default="0"))
    op.add_column("removal_requests", sa.Column("language", sa.Text()))
    op.add_column("removal_requests", sa.Column("erased_at", sa.Double()))

    connection = op.get_bind()
    counter = "FROM sqlite_sequence WHERE name = 'users'"
    last_id = connection.dialect.name == "sqlite" and connection.scalar(sa.text(f"SELECT seq {counter}"))
    with op.batch_alter_table("users", table_kwargs={"sqlite_autoincrement": True}) as users:
        users.drop_constraint("uq_users_email_is_approved", type_="unique")
    if last_id:  # the copied table would give a deleted account's id out again
        op.execute(f"DELETE {counter}")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('users', {int(last_id)})")
    is_approved = sa.text("is_approved")
    op.create_index(
        "ix_users_email",
        "users",
        ["email"],
        unique=True,
        sqlite_where=is_approved,
        postgresql_where=is_approved,
    )
