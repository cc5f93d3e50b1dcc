"""Without a delay, several addresses of a host share one lease."""

import threading
import time

import pytest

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


def test_a_notice_of_maintenance_counts_once_though_the_run_had_fetched_ahead(crawl, many, monkeypatch):
    monkeypatch.setattr("spider.fetching.FETCHING_SECONDS", 60)
    pages, notices = many.pages, []

    def down_for_a_run(request):
        if len(many.requests) > 5 and len(notices) < 9:
            notices.append(request.path)
            return page("Notice", text="The site is down for maintenance.")
        return pages.get(request.path, (404, {}, ""))

    many.pages, many.otherwise = {}, down_for_a_run
    assert len(crawl(many.url + "/")) == PAGES + 1  # nine failures in a row would have suspended the host
    assert len(notices) == 9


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
