"""Queries cross languages by the dictionary and by admins' pairs."""

from shared.search.searcher import search
from shared.store import synonyms


def test_a_query_crosses_languages_both_ways_and_literal_matches_come_first(stocked, keys):
    stocked(
        chinese="研究固态电池。" + "另有其他工作。" * 40,
        english={"title": "Solid-state batteries", "text": "Solid-state batteries. " * 5},
        geology="海洋地质",
    )
    assert keys("固态电池") == ["chinese", "english"]
    assert keys("solid state battery") == ["english", "chinese"]
    assert keys("marine geology") == ["geology"]


def test_what_else_was_searched_is_said_and_can_be_turned_off(index, stocked):
    stocked(english="semiconductors")
    wide, narrow = search(index, "半导体"), search(index, "半导体", expand=False)
    assert (wide.total, wide.also_searched) == (1, {"半导体": ["semiconductor"]})
    assert (narrow.total, narrow.also_searched) == (0, {})


def test_a_lesser_sense_of_one_keyword_is_no_match(stocked, keys):
    stocked(plants="single-cell sequencing", cells="solid-state cells")
    assert keys("固态电池") == ["cells"]


def test_an_admins_pair_works_at_once_and_both_ways(index, stocked, keys):
    stocked(short="LLZO films", long="锂镧锆氧")
    assert keys("llzo") == ["short"]
    with index.database.write() as connection:
        synonyms.add(connection, "鋰鑭鋯氧", "LLZO")
    assert (keys("llzo"), keys("锂镧锆氧")) == (["short", "long"], ["long", "short"])
    with index.database.write() as connection:
        assert synonyms.remove(connection, "llzo", "锂镧锆氧")
    assert keys("llzo") == ["short"]
