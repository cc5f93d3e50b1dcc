"""Whether claiming work, the spider's memory and PageRank keep their cost as a crawl grows.

    python benchmarks/frontier.py [ADDRESSES]

It compares a thousand waiting addresses with a million, or ADDRESSES, and PageRank over a tenth of that with
the whole. Times are CPU, on SQLite. A proxy on loopback answers for every host: nothing leaves the machine.
"""

import contextlib
import multiprocessing
import random
import resource
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import sqlalchemy as sql

from shared.settings import Settings
from shared.store import frontier, tables, topics
from shared.store.database import Database, batches
from shared.store.frontier import Offer
from shared.topic.topic import Topic
from spider import ranking
from spider.crawler import Crawler, CrawlJob
from spider.scheduler import Quota, Scheduler

CLAIMS, CRAWLED_PAGES, LINKS_A_PAGE = 500, 1000, 30
ADDRESSES_A_HOST = 50
FEATURES = "parent=off other body=True&off host=h.example shape=h.example/p/# depth=2 a=kelp a=forest"
TOPIC = 1


def settings_of(home: Path, proxy: str | None = None) -> Settings:
    return Settings(home=home, database_url=None, proxy=proxy, allow_private=["*.example"], crawl_delay=0)


@contextlib.contextmanager
def frontier_of(size: int) -> Iterator[Database]:
    """Half of the addresses are on one host, and the rest on many small ones."""
    chance = random.Random(1)
    offers = (
        Offer(f"http://h{n % 2 * (n // ADDRESSES_A_HOST)}.example/p/{n}", chance.random(), features=FEATURES)
        for n in range(size)
    )
    with tempfile.TemporaryDirectory() as home, Database(settings_of(Path(home))) as database:
        with database.write() as connection:
            topics.add(connection, Topic(name="kelp", mode="wide", keywords={"kelp": 1}))
        for batch in batches(offers, 50_000):
            with database.write(durable=False) as connection:
                frontier.offer(connection, TOPIC, None, batch)
        yield database


def claim_milliseconds(database: Database) -> float:
    """To claim the best address, finish it and free its host, in a transaction."""
    scheduler, began = Scheduler("benchmark"), time.process_time()
    for _ in range(CLAIMS):
        with database.write(durable=False) as connection:
            ((address,),) = scheduler.claim(connection, Quota(TOPIC, 1))
            scheduler.free(connection, address, {})
            frontier.change(connection, address.id, state="done", due_at=None)
            frontier.refresh_queues(connection, TOPIC, [address.host])
    return (time.process_time() - began) * 1000 / CLAIMS


class Proxy(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        chance = random.Random(self.path)
        text = " ".join("".join(chance.choices("abcdefghij", k=6)) for _ in range(300))
        links = "".join(f'<a href="/q/{chance.random()}">kelp</a> ' for _ in range(LINKS_A_PAGE))
        self.send_response(404 if self.path.endswith("/robots.txt") else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f"<title>Kelp</title><p>Kelp forests. {text}</p>{links}".encode())

    def log_message(self, *_: object) -> None:
        pass


def crawl(home: Path, proxy: str) -> str:
    with Database(settings_of(home, proxy)) as database:
        crawler = Crawler(database, CrawlJob(TOPIC, CRAWLED_PAGES))
        with crawler.running():
            while crawler.step():
                pass
    reader = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return f"{crawler.fetched.total()} pages: spider {peak_mb():.0f} MB, each reader {reader:.0f} MB"


def rank(home: Path) -> str:
    with Database(settings_of(home)) as database:
        began = time.process_time()
        pages = ranking.rank_topic(database, TOPIC)
        seconds = time.process_time() - began
    return (
        f"PageRank of {pages:,}: {seconds:.1f} s, {seconds * 1e6 / pages:.0f} µs a page, {peak_mb():.0f} MB"
    )


def peak_mb() -> float:
    """Linux's own count: `getrusage` would include what the parent held."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def apart(job: Callable[..., str], *arguments: object) -> str:
    """In a new process, so that the memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(job, arguments)


def store_as_crawled(database: Database, size: int) -> None:
    """Make all the addresses stored pages, whose links favour a few."""
    chance, c, zero = np.random.default_rng(1), tables.addresses.c, sql.literal(0)
    record_id, text = sql.cast(c.id, sql.Text), sql.literal("")
    columns: dict[sql.Table, dict[str, sql.ColumnElement[object]]] = {
        tables.records: {
            "id": record_id,
            "origin": sql.literal("crawl"),
            "created_at": zero,
            "updated_at": zero,
        },
        tables.memberships: {"record_id": record_id, "topic_id": c.topic_id, "relevance": c.priority},
        tables.pages: {"record_id": record_id, "url": c.url, "first_seen": zero, "last_seen": zero}
        | {"title": text, "text": text, "headings": sql.literal("[]"), "evidence": sql.literal("{}")},
    }
    with database.write(durable=False) as connection:
        for table, values in columns.items():
            rows = sql.select(*values.values())
            connection.execute(table.insert().from_select(list(values), rows))
        for batch in batches(range(1, size + 1), 10_000):
            targets = (1 + size * chance.random((len(batch), LINKS_A_PAGE)) ** 3).astype("<i8")
            links = [
                {"source_id": n, "targets": row.tobytes()} for n, row in zip(batch, targets, strict=True)
            ]
            connection.execute(tables.links.insert(), links)


def main(size: int = 1_000_000) -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        for waiting in 1000, size:
            with frontier_of(waiting) as database:
                print(f"{waiting:,} waiting: a claim costs {claim_milliseconds(database):.2f} ms", flush=True)
                print(
                    " ",
                    apart(crawl, database.settings.home, f"http://127.0.0.1:{proxy.server_port}"),
                    flush=True,
                )
        proxy.shutdown()
    for pages in size // 10, size:
        with frontier_of(pages) as database:
            store_as_crawled(database, pages)
            print(apart(rank, database.settings.home), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
