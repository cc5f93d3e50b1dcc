"""Spiders on several machines: each has a data folder of its own, and they meet only in PostgreSQL."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from shared.store import crawl_report, frontier, spiders, tables, topics
from shared.store.database import Database
from shared.topic.topic import Seed, Topic
from spider.crawler import Crawler, CrawlJob
from spider.liveness import Liveness
from spider.scheduler import Quota, Scheduler
from tests.support.site import page
from tests.support.stock import every_record

pytestmark = pytest.mark.postgresql


@pytest.fixture
def overrides(postgresql):
    return postgresql


@pytest.fixture
def machine(settings, tmp_path):
    def machine(name):
        (tmp_path / name).mkdir()
        return opened.enter_context(Database(settings.model_copy(update={"home": tmp_path / name})))

    with contextlib.ExitStack() as opened:
        yield machine


def planted(database, *urls, **fields):
    with database.write() as connection:
        topic = topics.add(connection, Topic(**{"name": "all", "seeds": tuple(map(Seed, urls))} | fields))
        frontier.plant(connection, topic)
    return topic


def crawl_to_the_end(database, topic):
    crawler = Crawler(database, CrawlJob(topic.id))
    with crawler.running():
        while crawler.step():
            pass
    return crawler.fetched.total()


def fall_silent(database):
    with database.write() as connection:
        connection.execute(tables.spiders.update().values(beat_at=0))


def test_three_spiders_fetch_each_page_once_and_keep_each_hosts_delay(database, machine, new_site):
    sites = [new_site() for _ in range(6)]
    for site in sites:
        for n in range(8):
            site.pages[f"/{n}"] = page(f"{site.port} {n}", [f"{each.url}/{(n + 1) % 8}" for each in sites])
    topic = planted(database, *(f"{site.url}/0" for site in sites), delay=0.1)
    machines = [machine(name) for name in "abc"]
    for each in machines:  # too few threads for one to take every host
        each.settings = each.settings.model_copy(update={"crawl_threads": 2})
    with ThreadPoolExecutor(3) as pool:
        shares = list(pool.map(crawl_to_the_end, machines, [topic] * 3))
    assert sum(shares) == len(every_record(database)) == 48 and max(shares) < 48
    for site in sites:
        assert sorted(site.paths) == sorted(site.pages)
        assert min(later.at - earlier.at for earlier, later in pairwise(site.requests)) >= 0.1


def test_claiming_skips_what_another_spider_is_claiming(database):
    topic = planted(database, "https://a.example/", "https://b.example/")
    with database.write() as one, database.write() as other:
        other.exec_driver_sql("SET LOCAL lock_timeout = '1ms'")
        first = Scheduler("one").claim(one, Quota(topic.id, 1))
        second = Scheduler("other").claim(other, Quota(topic.id, 5))
    assert sorted(each.host for (each,) in first + second) == ["a.example", "b.example"]


def test_a_silent_spiders_work_returns_and_it_stays_listed_until_it_is_replaced(database, machine):
    topic = planted(database, "https://a.example/")
    dead, living = (
        Liveness(machine("a"), "http://a.example:8002"),
        Liveness(database, "http://b.example:8002"),
    )
    dead.beat()
    with database.write() as connection:
        Scheduler(dead.id).claim(connection, Quota(topic.id, 1))

    def after_a_beat(liveness):
        liveness.beat()
        with database.read() as connection:
            listed = {spider.id for spider in spiders.every(connection)}
            return crawl_report.count_states(connection, topic.id)["waiting"], dead.id in listed

    assert after_a_beat(living) == (0, True)
    fall_silent(database)
    assert after_a_beat(living) == (1, True)
    assert after_a_beat(Liveness(database, "http://a.example:8002")) == (1, False)


def test_what_a_spider_reports_after_it_was_taken_for_dead_is_dropped(database, machine, site):
    is_asked, may_answer = threading.Event(), threading.Event()
    site.pages["/"] = lambda _: is_asked.set() or (may_answer.wait(90) and page("stale"))
    topic = planted(database, f"{site.url}/")
    frozen = Crawler(machine("a"), CrawlJob(topic.id))
    with frozen.running():
        while not is_asked.is_set():
            frozen.step()
        site.pages["/"] = page("fresh")
        fall_silent(database)
        crawl_to_the_end(database, topic)
        may_answer.set()
        while frozen.step():
            pass
    assert [record.title for record in every_record(database)] == ["fresh"] and not frozen.fetched


def test_two_topics_crawl_the_same_sites_from_two_machines(database, machine, new_site):
    sites = [new_site() for _ in range(4)]
    for site in sites:
        for n in range(6):
            site.pages[f"/{n}"] = page(f"{site.port} {n}", [f"{each.url}/{(n + 1) % 6}" for each in sites])
    both = [planted(database, *(f"{site.url}/0" for site in sites), name=name) for name in "ab"]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(crawl_to_the_end, map(machine, "ab"), both)) == [24, 24]
    assert [sorted(record.topics) for record in every_record(database)] == [["a", "b"]] * 24
