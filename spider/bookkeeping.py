"""What grows with the crawl is done on a thread of its own: ranks, queue sizes and the history."""

import contextlib
import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from shared.store import crawl_history, crawl_report, frontier
from shared.store.database import Database, DatabaseUnavailable
from spider import ranking
from spider.pipeline import Outcome

log = logging.getLogger(__name__)

ROUND_SECONDS = 2.0
QUIET_SECONDS = 5.0  # without a page, after which a topic is at rest
RANK_FROM, RANK_GROWTH = 50, 0.2  # ranks are computed again after this many pages, and this much growth
REST_FACTOR = 20  # a job rests this many times as long as it ran, so it never takes over the machine


@dataclass(slots=True)
class _Book:
    fetched: Counter[str] = field(default_factory=Counter)  # these two until they are written
    failed: Counter[str] = field(default_factory=Counter)
    noted_at: float = 0.0
    counted_at: float = 0.0
    unranked: int = 0
    ranked: int = 0
    rank_from: float = 0.0
    count_from: float = 0.0


class Bookkeeper:
    def __init__(self, database: Database) -> None:
        self.fetched: Counter[str] = Counter()  # by reason, since the start
        self.failed: Counter[str] = Counter()
        self.waiting: dict[int, int] = {}  # by topic, as last counted
        self._database = database
        self._books: defaultdict[int, _Book] = defaultdict(_Book)
        self._lock = threading.Lock()

    def note(self, outcome: Outcome) -> None:
        with self._lock:
            book = self._books[outcome.topic_id]
            book.noted_at = time.monotonic()
            if outcome.fetched:
                self.fetched[outcome.fetched] += 1
                book.fetched[outcome.fetched] += 1
                book.unranked += 1
            if outcome.failed:
                self.failed[outcome.failed] += 1
                book.failed[outcome.failed] += 1

    @contextlib.contextmanager
    def working(self, *, finishing: bool) -> Iterator[None]:
        """Unless `finishing`, leaving waits for no ranks: a service must stop promptly."""
        stop = threading.Event()
        thread = threading.Thread(target=self._work, args=(stop,), name="bookkeeper", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(None if finishing else ROUND_SECONDS)
            for topic_id, book in list(self._books.items()):
                self._write_history(topic_id, book, with_queues=finishing)
                if finishing and book.unranked:
                    self._rank(topic_id, book)

    def _work(self, stop: threading.Event) -> None:
        while not stop.wait(ROUND_SECONDS):
            try:
                for topic_id, book in list(self._books.items()):
                    self._catch_up(topic_id, book)
            except DatabaseUnavailable:
                continue  # the crawl loop says so
            except Exception:  # ranks must not end for good, and unnoticed
                log.exception("bookkeeping")

    def _catch_up(self, topic_id: int, book: _Book) -> None:
        now = time.monotonic()
        self._write_history(topic_id, book, with_queues=now >= book.count_from)
        is_at_rest = now - book.noted_at >= QUIET_SECONDS
        enough = 1 if is_at_rest else max(RANK_FROM, RANK_GROWTH * book.ranked)
        if book.unranked >= enough and now >= book.rank_from:
            self._rank(topic_id, book)

    def _write_history(self, topic_id: int, book: _Book, *, with_queues: bool) -> None:
        began, queues = time.monotonic(), {}
        if with_queues and book.noted_at >= book.counted_at:
            with self._database.read() as connection:
                queues = {
                    str(state): n for state, n in crawl_report.count_states(connection, topic_id).items()
                }
            book.counted_at, book.count_from = began, _rested(began)
            self.waiting[topic_id] = queues["waiting"]
        with self._lock:
            fetched, failed, book.fetched, book.failed = book.fetched, book.failed, Counter(), Counter()
        if fetched or failed or queues:
            with self._database.write(durable=False) as connection:
                if frontier.lock(connection, topic_id):
                    crawl_history.note(connection, topic_id, "fetched", fetched)
                    crawl_history.note(connection, topic_id, "failed", failed)
                    crawl_history.note(connection, topic_id, "queue", queues)
                    crawl_history.forget_old(connection, topic_id)

    def _rank(self, topic_id: int, book: _Book) -> None:
        began, pages = time.monotonic(), book.unranked
        book.ranked = ranking.rank_topic(self._database, topic_id)
        book.rank_from = _rested(began)
        with self._lock:
            book.unranked -= pages


def _rested(began: float) -> float:
    return began + REST_FACTOR * (time.monotonic() - began)
