"""Several addresses of a host share one lease, whatever the delay."""

import threading
import time
from itertools import pairwise

import pytest

from shared.fetch.site_rules import Rule
from shared.store import sites
from spider.crawler import Crawler, CrawlJob
from spider.runs import Run
from tests.support.site import HTML, page

PAGES = 70


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def many(site):
    site.pages = {f"/{n}": page(f"page {n}") for n in range(PAGES)}
    site.pages["/"] = page("home", list(site.pages))
    return site


def test_every_page_is_asked_for_once_and_the_budget_is_exact(crawl, many):
    assert len(crawl(many.url + "/", max_pages=30)) == len(many.paths) == 30
    assert len(crawl.go_on()) == len(many.paths) == PAGES + 1


def test_a_run_ends_when_the_host_asks_for_a_pause(crawl, many):
    refused_at = []

    def busy_once(_request):
        if refused_at:
            return page("page 40")
        refused_at.append(time.monotonic())
        return 429, HTML | {"Retry-After": "1"}, "busy"

    many.pages["/40"] = busy_once
    assert len(crawl(many.url + "/")) == PAGES + 1
    assert min(asked.at for asked in many.requests if asked.at > refused_at[0]) >= refused_at[0] + 1


def test_a_small_notice_ends_a_run_at_once(crawl, many):
    many.pages |= {f"/{n}": page("提示", text="访问过于频繁") for n in range(5, PAGES)}
    crawl(many.url + "/", max_pages=20)
    assert len(many.paths) < 15


def test_large_notices_that_were_fetched_ahead_count_as_one(crawl, many, monkeypatch):
    monkeypatch.setattr("spider.runs.RUN_SECONDS", 60)
    monkeypatch.setattr("spider.crawler.PAGES_TO_LENGTHEN_RUN", 1)  # or the first pages go one by one
    pages, padding = many.pages, f"<!--{' ' * 20_000}-->"
    notices = iter([page("Notice", text="The site is down for maintenance.") + padding] * 8)
    many.pages = {"/": pages["/"]}
    many.otherwise = lambda asked: next(notices, pages[asked.path]) if asked.path in pages else (404, {}, "")
    assert len(crawl(many.url + "/")) == PAGES + 1  # eight failures in a row would have suspended the host
    assert next(notices, None) is None


def test_a_run_leaves_a_small_budget_to_better_links_that_are_yet_to_be_found(crawl, site):
    elsewhere = [f"/other/{n}" for n in range(30)]
    site.pages = {path: page(path) for path in elsewhere}
    site.pages |= {f"/cs/{n}": page(f"cs {n}", [f"/cs/{n + 1}"]) for n in range(12)}
    site.pages["/cs/"] = page("cs", ["/cs/0", *elsewhere])
    assert set(crawl(site.url + "/cs/", max_pages=11)) == {"cs", *(f"cs {n}" for n in range(10))}


def test_a_killed_spiders_whole_run_is_taken_up(bole, many, overrides):
    bole.set(**overrides, crawl_delay=0)
    reached, killed = threading.Event(), threading.Event()
    many.pages["/60"] = lambda _: reached.set() or (killed.wait() and page("page 60"))
    bole.run("topic", "add", "all", "--seed", many.url)
    first = bole.start("crawl", "all")
    assert reached.wait(90)
    first.kill()
    first.wait()
    killed.set()
    bole.run("crawl", "all")
    assert sorted(record["url"] for record in bole.export()) == sorted(many.url + path for path in many.pages)


def _large(site):
    site.pages |= {path: markup + f"<!--{' ' * 20_000}-->" for path, markup in site.pages.items()}


def _step_until(crawl, done):
    crawler = Crawler(crawl.database, CrawlJob(crawl.topic.id, delay=0.3))
    with crawler.running():
        while not done() and crawler.step():
            pass


def test_pages_share_commits_and_the_delay_holds(crawl, many, monkeypatch):
    _large(many)
    lengths, make = [], Run.make
    monkeypatch.setattr(Run, "make", lambda run: lengths.append(len(run.visits)) or make(run))
    assert len(crawl(many.url + "/", delay=0.05, max_pages=40)) == 40
    assert max(lengths) > 1
    assert min(later.at - earlier.at for earlier, later in pairwise(many.requests)) >= 0.05


def test_stopping_keeps_what_a_run_has_fetched(crawl, many, monkeypatch):
    monkeypatch.setattr("spider.crawler.WIND_UP_SECONDS", 60)
    _large(many)
    crawl(many.url + "/", max_pages=34)
    _step_until(crawl, lambda: len(many.paths) >= 36)
    assert len(crawl.titles) == len(many.paths) < PAGES


def test_blocking_a_site_ends_its_run(crawl, many, database, monkeypatch):
    monkeypatch.setattr("spider.crawler.CHORES_SECONDS", 0.05)
    monkeypatch.setattr("spider.runs.RUN_SECONDS", 1000)
    crawl(many.url + "/", max_pages=20)
    monkeypatch.setattr(
        "spider.runs.Run._pause", lambda run: 600 * bool(run.visits[0].reply)
    )  # until a recall

    def block(_request):
        with database.write() as connection:
            sites.keep(connection, Rule("127.0.0.1", blocked=True))
        return page("the last")

    many.pages = dict.fromkeys(many.pages, block)
    assert crawl.go_on()[-1] == "the last"
    assert len(many.paths) == 21
