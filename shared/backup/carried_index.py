"""The embedded index goes into a backup, which spares a restore most of its time. Neither depends on it."""

import contextlib
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from shared.backup import archive
from shared.index import checksums
from shared.index.engine import EMBEDDED_FOLDER, IndexDamaged
from shared.store import tables
from shared.store.database import Database

ATTEMPTS, PAUSE_SECONDS = 20, 0.25
# Its files may hold erased words while a purge is owed.
_TO_CARRY = "SELECT generation FROM installation WHERE engine = 'embedded' AND purges_asked = purges_done"


@contextlib.contextmanager
def copied_after(database: Database, folder: Path) -> Iterator[None]:
    """Around the copying of the database. Nothing is drained meanwhile, so that copy's outbox is complete."""
    for _ in range(0 if database.settings.search_url else ATTEMPTS):
        with database.lock("index", wait=False) as got:
            if got:
                yield
                _copy(database.settings.home, folder)
                return
        time.sleep(PAUSE_SECONDS)
    yield


def _copy(home: Path, folder: Path) -> None:
    with contextlib.closing(sqlite3.connect(folder / archive.DATABASE)) as copy:
        found = copy.execute(_TO_CARRY).fetchone()
    if not found or not found[0]:
        return
    source, target = home / EMBEDDED_FOLDER / found[0], folder / archive.INDEX
    try:
        target.mkdir()
        for name in checksums.META, *checksums.files_in((source / checksums.META).read_bytes()):
            shutil.copyfile(source / name, target / name)
        checksums.check(target)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, IndexDamaged):
        shutil.rmtree(target, ignore_errors=True)


def name_in(staged: Database, is_usable: bool) -> str | None:
    """Its generation. The name is new, so that after a crash the former index can't be taken for it."""
    generation = (
        secrets.token_hex(4) if is_usable and (staged.settings.home / archive.INDEX).exists() else None
    )
    in_use = {"engine": generation and "embedded", "generation": generation, "rebuilding": False}
    with staged.write() as connection:
        connection.execute(tables.installation.update().values(in_use))
    return generation


def put_in_place(folder: Path, home: Path, generation: str | None) -> None:
    shutil.rmtree(home / EMBEDDED_FOLDER, ignore_errors=True)
    if generation:
        source = folder / archive.INDEX
        with contextlib.suppress(OSError):
            checksums.list_as_managed(
                source, [file.name for file in source.iterdir() if file.suffix != ".json"]
            )
            (home / EMBEDDED_FOLDER).mkdir(exist_ok=True)
            source.rename(home / EMBEDDED_FOLDER / generation)
