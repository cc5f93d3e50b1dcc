import pytest

from shared.store import tables
from spider.link_prediction import LinkModel
from tests.support.site import chinese_profile, filler, page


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


def test_a_roster_that_nothing_links_to_is_found_in_a_folder_over_a_person(crawl, site):
    names = {f"/school/staff/{at}.htm": name for at, name in enumerate(["沈知微", "陆闻舟", "方既白"])}
    site.pages = {path: chinese_profile(name) for path, name in names.items()}
    site.pages |= {
        "/": page("School", {"/school/staff/0.htm": "沈知微"}),
        "/school/staff/": page("All", names),
    }
    assert len(crawl(f"{site.url}/", preset="talent")) == 3
    assert crawl.outcome(f"{site.url}/school/") == ("done", "no_folder_page")


def test_effort_leaves_a_folder_that_yields_nothing(crawl, site):
    """Each of its pages links to more that look a little better than the way out."""
    site.otherwise = lambda request: page(
        request.path, {f"/teaching/{filler(request.path + each, 1)[:-1]}.htm": "Lab" for each in "abc"}
    )
    site.pages = {
        "/": page("School", {"/teaching/a.htm": "Lab", "/x.htm": "more"}),
        "/x.htm": chinese_profile("沈知微"),
    }
    assert crawl(f"{site.url}/", preset="talent", max_pages=12) == ["沈知微"]
