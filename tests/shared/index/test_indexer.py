"""The outbox and rebuilding, alike on both engines."""

import pytest

from shared.index import analyzer
from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index, WrongEngine
from shared.index.tree import Terms
from shared.search.searcher import search
from shared.store import edits, records
from shared.store.database import Database
from tests.support import stock
from tests.support.command import eventually
from tests.support.relay import Relay
from tests.support.servers import ask_cluster


def found(index, query="kelp"):
    return sorted(hit.record.title for hit in search(index, query, size=100).hits)


def indexed(index, query="kelp"):
    """What the engine itself holds, before SQL has had its word."""
    return index.count(Terms("body", (query,)))


def test_adding_changing_hiding_and_deleting_reach_the_engine(index, database):
    ids = stock.add(database, a="kelp", b="kelp", c="kelp", d="kelp")
    index.catch_up()
    assert indexed(index) == 4
    stock.add(database, a="sand")
    with database.write() as connection:
        edits.set_status(connection, [ids["b"]], "hidden", "curator")
        records.delete(connection, [ids["c"]])
    index.catch_up()
    assert (indexed(index), found(index, "sand"), index.waiting()) == (1, ["a"], 0)


def test_a_change_made_during_a_drain_is_not_lost(index, database, monkeypatch):
    write = index.engine.write

    def write_then_change(generation, changes):
        refused = write(generation, changes)
        monkeypatch.undo()
        stock.add(database, a="sand")
        return refused

    stock.add(database, a="kelp")
    monkeypatch.setattr(index.engine, "write", write_then_change)
    index.catch_up()
    index.catch_up()
    assert (indexed(index), indexed(index, "sand")) == (0, 1)


def test_search_and_edits_go_on_during_a_rebuild(index, database, settings):
    ids = stock.add(database, a="kelp", b="kelp")
    index.catch_up()
    old, seen = index.generation(), []

    def meanwhile(_count):
        if not seen:
            with Database(settings) as theirs, Index(theirs) as other:
                stock.add(theirs, c="kelp")
                with theirs.write() as connection:
                    records.delete(connection, [ids["a"]])
                other.catch_up()
                seen.append(found(other))

    index.rebuild(meanwhile)
    assert seen == [["b", "c"]] == [found(index)] and indexed(index) == 2
    assert index.engine.generations() == [index.generation()] != [old]


def test_a_rebuild_that_fails_leaves_the_old_index_in_use(index, database):
    stock.add(database, a="kelp")
    index.catch_up()
    with pytest.raises(ZeroDivisionError):
        index.rebuild(lambda _: 1 / 0)
    assert found(index) == ["a"] and index.engine.generations() == [index.generation()]


def test_a_missing_index_is_rebuilt_unasked(index, database):
    stock.add(database, a="kelp")
    index.catch_up()
    index.engine.drop(index.generation())
    with pytest.raises(SearchUnavailable):
        index.engine.write(index.generation(), [("id", {"body": "kelp"})])
    with pytest.raises(SearchUnavailable):
        found(index)
    index.catch_up()
    assert found(index) == ["a"]


def test_an_outdated_index_is_rebuilt_unasked(index, database, monkeypatch):
    stock.add(database, a="kelp")
    index.catch_up()
    old = index.generation()
    monkeypatch.setattr(analyzer, "FORMAT", analyzer.FORMAT + 1)
    index.catch_up()
    assert found(index) == ["a"] and index.generation() != old


def test_the_background_drains(index, database):
    with index.kept_fresh():
        stock.add(database, a="kelp")
        assert eventually(lambda: found(index)) == ["a"]


def test_a_lasting_fault_is_logged_once(index, database, monkeypatch, caplog):
    tries = []

    def fail(_generation, _changes):
        tries.append(len(tries))
        raise SearchUnavailable(f"no room for file {len(tries)}")

    stock.add(database, a="kelp")
    monkeypatch.setattr(index.engine, "write", fail)
    with index.kept_fresh(0.01):
        eventually(lambda: len(tries) > 3)
    assert [line for line in caplog.messages if "no room" in line] == ["no room for file 1"]


def test_two_installations_share_an_engine_without_meeting(index, database, settings, tmp_path):
    stock.add(database, ours="kelp")
    (tmp_path / "other").mkdir()
    with Database(settings.model_copy(update={"home": tmp_path / "other"})) as theirs, Index(theirs) as other:
        stock.add(theirs, theirs="kelp")
        index.catch_up()
        other.rebuild()
        assert (found(index), found(other), indexed(index)) == (["ours"], ["theirs"], 1)


class TestOnAServer:
    @pytest.fixture
    def relay(self, either_server):
        relay = Relay(either_server["search_url"])
        yield relay
        relay.stop()

    @pytest.fixture
    def overrides(self, either_server, relay):
        return either_server | {"search_url": relay.url}

    def test_the_index_catches_up_after_an_outage(self, index, database, relay):
        relay.stop()
        stock.add(database, a="kelp")
        with pytest.raises(SearchUnavailable, match="does not answer"):
            index.catch_up()
        relay.start()
        index.catch_up()
        assert found(index) == ["a"]

    def test_one_refused_item_stays_in_the_outbox_and_the_rest_go(self, index, database, monkeypatch):
        document = analyzer.document
        monkeypatch.setattr(
            analyzer,
            "document",
            lambda record, known: (
                document(record, known) | ({"unmapped": "x"} if record.title == "b" else {})
            ),
        )
        stock.add(database, a="kelp", b="kelp", c="kelp")
        with pytest.raises(SearchUnavailable, match="refused 1 records"):
            index.catch_up()
        assert (found(index), index.waiting()) == (["a", "c"], 1)

    def test_a_process_set_to_the_other_engine_refuses_until_a_reindex(self, index, database, settings):
        stock.add(database, a="kelp")
        with Database(settings.model_copy(update={"search_url": None})) as same, Index(same) as embedded:
            with pytest.raises(WrongEngine, match="bole reindex"):
                embedded.catch_up()
            embedded.rebuild()
            assert found(embedded) == ["a"]
        with pytest.raises(WrongEngine, match="bole reindex"):
            found(index)

    def test_shards_and_replicas_are_settings(self, index, database, settings, either_server):
        stock.add(database, a="kelp", b="kelp", c="kelp")
        spread = settings.model_copy(update={"search_shards": 3, "search_replicas": 0})
        with Database(spread) as same, Index(same) as other:
            other.rebuild()
        (made,) = ask_cluster(either_server, "GET", f"/{settings.index_name}*/_settings").values()
        layout = made["settings"]["index"]
        assert (layout["number_of_shards"], layout["number_of_replicas"]) == ("3", "0")
        assert found(index) == ["a", "b", "c"]
