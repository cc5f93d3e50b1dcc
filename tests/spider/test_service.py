import threading

import pytest

from shared.store import crawl_history, topics
from shared.store.crawl_history import HOUR, MINUTE
from shared.topic.topic import Seed, Topic
from spider.crawler import Crawler
from spider.service import collector, create_app
from tests.support.site import HTML, page


def health(crawler):
    reply = create_app(crawler).test_client().get("/healthz")
    return reply.status_code, reply.json["state"]


def test_an_idle_spider_is_healthy_however_long_and_a_silent_loop_is_not(database):
    crawler = Crawler(database)
    with crawler.running():
        crawler.progressed_at -= 9999
        crawler.step()
        assert health(crawler) == (200, "idle")
        crawler.stepped_at -= 9999
        assert health(crawler) == (503, "stuck")


def test_a_loop_that_turns_while_due_work_never_ends_is_stuck(database, site):
    is_asked, may_answer = threading.Event(), threading.Event()
    site.pages["/"] = lambda _: is_asked.set() or (may_answer.wait(90) and page("late"))
    with database.write() as connection:
        topics.add(connection, Topic(name="all", seeds=(Seed(f"{site.url}/"),)))
    crawler = Crawler(database)
    with crawler.running():
        while not is_asked.is_set():
            crawler.step()
        assert health(crawler) == (200, "working")
        crawler.progressed_at -= 9999
        crawler.step()
        assert health(crawler) == (503, "stuck")
        may_answer.set()
        while not crawler.fetched:
            crawler.step()
        assert health(crawler)[0] == 200


def test_pages_and_failures_reach_the_metrics_and_the_history(crawl, site, database, quick_retries):
    site.pages = {"/": page("home", ["/lost", "/broken"]), "/broken": (500, HTML, "")}
    crawl(f"{site.url}/")
    samples = {
        (sample.name, sample.labels.get("reason")): sample.value
        for metric in collector(crawl.crawler).collect()
        for sample in metric.samples
    }
    assert samples["bole_spider_pages_fetched_total", "stored"] == samples["bole_spider_waiting", None] == 1
    assert samples["bole_spider_failures_total", "server_error"] == 3
    with database.read() as connection:
        assert crawl_history.totals(connection, "failed", 900) == {"server_error": 3, "gone": 1}
        assert crawl_history.totals(connection, "fetched", 7 * 86400) == {"stored": 1, "gone": 1}


@pytest.mark.parametrize(("days", "left"), [(0.5, [1, 1]), (2, [0, 1]), (91, [0, 0])])
def test_the_history_forgets_minutes_after_a_day_and_hours_after_ninety(database, monkeypatch, days, left):
    with database.write() as connection:
        topic = topics.add(connection, Topic(name="all"))
        crawl_history.note(connection, topic.id, "failed", {"timeout": 1})
        later = crawl_history.time.time() + days * 86400
        monkeypatch.setattr(crawl_history.time, "time", lambda: later)
        crawl_history.forget_old(connection, topic.id)
        assert [len(crawl_history.series(connection, "failed", span, 0)) for span in (MINUTE, HOUR)] == left
