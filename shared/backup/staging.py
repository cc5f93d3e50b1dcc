"""A private folder in which a copy of the installation is put together before it counts."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from shared.errors import unusable
from shared.settings import Settings
from shared.store import copies
from shared.store.database import Database


@contextlib.contextmanager
def folder_in(parent: Path) -> Iterator[Path]:
    """A file that can't be read or written within the block is told in one line."""
    try:
        with copies.staging_folder(parent) as folder:
            yield folder
    except OSError as error:
        is_outside = error.filename and copies.STAGING_PREFIX not in str(error.filename)
        raise unusable(error.filename if is_outside else parent, error) from error


def database_in(folder: Path, settings: Settings) -> Database:
    """The SQLite database there, created or migrated."""
    return Database(settings.model_copy(update={"home": folder, "database_url": None, "search_url": None}))
