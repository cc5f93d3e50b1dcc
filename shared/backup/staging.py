"""A private folder in which a copy of the installation is put together before it counts."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from shared.errors import unusable
from shared.settings import Settings
from shared.store.database import Database

PREFIX = ".bole-staging-"
ABANDONED_SECONDS = 24 * 3600


@contextlib.contextmanager
def folder_in(parent: Path) -> Iterator[Path]:
    """A file that can't be read or written within the block is told in one line."""
    try:
        for left in parent.glob(f"{PREFIX}*"):  # by a run that was killed
            if left.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                shutil.rmtree(left, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=PREFIX, dir=parent) as name:
            yield Path(name)
    except OSError as error:
        place = error.filename if error.filename and PREFIX not in str(error.filename) else parent
        raise unusable(place, error) from error


def database_in(folder: Path, settings: Settings) -> Database:
    """The SQLite database there, created or migrated."""
    return Database(settings.model_copy(update={"home": folder, "database_url": None, "search_url": None}))
