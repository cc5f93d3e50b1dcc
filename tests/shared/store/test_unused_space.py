import contextlib
import random
import re
import sqlite3
import subprocess
import sys

import pytest

from shared.store import unused_space


@pytest.fixture
def opened(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "a.db", isolation_level=None)) as connection:
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; PRAGMA synchronous=OFF;"
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, name, body); CREATE INDEX names ON notes (name)"
        )
        yield connection


def clear(tmp_path):
    return subprocess.run([sys.executable, "-I", "-S", unused_space.__file__, tmp_path / "a.db"]).returncode


def marks_on_disk(tmp_path):
    """Read by another process, or closing the file would drop our locks."""
    data = subprocess.check_output(["cat", *tmp_path.iterdir()])
    return set(re.findall(r"<\d+>", data.decode("latin-1")))


def test_no_deleted_row_is_left_and_every_other_is_whole(tmp_path, opened):
    chance, kept, stale = random.Random(1), {}, 0
    for turn in range(4):
        opened.execute("BEGIN")
        for number in range(turn * 5000, (turn + 1) * 5000):
            key, mark = chance.randrange(3000), f"<{number}>"
            opened.execute("DELETE FROM notes WHERE id = ?", (key,))
            kept.pop(key, None)
            if chance.random() < (0.9, 0.3)[turn % 2]:
                kept[key] = key, f"{chance.random()}{mark}", mark * chance.choice([1, 5, 20, 60, 1500])
                opened.execute("INSERT INTO notes VALUES (?, ?, ?)", kept[key])
        opened.executescript("PRAGMA wal_checkpoint(TRUNCATE)")  # which commits first
        live = {row[1][row[1].index("<") :] for row in kept.values()}
        stale += len(marks_on_disk(tmp_path) - live)
        assert clear(tmp_path) == 0 and marks_on_disk(tmp_path) == live
        assert opened.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert opened.execute("SELECT * FROM notes").fetchall() == sorted(kept.values())
    assert stale, "SQLite alone leaves some"


def test_it_gives_up_while_a_reader_needs_the_log(tmp_path, opened):
    opened.executescript("BEGIN; SELECT * FROM notes")
    assert clear(tmp_path) == unused_space.BUSY
