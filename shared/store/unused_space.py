"""Overwrites the unused space in the pages of a SQLite file. It is run as a script, on the file's name.

SQLite overwrites what is deleted, but a row that once moved may have left a copy between a page's cell
pointers and its cells, where nothing ever reads (https://sqlite.org/fileformat.html#b_tree_pages).
VACUUM would remove those too, by writing the whole file twice while every writer waits.

It needs a process of its own: closing a file drops all the locks that SQLite holds on it in that process.
"""

import contextlib
import os
import sqlite3
import struct
import sys
import time
from pathlib import Path

BUSY = 75  # the exit status if others kept the write-ahead log in use
BYTES_A_TURN, PAUSE_SECONDS = 64 * 2**20, 0.12  # a waiting writer tries every 0.1 s
ATTEMPTS, WAIT_SECONDS = 10, 0.3  # a checkpoint that waits for a reader keeps writers waiting too
_HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}  # their lengths, by the first byte of a b-tree's page
_MOST_PAGES = 2**25  # below it, no other page starts with such a byte: it starts with a page number
_CELLS = struct.Struct(">HH")  # how many, and where they start


def clear(path: Path) -> bool:
    """Afterwards the write-ahead log holds nothing older either. False if it could not be emptied."""
    with (
        path.open("r+b", buffering=0) as file,
        contextlib.closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as connection,
    ):
        (page_size,) = connection.execute("PRAGMA page_size").fetchone()
        # Whoever turned that on has pointer maps in the file, which may start as a b-tree's page does.
        (has_maps,) = connection.execute("PRAGMA auto_vacuum").fetchone()
        start = 0
        while not start or start < path.stat().st_size:
            time.sleep(PAUSE_SECONDS if start else 0)
            if not any(_lock_with_an_empty_log(connection, path) for _ in range(ATTEMPTS)):
                return False
            if (size := path.stat().st_size) // page_size >= _MOST_PAGES or has_maps:
                connection.executescript("ROLLBACK; VACUUM")
                return _empty_the_log(connection)
            # The first page holds only the schema.
            for offset in range(start or page_size, min(size, start + BYTES_A_TURN), page_size):
                _clear_page(file.fileno(), offset, page_size)
            os.fsync(file.fileno())
            # Any commit makes the other connections drop the pages that they have cached.
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            connection.execute(f"PRAGMA user_version={version}")
            connection.execute("COMMIT")
            start += BYTES_A_TURN
    return True


def _lock_with_an_empty_log(connection: sqlite3.Connection, path: Path) -> bool:
    """Then the file holds every page, and nobody else writes to it."""
    try:
        if not _empty_the_log(connection):
            return False
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    if Path(f"{path}-wal").stat().st_size:
        connection.execute("ROLLBACK")
    return connection.in_transaction


def _empty_the_log(connection: sqlite3.Connection) -> bool:
    return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _clear_page(file: int, offset: int, page_size: int) -> None:
    page = os.pread(file, page_size, offset)
    if header := _HEADERS.get(page[0]):
        count, end = _CELLS.unpack_from(page, 3)
        start = header + 2 * count
        unused = page[start : end or 65536]
        if unused != (zeros := bytes(len(unused))):
            os.pwrite(file, zeros, offset + start)


if __name__ == "__main__":
    try:
        sys.exit(0 if clear(Path(sys.argv[1]).resolve()) else BUSY)
    except (OSError, sqlite3.Error) as fault:
        sys.exit(str(fault))
