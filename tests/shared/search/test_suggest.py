"""Suggestions while typing."""

from shared.mining import building
from shared.search.searcher import search
from shared.search.suggest import suggest
from shared.store import edits

WEI = {
    "name": "曾伟",
    "organization": "Marlow University",
    "research_areas": ["固态电池", "machine learning"],
}


def offered(index, prefix):
    return [(each.kind, each.text) for each in suggest(index, prefix)]


def test_names_organisations_and_areas_are_completed(index, stocked):
    stocked(wei={"profile": WEI})
    for prefix in "曾", "zeng w", "weiz":
        assert offered(index, prefix) == [("name", "曾伟")]
    assert offered(index, "Ma") == [("organization", "Marlow University"), ("area", "machine learning")]
    assert offered(index, "固態") == offered(index, "电池") == [("area", "固态电池")]
    assert offered(index, ".*") == offered(index, "\ud800") == offered(index, "x" * 999) == []


def test_a_record_just_hidden_is_never_suggested(index, stocked):
    ids = stocked(wei={"text": "perovskite", "profile": WEI})
    with index.database.write() as connection:
        edits.set_status(connection, [ids["wei"]], "hidden", "curator")
    assert offered(index, "曾") == offered(index, "marl") == offered(index, "固态") == []
    assert search(index, "perovskate").did_you_mean is None


def test_mined_terms_are_offered_and_a_lexicon_loses_no_record(index, stocked):
    before, after = "对于由把向给按照如果", "应当可以必须不得需要已经"
    stocked(**{
        f"r{n}": "".join(f"{before[(n + k) % 10]}善意取得制度{after[(n * k) % 12]}。第{n}{k}项。" for k in range(6))
        for n in range(30)
    })  # fmt: skip
    building.build(index.database, None)
    assert ("term", "善意取得制度") in offered(index, "善意")
    assert search(index, "善意取制度").did_you_mean == "善意取得制度"
    assert [search(index, query).total for query in ("善意取得制度", "意取", "取得")] == [30] * 3
