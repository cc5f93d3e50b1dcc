"""Real processes on one frontier."""

import signal
import threading
from itertools import pairwise

import pytest

from tests.support.command import eventually
from tests.support.site import page


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def dozen(site, bole, overrides):
    bole.set(**overrides, crawl_delay=0)
    site.pages = {f"/{n}": page(f"page {n}") for n in range(12)}
    site.pages["/"] = page("home", list(site.pages))
    return site


def test_after_kill_9_the_next_run_takes_up_the_claimed_address_and_stores_nothing_twice(bole, dozen):
    reached, killed = threading.Event(), threading.Event()
    dozen.pages["/6"] = lambda _: reached.set() or (killed.wait() and page("page 6"))
    bole.run("topic", "add", "all", "--seed", dozen.url)
    first = bole.start("crawl", "all")
    assert reached.wait(90)
    first.kill()
    first.wait()
    killed.set()
    assert "[in progress]" in bole.run("why", f"{dozen.url}/6").stdout
    bole.run("crawl", "all")
    assert sorted(record["url"] for record in bole.export()) == sorted(
        dozen.url + path for path in dozen.pages
    )
    assert sorted(dozen.paths) == sorted([*dozen.pages, "/6"])


def test_ctrl_c_keeps_what_was_fetched_and_lets_the_rest_wait(bole, dozen):
    reached, stopped, sixth = threading.Event(), threading.Event(), dozen.pages["/6"]
    dozen.pages["/6"] = lambda _: reached.set() or (stopped.wait() and sixth)
    bole.run("topic", "add", "all", "--seed", dozen.url)
    crawl = bole.start("crawl", "all")
    assert reached.wait(90)
    crawl.send_signal(signal.SIGINT)
    assert crawl.wait() == 130, crawl.log()
    stopped.set()
    assert "[waiting]" in bole.run("why", f"{dozen.url}/6").stdout
    assert "In the index" in bole.run("why", f"{dozen.url}/5").stdout


def test_a_running_spider_and_a_crawl_share_the_work_and_the_delay(bole, dozen):
    spider = bole.serve("spider")
    bole.run("topic", "add", "all", "--seed", dozen.url, "--delay", 0.3)
    bole.run("crawl", "all")
    assert sorted(dozen.paths) == sorted(dozen.pages) and len(bole.export()) == 13
    assert min(later.at - earlier.at for earlier, later in pairwise(dozen.requests)) >= 0.3
    eventually(lambda: "Nothing more is due" in spider.log())
