"""Makes a backup of one moment, while everything goes on running."""

import contextlib
import re
import sqlite3
import time
from pathlib import Path

import sqlalchemy as sql

from shared.backup import archive, carried_index, copying, staging
from shared.errors import BoleError, unusable
from shared.i18n import _
from shared.progress import Progress, no_progress
from shared.store.database import Database

_DATED = re.compile(r"bole-\d{8}-\d{6}(-\d+)?\.zip")


def dated_name(folder: Path, prefix: str = "bole") -> Path:
    stem = f"{prefix}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (f"{stem}.zip" if count == 1 else f"{stem}-{count}.zip" for count in range(1, 1000))
    return next(folder / name for name in names if not (folder / name).exists())


def save(
    database: Database, target: Path, progress: Progress = no_progress, *, with_index: bool = True
) -> None:
    if target.exists():
        raise BoleError(_("{file} exists already. Name another file, or a folder.", file=target))
    settings = database.settings
    settings.secret("erasure")
    with staging.folder_in(target.parent) as folder:
        with carried_index.copied_after(database, folder) if with_index else contextlib.nullcontext():
            _snapshot(database, folder, progress)
        places = {name: settings.home / name for name in archive.MEMBERS}
        places[archive.DATABASE] = folder / archive.DATABASE
        files = {name: path for name, path in places.items() if path.exists()}
        files |= {f"{archive.INDEX}/{path.name}": path for path in folder.glob(f"{archive.INDEX}/*")}
        megabytes = sum(path.stat().st_size // archive.MEGABYTE + 1 for path in files.values())
        with progress(_("Packing"), megabytes) as advance:
            archive.pack(files, folder / "packed.zip", advance)
        (folder / "packed.zip").replace(target)


def prune(folder: Path, keep: int) -> list[Path]:
    """Delete all but the newest backups that were named by their date."""
    dated = (path for path in folder.iterdir() if _DATED.fullmatch(path.name))
    old = sorted(dated, key=lambda path: (path.stat().st_mtime, path.name))[:-keep]
    for path in old:
        path.unlink()
    return old


def _snapshot(database: Database, folder: Path, progress: Progress) -> None:
    """As SQLite from either database, so that any backup restores to both, through the migrations."""
    with database.connect() as source:
        if database.is_sqlite:
            with progress(_("Copying the database"), None):  # without free pages, which hold what was deleted
                _vacuum_into(source, folder)
            return
        source.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        with (
            progress(_("Copying the database"), sum(copying.count_rows(source).values())) as advance,
            staging.database_in(folder, database.settings) as copy,
            copy.write() as target,
        ):
            copying.replace_all(source, target, advance)


def _vacuum_into(source: sql.Connection, folder: Path) -> None:
    try:
        source.exec_driver_sql("VACUUM INTO ?", (str(folder / archive.DATABASE),))
    except sql.exc.OperationalError as error:
        # It only reads the database, so it is the backup's disk that is full.
        if isinstance(error.orig, sqlite3.Error) and error.orig.sqlite_errorcode == sqlite3.SQLITE_FULL:
            raise unusable(folder.parent, error.orig) from error
        raise
