"""Tells imported values from crawled and typed ones, and gives pages their part and their new address."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

from shared.store.erasures import bare

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("pages", sa.Column("is_imported", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("pages", sa.Column("part_id", sa.Text()))
    op.add_column("pages", sa.Column("moved_to", sa.Text()))
    op.create_index("ix_pages_moved_to", "pages", ["moved_to"])
    op.add_column("edits", sa.Column("seen", sa.JSON(none_as_null=True)))
    aliases = op.create_table(
        "aliases",
        sa.Column("alias", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["record_id"], ["records.id"], name="fk_aliases_record_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("alias", "record_id", name="pk_aliases"),
    )
    op.create_index("ix_aliases_record_id", "aliases", ["record_id"])
    # A crawl always stored an ETag, if only an empty one.
    op.execute(
        """UPDATE pages SET is_imported = TRUE
        WHERE etag IS NULL AND (title != '' OR text != '' OR profile IS NOT NULL) AND record_id IN (
            SELECT id FROM records WHERE origin = 'import'
            UNION SELECT record_id FROM edits WHERE field = 'pages'
        )"""
    )
    # Only the rows with which an import made a record had no change. Its later ones may be corrections.
    op.execute("UPDATE edits SET action = 'import' WHERE change = '' AND action = 'edit'")
    op.bulk_insert(aliases, _aliases())


def _aliases() -> list[dict[str, str]]:
    edits = sa.table(
        "edits", *map(sa.column, ("record_id", "field", "action")), sa.column("value", sa.JSON())
    )
    wanted = edits.c.field.in_(["profile.name", "profile.organization"]), edits.c.action == "import"
    people: dict[str, dict[str, str]] = {}
    for row in op.get_bind().execute(edits.select().where(*wanted)):
        people.setdefault(row.record_id, {})[row.field] = bare(row.value or "")
    facts = {
        record_id: json.dumps(["at", person["profile.name"], person.get("profile.organization", "")])
        for record_id, person in people.items()
        if "profile.name" in person
    }
    return [
        {"alias": hashlib.blake2b(fact.encode(), digest_size=8).hexdigest(), "record_id": record_id}
        for record_id, fact in facts.items()
    ]
