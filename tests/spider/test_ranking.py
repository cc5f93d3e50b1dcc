import numpy as np
import pytest

from spider.ranking import pagerank
from tests.support.site import filler, page


def test_pagerank_solves_its_equation(monkeypatch):
    chance = np.random.default_rng(1)
    sources, targets = np.unique(chance.integers(0, [[25], [30]], (2, 90)), axis=1)  # five pages link nowhere
    moves = np.zeros((30, 30))
    moves[targets, sources] = 1
    moves[:, moves.sum(axis=0) == 0] = 1
    exact = np.linalg.solve(np.eye(30) - 0.85 * moves / moves.sum(axis=0), np.full(30, 0.15 / 30))
    monkeypatch.setattr("spider.ranking.BLOCK", 7)
    assert pagerank(np.bincount(sources, minlength=30), targets) == pytest.approx(exact, abs=1e-5)


def test_rank_rises_with_links_and_with_relevance(crawl, site):
    def about(name, times, targets=()):
        return page(name, targets, text="kelp " * times + filler(name))

    site.pages = {"/cited": about("cited", 1), "/lone": about("lone", 1), "/dense": about("dense", 20)}
    site.pages |= {f"/{n}": about(f"fan {n}", 1, ["/cited"]) for n in range(4)}
    site.pages["/"] = page("home", list(site.pages))
    crawl(f"{site.url}/", keywords={"kelp": 1})
    ranks = {record.title: record.rank for record in crawl.records}
    assert ranks["cited"] > ranks["lone"] < ranks["dense"]
