import socket

import pytest

from shared.store import frontier, topics
from shared.topic.keywords import preset_keywords
from shared.topic.topic import Seed, Topic
from spider.crawler import Crawler, CrawlJob
from tests.support.stock import every_record


class Crawl:
    """One topic, crawled in this process."""

    def __init__(self, database):
        self.database = database

    def __call__(self, *seeds, max_pages=None, **fields):
        fields.setdefault("keywords", preset_keywords(fields["preset"]) if "preset" in fields else {})
        seeds = tuple(Seed(seed) if isinstance(seed, str) else seed for seed in seeds)
        with self.database.write() as connection:
            self.topic = topics.add(connection, Topic(**{"name": "test", "seeds": seeds} | fields))
        return self.go_on(max_pages)

    def go_on(self, max_pages=None):
        crawler = self.crawler = Crawler(self.database, CrawlJob(self.topic.id, max_pages))
        with crawler.running():
            while crawler.step():
                pass
        return self.titles

    def again(self):
        with self.database.write() as connection:
            frontier.revisit(connection, self.topic.id, everything=True)
        return self.go_on()

    @property
    def records(self):
        return every_record(self.database)

    @property
    def titles(self):
        return sorted(record.title for record in self.records)

    def address(self, url):
        with self.database.read() as connection:
            return frontier.find(connection, self.topic.id, url)

    def outcome(self, url):
        address = self.address(url)
        return address and (address.state, address.reason)


@pytest.fixture
def crawl(database):
    return Crawl(database)


@pytest.fixture
def example_hosts(monkeypatch):
    """Every name under .example is this machine. The guard still has to be told so."""
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest, **options: real(
            "127.0.0.1" if host.endswith(".example") else host, *rest, **options
        ),
    )


@pytest.fixture
def quick_retries(monkeypatch):
    """The first two retries at once. The later ones still lie beyond what a crawl sits out."""
    monkeypatch.setattr("spider.pipeline.RETRY_SECONDS", (0, 0, 120, 1800))
