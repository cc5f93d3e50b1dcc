"""Whatever is edited, the crawl ends as that of a new topic with those settings would."""

from dataclasses import replace

import pytest

from shared.curation import diagnosis
from shared.fetch.failure import FetchFailure
from shared.fetch.site_rules import Rule, Rules
from shared.store import crawl_report, topics
from shared.topic.preview import preview
from shared.topic.reasons import KEPT
from shared.topic.topic import Seed, Topic, typed_seeds
from tests.support.site import chinese_profile, page


@pytest.fixture
def overrides(either_database):
    return either_database | {"allow_private": ["*.example"], "render": "never"}


def kept(crawl):
    with crawl.database.read() as connection:
        done = crawl_report.addresses_in(connection, crawl.topic.id, "done", "", "", 0, 999)
        spent = topics.by_id(connection, crawl.topic.id).fetched
    return {row.url for row in done if row.reason in KEPT}, spent


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"mode": "index"}),
        ({"mode": "index"}, {"mode": "vertical"}),
        ({"exclude": ["/p/1"]}, {"exclude": ["/p/2"]}),
        ({"seeds": "a/list/1 a/other"}, {"seeds": "a/list/1"}),
        ({"seeds": "a/list/1 a/list/2", "mode": "index"}, {"seeds": "a/list/1"}),
        ({"seeds": "a/list/1 b/other"}, {"seeds": "a/list/1"}),
        ({}, {"seeds": "a/list/1 b/other"}),
    ],
    ids=str,
)
@pytest.mark.usefixtures("example_hosts")
def test_an_edit_midway(crawl, site, before, after):
    def settings(given):
        named = (each.split("/", 1) for each in given["seeds"].split())
        return given | {
            "seeds": tuple(Seed(f"http://{host}.example:{site.port}/{path}") for host, path in named)
        }

    site.otherwise = lambda request: page(request.headers["Host"] + request.path)
    site.pages["/other"] = page("Other", ["/far/1", "/far/2"])
    for number in 1, 2, 3:
        entries = {f"/p/{number}{each}": f"Entry {each}" for each in "12"}
        onward = {f"/list/{number + 1}": "下一页"} if number < 3 else {}
        elsewhere = {f"http://b.example:{site.port}/guest": "Guest"} if number == 1 else {}
        site.pages[f"/list/{number}"] = page(f"List {number}", entries | onward | elsewhere)
    first = {"seeds": "a/list/1"} | before
    crawl(max_pages=5, **settings(first))
    with crawl.database.write() as connection:
        old = topics.by_id(connection, crawl.topic.id)
        topics.revise(connection, old, replace(old, **settings(first | after)))
    crawl.go_on()
    edited = kept(crawl)
    crawl(name="new", **settings(first | after))
    assert edited == kept(crawl) and len(edited[0]) >= 6


@pytest.mark.parametrize(
    ("seed", "fields", "words"),
    [
        ("/list", {"mode": "index", "selector": "ol a"}, "selector matches no link"),
        ("/list", {"include": ["/nowhere"]}, "patterns"),
        ("/list", {"keywords": {"考古": 1}}, "matches the keywords"),
        ("/news", {}, "None of the pages is one person's"),
        ("/closed", {}, "robots.txt"),
        ("/app", {}, "Set render to auto"),
    ],
)
@pytest.mark.parametrize("either_database", [{}], ids=[""])
def test_a_crawl_that_finds_no_one_says_why(crawl, site, seed, fields, words):
    site.pages = {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /staff"),
        "/list": page("师资队伍", {"/p": "沈知微"}),
        "/p": chinese_profile("沈知微"),
        "/news": page("News", ["/more"]),
        "/more": page("More"),
        "/closed": page("People", ["/staff/1", "/staff/2"]),
        "/app": '<div id="app"></div><script src="/app.js"></script>',
    }
    crawl(site.url + seed, preset="talent", **fields)
    with crawl.database.read() as connection:
        said = " ".join(
            each.text for each in diagnosis.notices(connection, crawl.topic, crawl.database.settings)
        )
    assert said.startswith("Nothing on topic was found.") and words in said


@pytest.mark.parametrize("either_database", [{}], ids=[""])
@pytest.mark.usefixtures("example_hosts")
def test_a_preview_asks_nothing_of_a_blocked_site(settings, site):
    blocked = f"http://www.b.example:{site.port}/list"
    site.pages["/hop"] = 302, {"Location": blocked}, ""
    for url in blocked, f"{site.url}/hop":
        with pytest.raises(FetchFailure, match="blocked"):
            preview(Seed(url), Topic(name="a"), settings, Rules([Rule("b.example", blocked=True)]))
    assert site.paths == ["/hop"]


@pytest.mark.parametrize(
    "typed",
    [
        "https://a.example/、https://b.example/x,1.htm",
        "a.example b.example/x,1.htm",
        "a.example、b.example/x,1.htm。",
        "a.example, b.example/x,1.htm;",
        "https://a.example/;https://b.example/x,1.htm",
        "1. a.example\r\n\r\n2、https://b.example/x,1.htm",
        "（1）a.example\u3000（2）b.example/x,1.htm",
    ],
)
def test_seeds_are_read_as_people_list_them(typed):
    assert [seed.url for seed in typed_seeds(typed)] == ["https://a.example/", "https://b.example/x,1.htm"]
    assert [seed.url for seed in typed_seeds("a.example/my cv.pdf")] == ["https://a.example/my%20cv.pdf"]
