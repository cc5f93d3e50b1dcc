import pytest
import sqlalchemy as sql

from shared.errors import BoleError
from shared.lexicon import builds, decisions, lookup, sources, terms
from shared.lexicon.decisions import Decision
from shared.mining import building
from shared.search.searcher import search
from shared.store import edits, records, tables, topics
from shared.store.tables import lexicon
from shared.topic.topic import Topic
from tests.support import rules, stock


@pytest.fixture
def overrides(either_database):
    return either_database


def quotes(database, text):
    with database.read() as connection:
        return sources.quotes(connection, terms.named(connection, text))


def decide(database, *decided):
    with database.write() as connection:
        decisions.decide(connection, decided, "ada")


def test_decisions_outlast_a_rebuild_and_records_stay_findable(database, index):
    rules.mined(database)
    decide(
        database,
        Decision("受讓人", "rejected"),
        Decision("抵押权", "approved", note="sure"),
        Decision("合理价格", "approved"),
    )
    assert rules.term(database, "合理价格").uses == 0
    building.build(database)
    assert rules.listed(database)[:2] == ["抵押权", "合理价格"]
    assert rules.listed(database, ["rejected"]) == ["受让人"]
    assert (rules.term(database, "抵押权").note, rules.term(database, "合理价格").uses) == ("sure", 1)
    index.catch_up()
    assert [search(index, f'"{text}"').total for text in ("受让人", "行为能力", "浮桥")] == [2, 2, 1]
    with database.read() as connection:
        assert connection.scalar(sql.select(sql.func.count()).select_from(lexicon.lexicon_builds)) == 1


def test_the_old_terms_serve_through_a_build_and_after_one_that_fails(database):
    rules.mined(database)
    before = rules.listed(database)
    stock.add(database, more="留置权，是指债权人扣留动产的权利。")

    def watch(step, _percent):
        assert rules.listed(database) == before and builds.unfinished(database).step == step
        if step == "Teaching the proofreader":
            with pytest.raises(BoleError, match="being built already"):
                building.build(database)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        building.build(database, report=watch)
    assert rules.listed(database) == before and builds.unfinished(database).state == "failed"
    building.build(database)
    assert "留置权" in rules.listed(database) and builds.unfinished(database) is None
    builds.begin(database, None)  # as a killed process leaves it
    assert builds.unfinished(database).error == builds.INTERRUPTED


def test_nothing_shows_of_a_record_that_was_hidden_corrected_or_deleted(database):
    ids = rules.mined(database)
    with database.read() as connection:
        assert "clerk@" not in str(connection.execute(lexicon.term_sources.select()).all())
    with database.write() as connection:
        edits.set_status(connection, [ids["boats"]], "hidden", "ada")
        edits.append(connection, ids["property"], {"text": rules.TEXTS["property"].partition("\n")[2]}, "ada")
        records.mark_changed(connection, [ids["property"]])
        assert lookup.starting_with(connection, "浮桥", 5) == []
    assert rules.term(database, "浮桥通行权") is None
    assert {each.title for each in quotes(database, "抵押权")} == {"property", "guardians"}
    assert not any(each.definition for each in quotes(database, "善意取得"))
    with database.write() as connection:
        records.delete(connection, [ids["boats"]])
        terms.forget(connection)
        assert "浮桥" not in str(
            [connection.execute(each.select()).all() for each in (lexicon.terms, lexicon.term_sources)]
        )


def test_a_record_deleted_during_a_build_is_not_quoted(database):
    ids = stock.add(database, **rules.TEXTS)

    def delete(step, _percent):
        if step == "Finding terms":
            with database.write() as connection:
                records.delete(connection, [ids["boats"]])

    building.build(database, report=delete)
    assert "抵押权" in rules.listed(database) and "浮桥通行权" not in rules.listed(database)


def test_each_topic_has_its_own_lexicon(database):
    with pytest.raises(BoleError, match="no text to mine"):
        building.build(database)
    ids = rules.mined(database)
    with database.write() as connection:
        topic = topics.add(connection, Topic(name="ports"))
        connection.execute(
            tables.memberships.insert(), {"record_id": ids["boats"], "topic_id": topic.id, "relevance": 1}
        )
    building.build(database, "ports")
    of_ports = rules.listed(database, topic="ports")
    assert "浮桥通行权" in of_ports and "善意取得" not in of_ports
    assert rules.term(database, "善意取得").uses == 6
    decide(database, Decision("抵押权", "approved"))
    together = rules.listed(database)
    assert {"善意取得", "浮桥通行权"} <= set(together) and len(set(together)) == len(together)
    assert rules.listed(database, ["approved"]) == ["抵押权"]


def test_search_gets_completions_and_corrections(database):
    rules.mined(database)
    decide(database, Decision("force majeure", "approved"), Decision("受让人", "rejected"))
    with database.read() as connection:
        for typed, wanted in {
            "善意": ["善意取得"],
            "shanyi q": ["善意取得"],
            "Force M": ["force majeure"],
            "受让": [],
            "%": [],
        }.items():
            assert lookup.starting_with(connection, typed, 5) == wanted
        for typed, wanted in {
            "善义取得": "善意取得", "低压权": "抵押权", "diyaquan": "抵押权", "无民事行为能人": "无民事行为能力人",
            "force majuere": "force majeure", "forec majeure": "force majeure", "善意取得": None, "天气预报": None, "授让人": None,
        }.items():  # fmt: skip
            assert lookup.meant(connection, typed) == wanted
