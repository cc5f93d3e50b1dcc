"""Sentences on an index that is large for the budgets."""

import random

import pytest

from shared.index import embedded_query, thrift
from shared.index.search import matching_ids, search

SENTENCE = "giant kelp shelters otters near cold coasts"


@pytest.fixture
def shore(stocked):
    common = {f"r{n}": ("giant", "cold", "coasts")[n % 3] + " sand" * 4 for n in range(40)}
    stocked(
        whole=SENTENCE, translated="寒冷的海岸 near giant 海带 shelters otters", most="kelp otters giant cold coasts",
        least="kelp otters sand sand", **common,
    )  # fmt: skip


def tighten(monkeypatch):
    monkeypatch.setattr(thrift, "LEAST_BUDGET", 0)
    monkeypatch.setattr(thrift, "SHARE", 0.18)


def test_rare_words_choose_the_matches_and_common_ones_still_order_them(index, shore, keys, monkeypatch):
    assert keys(SENTENCE)[:4] == ["whole", "translated", "most", "least"]
    assert search(index, SENTENCE).total == 44
    tighten(monkeypatch)
    assert keys(SENTENCE, size=100) == ["whole", "translated", "most", "least"]
    assert [search(index, SENTENCE, size=size).total for size in (1, 10)] == [4, 4]


def test_within_a_site_every_word_counts(index, shore, monkeypatch):
    tighten(monkeypatch)
    assert search(index, f"{SENTENCE} site:pages.example").total == 44


@pytest.mark.parametrize("overrides", [{}])
def test_leading_by_the_rarest_word_changes_no_match(index, stocked, monkeypatch):
    chance = random.Random(2)
    said = ["kelp", "海带", "fuel cell", "燃料电池", "cold", "寒冷", "sand", "计算机", "otter", "zzq"]
    stocked(**{f"r{n}": ", ".join(chance.sample(said[:-1], 6)) for n in range(40)})
    queries = [
        " ".join(chance.sample(said, 4)) + chance.choice(["", " -otter", ' "sand"']) for _ in range(30)
    ]
    monkeypatch.setattr(embedded_query, "LOOK_UP_COST", 0)
    led = [set(matching_ids(index, query)) for query in queries]
    monkeypatch.setattr(embedded_query, "LOOK_UP_COST", 10**6)
    assert led == [set(matching_ids(index, query)) for query in queries] and sum(map(bool, led)) > 10
