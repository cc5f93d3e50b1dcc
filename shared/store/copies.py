"""Whole copies of the database in the data folder, which an erasure does not reach."""

import contextlib
import fcntl
import os
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

STAGING_PREFIX = ".bole-staging-"
_HALF_PACKED = ".before-restore-*.zip.*"  # as release 0.1.0 left them


@contextlib.contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """It is locked while in use, so that one whose process was killed is told at once."""
    clear_abandoned(parent)
    with contextlib.ExitStack() as held:
        with _locked(parent):
            name = held.enter_context(tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=parent))
            held.enter_context(_locked(Path(name)))
        yield Path(name)


def clear_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{STAGING_PREFIX}*"):
        with contextlib.suppress(OSError), _locked(parent), _locked(folder, fcntl.LOCK_NB):
            shutil.rmtree(folder)
    for file in parent.glob(_HALF_PACKED):
        file.unlink(missing_ok=True)


def left_in(home: Path, live: Path | None) -> list[Path]:
    """Backups and databases, told by their content whatever they are called. `live` is the one in use."""
    clear_abandoned(home)
    damaged = [
        folder for place in {home, live.parent if live else home} for folder in place.glob("damaged-*")
    ]
    files = (path for path in home.rglob("*") if path.parent not in damaged and path.is_file())
    return sorted(
        [*damaged, *(path for path in files if not (live and _is_same(path, live)) and _is_copy(path))]
    )


def _is_same(path: Path, live: Path) -> bool:
    # Closing a file drops this process's POSIX locks on it, so SQLite's own are never opened here.
    return path.resolve() in {Path(f"{live.resolve()}{ending}") for ending in ("", "-wal", "-shm")}


def _is_copy(path: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile, sqlite3.Error):
        with path.open("rb") as file:
            start = file.read(16)
        if start.startswith(b"PK"):
            with zipfile.ZipFile(path) as archive:
                return any(name.endswith("bole.db") for name in archive.namelist())
        if start.startswith(b"SQLite format 3"):
            address = f"{path.absolute().as_uri()}?immutable=1"
            with contextlib.closing(sqlite3.connect(address, uri=True)) as copy:
                return bool(copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'erasures'").fetchone())
    return "bole.db" in path.name and not path.name.endswith((".lock", "-shm"))  # packed, cut short, or a log


@contextlib.contextmanager
def _locked(folder: Path, options: int = 0) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | options)
        yield
    finally:
        os.close(descriptor)
