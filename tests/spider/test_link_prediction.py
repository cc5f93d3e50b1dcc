import pytest

from shared.store import tables
from spider.link_prediction import LinkModel
from tests.support.site import filler, page


@pytest.fixture
def two_folders(site):
    """Nothing tells the folders apart but what the pages in them turn out to be."""
    paths = [f"/{folder}/{n}" for n in range(120) for folder in ("north", "south")]
    site.pages = {
        path: page(path, text=("Kelp and more kelp. " if "south" in path else "") + filler(path))
        for path in paths
    }
    site.pages["/"] = page("home", paths)
    return site


def share_south(paths):
    return sum("south" in path for path in paths) / len(paths)


def test_it_learns_where_the_topic_is_and_keeps_that(crawl, two_folders, database):
    crawl(f"{two_folders.url}/", keywords={"kelp": 1}, max_pages=20)
    assert share_south(two_folders.paths[8:]) == 1
    with database.read() as connection:
        learnt = connection.execute(tables.link_models.select()).one().state
    model = LinkModel(crawl.topic, learnt)
    assert model.score(["u=south"]) > model.score([]) > model.score(["u=north"]) and "south" not in str(
        learnt
    )
    crawl.go_on(5)
    with database.read() as connection:
        assert connection.execute(tables.link_models.select()).one().state["lessons"] == learnt["lessons"] + 5


def test_links_that_keep_failing_are_set_aside(crawl, two_folders):
    assert len(crawl(f"{two_folders.url}/", keywords={"kelp": 1})) == 120
    assert crawl.outcome(f"{two_folders.url}/north/119") == ("set_aside", "low_score")
