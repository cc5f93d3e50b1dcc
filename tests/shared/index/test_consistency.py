"""Comparing the index with the store."""

from shared.index import consistency
from shared.store import edits, tables
from tests.support import stock


def lose_the_outbox(database):
    with database.write() as connection:
        connection.execute(tables.outbox.delete())


def test_missing_and_stale_records_are_named_and_fixed_in_place(index, database, stocked, keys):
    stocked(a="kelp", b="kelp")
    ids, generation = stock.add(database, b="sand", c="sand"), index.generation()
    lose_the_outbox(database)
    found = consistency.compare(index)
    assert found == consistency.Comparison(searchable=3, indexed=2, missing=[ids["c"]], stale=[ids["b"]])
    consistency.repair(index, found)
    assert consistency.compare(index).holds and index.generation() == generation
    assert sorted(keys("sand")) == ["b", "c"]


def test_hidden_and_unknown_records_are_extra(index, database, stocked):
    ids = stocked(a="kelp", b="kelp")
    with database.write() as connection:
        edits.set_status(connection, [ids["a"]], "hidden", "curator")
    lose_the_outbox(database)
    index.engine.write(index.generation(), [("stray", {"body": "kelp"})])
    found = consistency.compare(index)
    assert (found.extra, found.holds) == (2, False)
    consistency.repair(index, found)
    assert consistency.compare(index) == consistency.Comparison(searchable=1, indexed=1)


def test_changes_on_their_way_are_no_fault(index, database, stocked):
    ids = stocked(a="kelp", b="kelp")
    stock.add(database, b="sand", c="sand")
    with database.write() as connection:
        edits.set_status(connection, [ids["a"]], "hidden", "curator")
    found = consistency.compare(index)
    assert (found.holds, found.waiting) == (True, 3)
