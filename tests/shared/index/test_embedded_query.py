"""The shortcuts that a query takes on tantivy change no result."""

import random

import pytest

from shared.index import embedded_query
from shared.index.tree import scored
from shared.search.query import parse
from shared.search.searcher import matching_ids

SAID = ["kelp", "海带", "fuel cell", "燃料电池", "cold", "寒冷", "sand", "计算机", "otter", "zzq"]


@pytest.fixture
def overrides():
    return {}


@pytest.fixture
def queries(stocked):
    chance = random.Random(2)
    stocked(**{f"r{n}": ", ".join(chance.sample(SAID[:-1], 6)) for n in range(40)})
    return [" ".join(chance.sample(SAID, 4)) + chance.choice(["", " -otter", ' "sand"']) for _ in range(30)]


def test_leading_by_the_rarest_word_changes_no_match(index, queries, monkeypatch):
    monkeypatch.setattr(embedded_query, "LOOK_UP_COST", 0)
    led = [set(matching_ids(index, query)) for query in queries]
    monkeypatch.setattr(embedded_query, "LOOK_UP_COST", 10**6)
    assert led == [set(matching_ids(index, query)) for query in queries] and sum(map(bool, led)) > 10


def test_looking_a_rankings_terms_up_changes_no_score(index, queries, monkeypatch):
    parsed = [parse(index, query, may_see_contacts=False, expand=True) for query in queries]

    def scores(cost):
        monkeypatch.setattr(embedded_query, "SCORING_COST", cost)
        return [index.search(scored(query.full, query.full_ranking), 40).scores for query in parsed]

    looked_up = scores(0)
    assert [pytest.approx(each, abs=0.01) for each in looked_up] == scores(10**6)
    assert sum(map(bool, looked_up)) > 10
