"""What admins and curators have decided steers the crawl."""

from dataclasses import replace
from itertools import pairwise

from shared.curation import summaries
from shared.fetch.site_rules import Rule
from shared.store import classifiers, edits, erasures, frontier, sites, topics
from tests.support.site import HTML, chinese_profile, filler, page


def keep(database, site, **rule):
    with database.write() as connection:
        sites.keep(connection, Rule(f"127.0.0.1:{site.port}", **rule))


def test_a_blocked_site_is_not_asked_until_the_block_is_lifted(crawl, database, site):
    site.pages = {"/": page("home", ["/a", "/b"]), "/a": page("a"), "/b": page("b")}
    crawl(f"{site.url}/", max_pages=1)
    keep(database, site, blocked=True)
    asked = len(site.requests)
    assert crawl.again() == ["home"] and len(site.requests) == asked
    assert crawl.outcome(f"{site.url}/a") == crawl.outcome(f"{site.url}/") == ("set_aside", "blocked")
    keep(database, site)
    assert crawl.go_on() == ["a", "b", "home"]


def test_a_slowed_site_is_asked_slowly_and_a_trusted_one_is_not_held(crawl, database, new_site):
    slowed, trusted = new_site(), new_site()
    slowed.pages["/"], trusted.pages["/"] = page("slowed"), page("trusted")
    keep(database, slowed, delay=0.3)
    keep(database, trusted, trusted=True)
    crawl(f"{slowed.url}/", f"{trusted.url}/", hold=True)
    assert min(later.at - earlier.at for earlier, later in pairwise(slowed.requests)) >= 0.3
    assert {record.title: record.is_searchable for record in crawl.records} == {
        "slowed": False,
        "trusted": True,
    }


def test_fetching_afresh_believes_neither_validators_nor_the_old_robots_txt(crawl, database, site):
    def stubborn(text):
        fresh = 200, HTML | {"ETag": '"same"'}, page("home", ["/a"], text=text)
        return lambda request: (304, {}, "") if request.headers["If-None-Match"] else fresh

    site.pages = {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /a"),
        "/": stubborn("Old."),
        "/a": page("a"),
    }
    crawl(f"{site.url}/", budget=1)
    site.pages |= {"/robots.txt": (200, {}, ""), "/": stubborn("New.")}
    with database.write() as connection:
        assert sites.fetch_afresh(connection, "127.0.0.1") == 1
    crawl.go_on()
    assert "New." in crawl.records[0].text
    assert [each.path for each in site.requests].count("/robots.txt") == 2


def test_an_erased_person_leaves_no_address_behind(crawl, database, site):
    site.pages = {"/": page("home", ["/known", "/moved"]), "/moved": chinese_profile("沈若兰")}
    with database.write() as connection:
        email = {"email": f"t{sum(map(ord, '沈若兰'))}@qinglan.example"}
        erasures.remember(
            connection, erasures.fingerprints(database.erasure_key, [f"{site.url}/known"], email)
        )
    assert crawl(f"{site.url}/") == ["home"] and site.paths == ["/", "/moved"]
    assert crawl.address(f"{site.url}/known") is crawl.address(f"{site.url}/moved") is None


def test_keeping_and_hiding_steer_the_next_crawl(crawl, database, site):
    texts = {"north": "kelp forest ecology otter survey", "south": "kelp snack discount shop offer"}

    def add_pages(numbers):
        for n in numbers:
            for folder, text in texts.items():
                site.pages[f"/{folder}/{n}"] = page(
                    f"{folder} {n}", text=f"{text} {filler(folder + str(n), 8)}"
                )
        site.pages["/"] = page("home", [path for path in site.pages if path != "/"])

    add_pages(range(8))
    crawl(f"{site.url}/", keywords={"kelp": 1})
    with database.write() as connection:
        for folder, status in ("north", "kept"), ("south", "hidden"):
            ids = [record.id for record in crawl.records if folder in record.title]
            edits.set_status(connection, ids, status, "ada@bole.example")
    summaries.catch_up(database)
    assert classifiers.retrain(database, crawl.topic.id)
    add_pages(range(8, 40))
    with database.write() as connection:
        frontier.revisit(connection, crawl.topic.id, everything=True)
    crawl.go_on(17 + 24)
    new = [record for record in crawl.records if record.status == "new"]
    assert sum("north" in record.title for record in new) >= 20
    assert {(record.title[:5], record.held) for record in new} == {("north", False), ("south", True)}


def test_a_page_in_flight_is_judged_by_the_keywords_that_were_set_meanwhile(crawl, database, site):
    def change_the_topic(_request):
        site.pages["/"] = page("Sand", text="Sand and more sand.")
        with database.write() as connection:
            topics.revise(connection, crawl.topic, replace(crawl.topic, keywords={"sand": 1}))
        return site.pages["/"]

    site.pages["/"] = change_the_topic
    assert crawl(f"{site.url}/", keywords={"kelp": 1}) == ["Sand"]
