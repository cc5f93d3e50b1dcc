"""The topic, crawl, why and seeds commands, as a user runs them."""

import json

import pytest

from tests.support.command import eventually
from tests.support.site import page


@pytest.fixture
def kelp(site, bole):
    site.pages = {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /closed"),
        "/": page("home", ["/kelp", "/sand", "/moved", "/lost"]),
        "/kelp": page("Kelp", text="Kelp forests shelter otters. Kelp grows fast."),
        "/sand": page("Sand"),
        "/moved": (301, {"Location": "/kelp"}, ""),
    }
    bole.set(crawl_delay=0)
    bole.run("topic", "add", "sea", "--keyword", "kelp:2", "--seed", site.url)
    return site


def test_why_explains_each_kind_of_address(bole, kelp):
    assert "4 pages fetched, 1 on topic" in bole.run("crawl", "sea").stderr
    assert bole.search("otter") == ["Kelp"]
    for url, said in {
        f"{kelp.url}/moved": "In the index, as record",
        f"{kelp.url}/sand": "off topic",
        f"{kelp.url}/lost": "[failed] It is gone (status 404)",
        f"{kelp.url}/closed/a": "robots.txt forbids",
        "https://else.example/": "outside the seeds' domains",
    }.items():
        assert said in bole.run("why", url).stdout
    assert "It is gone" in bole.run("topic", "show", "sea").stdout


def test_changing_and_deleting_a_topic_say_what_becomes_of_its_records(bole, kelp):
    bole.run("crawl", "sea")
    assert (
        "Its 1 records stay"
        in bole.run("topic", "edit", "sea", "--drop-keyword", "kelp", "--keyword", "sand").stderr
    )
    bole.run("crawl", "sea")
    assert sorted(record["title"] for record in bole.export()) == ["Kelp", "Sand"]
    assert "and 2 records. 0 records stay" in bole.run("topic", "remove", "sea", "--delete-records").stderr
    assert bole.search("kelp") == []


def test_keywords_come_from_samples_and_go_through_a_file(bole, kelp, tmp_path):
    (tmp_path / "sample.txt").write_text("固态电解质决定电池的寿命。电解质越薄越好。")
    bole.run(
        "topic", "add", "one", "--sample", "sample.txt", "--sample", f"{kelp.url}/kelp", "--keyword", "锂:3"
    )
    saved = bole.run("topic", "keywords", "one").stdout
    assert saved.startswith("锂\t3\n") and "电解质\t" in saved and "kelp\t" in saved
    (tmp_path / "saved.txt").write_text(saved)
    bole.run("topic", "add", "two", "--keywords-file", "saved.txt")
    assert bole.run("topic", "keywords", "two").stdout == saved


def test_a_crawl_that_reaches_no_seed_fails_with_the_cause(bole, site):
    bole.run("topic", "add", "lost", "--seed", f"{site.url}/nowhere")
    assert "status 404" in bole.run("crawl", "lost", "--delay", 0, status=1).stderr


def test_the_spider_works_on_active_topics_only(bole, kelp, new_site):
    paused = new_site()
    bole.run("topic", "add", "later", "--seed", paused.url)
    bole.run("topic", "pause", "later")
    spider = bole.serve("spider")
    eventually(lambda: "Nothing more is due" in spider.log())
    assert bole.search("otter") == ["Kelp"] and not paused.requests
    bole.run("topic", "resume", "later")
    eventually(lambda: paused.paths)


def test_a_preview_shows_entries_and_paging_and_fetches_neither(bole, site):
    site.pages["/list"] = page("Staff", {"/p/1": "Ada Quill", "/p/2": "Bo Marlow", "/list?page=2": "Next"})
    shown = bole.run("topic", "preview", f"{site.url}/list")
    assert (
        "Bo Marlow" in shown.stdout
        and "2 entries and 1 more list pages" in shown.stderr
        and site.paths == ["/list"]
    )
    assert (
        "not a valid CSS selector"
        in bole.run("topic", "preview", site.url, "--selector", "a[", status=1).stderr
    )


def test_metasearch_ranks_sites_for_an_admin_to_accept(bole, site):
    results = [
        {
            "url": "https://shoes.example/",
            "title": "Shoes",
            "content": "Boots and sandals, some the colour of kelp, at low prices",
        },
        {"url": "https://kelp.example/a", "title": "Kelp forests", "content": "Kelp \x1b[31mbiology"},
        {"url": "javascript:alert(1)"},
    ]
    site.otherwise = 200, {"Content-Type": "application/json"}, json.dumps({"results": results})
    bole.run("topic", "add", "sea", "--keyword", "kelp")
    assert "searxng_url" in bole.run("seeds", "find", "sea", status=1).stderr
    bole.set(searxng_url=site.url)
    rows = bole.run("seeds", "find", "sea").stdout.splitlines()[1:]
    assert [row.split()[2] for row in rows] == ["https://kelp.example/a", "https://shoes.example/"]
    assert site.paths == ["/search?q=kelp&format=json"]
    assert site.requests[0].headers["Accept-Language"]
    site.otherwise = 200, {}, json.dumps({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]})
    assert "bing (CAPTCHA)" in bole.run("seeds", "find", "sea").stderr
    assert "has 1 seeds" in bole.run("seeds", "accept", "sea", "https://kelp.example/a").stderr
    site.otherwise = 403, {}, ""
    assert "search.formats" in bole.run("seeds", "find", "sea", status=1).stderr
