"""RETURNING, as Bole gives it to SQLite 3.34."""

import random
import sqlite3

import pytest

from shared.store import old_sqlite
from tests.spider.conftest import Crawl
from tests.support import stock
from tests.support.site import page


@pytest.fixture
def overrides(monkeypatch):
    monkeypatch.setattr(old_sqlite, "lacks_returning", lambda: True)
    return {}


def test_any_sequence_returns_the_rows_that_it_changed():
    chance, model = random.Random(1), {}
    cursor = sqlite3.connect(":memory:", isolation_level=None, factory=old_sqlite.Connection).cursor()
    cursor.execute('CREATE TABLE t (id INTEGER PRIMARY KEY, "text" TEXT)')
    for _ in range(200):
        before = dict(model)
        cursor.execute("BEGIN")
        for _ in range(3):
            key, text = chance.randrange(8), chance.choice([None, "海带", "a RETURNING id"])
            below = {each: model[each] for each in model if each < key}
            insert = "INSERT INTO t VALUES (:key, :text) ON CONFLICT (id) DO"
            statement, rows = chance.choice(
                [
                    (f"{insert} NOTHING", {} if key in model else {key: text}),
                    (f"{insert} UPDATE SET text = :text", {key: text}),
                    ("UPDATE t SET text = :text WHERE id < :key", dict.fromkeys(below, text)),
                    ("DELETE FROM t WHERE id < :key", below),
                ]
            )
            is_asked = chance.random() < 0.7
            cursor.execute(statement + ' RETURNING id, "text"' * is_asked, {"key": key, "text": text})
            assert cursor.rowcount == len(rows) and dict(cursor.fetchall()) == (rows if is_asked else {})
            model = dict(model.items() - rows.items()) if statement.startswith("DELETE") else model | rows
        cursor.execute(end := chance.choice(["COMMIT", "ROLLBACK"]))
        model = model if end == "COMMIT" else before


def test_a_crawl_sends_sqlite_no_returning(database, site):
    sent = []
    with database.connect() as connection:
        connection.connection.driver_connection.set_trace_callback(sent.append)
    site.pages |= {"/": page("Home", ["/a", "/b"]), "/a": page("Kelp"), "/b": page("Nori")}
    assert Crawl(database)(f"{site.url}/") == ["Home", "Kelp", "Nori"]
    assert stock.add_account(database, "admin").is_approved is True
    assert any("TRIGGER" in each for each in sent) and not any(" RETURNING " in each for each in sent)
