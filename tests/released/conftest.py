"""Puts an installation back as release 0.1.0 left it, from the files in 0.1.0/. Those never change.

That release wrote them, and they are kept as text where they can be: bole.sql is a dump of its database,
manifest.json is from its backup, and export.jsonl from `bole export --all`. model.xz is the proofreader's
model, learnt with a general word list that was cut down to keep it small. The index is derived, and left out.
"""

import contextlib
import hashlib
import json
import lzma
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest
import sqlalchemy as sql
from alembic import command
from alembic.config import Config

from shared.store import migrations
from shared.store.database import Database


@pytest.fixture
def released(tmp_path):
    """A copy of the files, with bole.db and backup.zip put together from them."""
    folder = shutil.copytree(Path(__file__).parent / "0.1.0", tmp_path / "released")
    with contextlib.closing(sqlite3.connect(folder / "bole.db", isolation_level=None)) as database:
        database.executescript((folder / "bole.sql").read_text("utf-8"))
        model = lzma.decompress((folder / "model.xz").read_bytes())
        database.execute("INSERT INTO model_parts VALUES (1, 0, ?)", (model,))
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["sha256"]["bole.db"] = hashlib.sha256((folder / "bole.db").read_bytes()).hexdigest()
    with zipfile.ZipFile(folder / "backup.zip", "w", zipfile.ZIP_DEFLATED) as backup:
        for name in manifest["sha256"]:
            backup.write(folder / name, name)
        backup.writestr("manifest.json", json.dumps(manifest))
    return folder


@pytest.fixture
def released_rows(released):
    """By table, each after those that it refers to."""
    engine, schema = (
        sql.create_engine(f"sqlite:///{released}/bole.db", poolclass=sql.NullPool),
        sql.MetaData(),
    )
    with engine.connect() as connection:
        schema.reflect(connection, only=lambda name, _schema: name != "alembic_version")
        return {table: connection.execute(table.select()).all() for table in schema.sorted_tables}


@pytest.fixture
def upgraded(released, released_rows, settings):
    """The data folder and the database of that release, which today's code has yet to open."""
    for name in "bole.toml", "erasure.key", "erasures.ledger", "monitor.json":
        shutil.copy(released / name, settings.home)
    if not settings.database_url:
        shutil.copy(released / "bole.db", settings.home)
        return
    with Database(settings, passive=True) as database, database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations.FOLDER))
        command.upgrade(config, "0001")
        for table, rows in released_rows.items():
            _fill_postgresql(connection, table.name, rows)


def _fill_postgresql(connection, name, rows):
    table = sql.Table(name, sql.MetaData(), autoload_with=connection, resolve_fks=False)
    connection.execute(table.delete())  # what the migration put there
    for row in rows:
        values = {column: sql.null() if value is None else value for column, value in row._asdict().items()}
        connection.execute(table.insert().values(values))
    if "id" in table.c and isinstance(table.c.id.type, sql.Integer):
        counter = sql.func.pg_get_serial_sequence(name, "id")
        connection.execute(sql.select(sql.func.setval(counter, sql.func.max(table.c.id))))
