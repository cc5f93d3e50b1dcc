"""Sentences on an index that is large for the budgets."""

import pytest

from shared.search import rare_first
from shared.search.searcher import search

SENTENCE = "giant kelp shelters otters near cold coasts"


@pytest.fixture
def shore(stocked):
    common = {f"r{n}": ("giant", "cold", "coasts")[n % 3] + " sand" * 4 for n in range(40)}
    stocked(
        whole=SENTENCE, translated="寒冷的海岸 near giant 海带 shelters otters", most="kelp otters giant cold coasts",
        least="kelp otters sand sand", **common,
    )  # fmt: skip


def tighten(monkeypatch):
    monkeypatch.setattr(rare_first, "LEAST_BUDGET", 0)
    monkeypatch.setattr(rare_first, "SHARE", 0.18)


def test_rare_words_choose_the_matches_and_common_ones_still_order_them(index, shore, keys, monkeypatch):
    assert keys(SENTENCE)[:4] == ["whole", "translated", "most", "least"]
    assert search(index, SENTENCE).total == 44
    tighten(monkeypatch)
    assert keys(SENTENCE, size=100) == ["whole", "translated", "most", "least"]
    assert [search(index, SENTENCE, size=size).total for size in (1, 10)] == [4, 4]


def test_within_a_site_every_word_counts(index, shore, monkeypatch):
    tighten(monkeypatch)
    assert search(index, f"{SENTENCE} site:pages.example").total == 44
