"""Brings a database to today's schema. Revisions are numbered files in `versions`, only ever added to."""

from pathlib import Path

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _

FOLDER = Path(__file__).parent


def upgrade(connection: sql.Connection) -> None:
    """Apply what is missing, all or nothing. The caller holds the migration lock."""
    known = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))
    current = None
    if sql.inspect(connection).has_table("alembic_version"):
        current = connection.scalar(sql.text("SELECT version_num FROM alembic_version"))
    if current == known[-1]:
        return
    if current and current not in known:
        raise BoleError(_("This database was written by a newer Bole. Upgrade Bole to open it."))

    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite:
        # SQLite alters a table by copying and dropping it, and a drop would cascade to its children.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
    connection.commit()
    if is_sqlite:
        connection.exec_driver_sql("PRAGMA foreign_keys=ON")
