"""What a crawl waits for too long, unless it sees to it."""

import time

from shared.store import frontier
from shared.store.tables import addresses
from spider import pipeline
from tests.support.site import page

DAY = 24 * 3600


def test_a_crawl_goes_on_after_the_clock_was_set_back(crawl, site, monkeypatch, caplog):
    answers = iter([(503, {}, "")])
    site.pages = {"/": page("Home", ["/a", "/b"]), "/a": lambda _: next(answers, page("A")), "/b": page("B")}
    with monkeypatch.context() as patch:
        real = time.time
        patch.setattr(time, "time", lambda: real() + DAY)
        crawl(f"{site.url}/", max_pages=2, recrawl_days=1)
    assert crawl.go_on() == ["A", "B", "Home"]
    assert crawl.address(f"{site.url}/").due_at < time.time() + DAY and "set back" in caplog.text


def test_a_file_that_timed_out_is_tried_again_ever_more_seldom(crawl, database, site, monkeypatch):
    def after(seconds):
        with database.write() as connection:
            times = {name: addresses.c[name] - seconds - 1 for name in ("due_at", "visited_at")}
            connection.execute(addresses.update().values(times))
            assert frontier.revisit(connection, crawl.topic.id)
        return crawl.go_on()

    site.pages["/"], waits = page("Report"), []
    with monkeypatch.context() as patch:
        patch.setattr(pipeline.storing, "store", lambda *_: ("too_slow", ""))
        crawl(f"{site.url}/")
        for _ in range(5):
            waits.append(crawl.address(f"{site.url}/").due_at - time.time())
            after(waits[-1])
    assert waits[0] <= 120 and waits == sorted(waits) and waits[3] < 29 * DAY < waits[4]
    assert after(waits[-1] + DAY) == ["Report"]
