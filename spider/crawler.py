"""The crawl loop. Each turn, in one transaction, writes the visits that have ended and claims new ones."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile
from typing import Any

import sqlalchemy as sql

from shared.fetch import urls
from shared.store import frontier, topics
from shared.store.database import Database, DatabaseUnavailable
from shared.store.tables import addresses
from shared.topic.reasons import KEPT
from spider import pipeline, scans, storing
from spider.bookkeeping import Bookkeeper
from spider.clock import Clock
from spider.downloader import Downloader
from spider.fetching import Visit
from spider.liveness import Liveness
from spider.pipeline import Outcome
from spider.robots_cache import RobotsCache
from spider.scheduler import LONGEST_RUN, Quota, Scheduler
from spider.topic_crawl import TopicCrawl
from spider.topic_crawls import CrawlJob, TopicCrawls

__all__ = ["CrawlJob", "Crawler"]

SIT_OUT_SECONDS = 30  # a foreground crawl waits this long for a retry
CHORES_SECONDS = 1.0
WIND_UP_SECONDS = 1.0
LEAST_PAUSE = 0.02
LOOK_AGAIN_SECONDS = 0.1
PAGES_TO_LENGTHEN_RUN = 16
_DEADLOCK = "40P01"  # PostgreSQL's code


class Crawler:
    """With no job, it works through the active topics until it is stopped."""

    def __init__(self, database: Database, job: CrawlJob | None = None, address: str | None = None) -> None:
        self.settings = database.settings
        self.books = Bookkeeper(database)
        self.fetched = self.books.fetched
        self.in_flight: Counter[int] = Counter()  # by topic
        self.is_idle = self.has_work_due = False
        self.stepped_at = self.progressed_at = time.monotonic()
        self._database = database
        self._job = job
        self._clock = Clock(database)
        self._liveness = Liveness(database, address)
        self._scheduler = Scheduler(self._liveness.id)
        self._downloader = Downloader(self.settings)
        self._crawls = TopicCrawls(database, job, self._downloader.fetcher.guard, self._downloader.rendering)
        self._robots = RobotsCache()
        self._unprocessed: list[list[Visit]] = []
        self._chores_at = 0.0
        self._is_winding_up = False
        self._begun: set[int] = set()  # topics

    @property
    def kept(self) -> int:
        return sum(self.fetched[reason] for reason in KEPT)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, what was learnt is kept and the unfinished addresses wait again."""
        with (
            self.books.working(finishing=bool(self._job)),
            self._liveness.held(),
            self._downloader.working(),
        ):
            try:
                yield
                with contextlib.suppress(DatabaseUnavailable):  # they are then fetched again
                    self._wind_up()
            finally:
                self._crawls.save_models()

    def _wind_up(self) -> None:
        """Before stopping: write what the runs have brought, unless an answer keeps them waiting."""
        self._is_winding_up = True
        self._downloader.recall()
        until = time.monotonic() + WIND_UP_SECONDS
        self._turn()
        while self._downloader.out and (left := until - time.monotonic()) > 0:
            self._await_arrivals(left)
            self._turn()

    def step(self) -> bool:
        """Write what has arrived, start what is due, and wait for more. False when a job is done."""
        try:
            if time.monotonic() >= self._chores_at:
                self._clock.follow()
                self._liveness.beat()
                if self._crawls.refresh():
                    self._downloader.recall()
                self._chores_at = time.monotonic() + CHORES_SECONDS
            next_turn = self._turn()
        except DatabaseUnavailable as error:  # what has arrived is held, and written in a later turn
            for crawl in self._crawls.by_topic.values():
                crawl.forget_offers()
            if getattr(getattr(error.__cause__, "orig", None), "sqlstate", None) == _DEADLOCK:
                return True  # two topics met at the same rows, and the other has gone ahead
            raise
        self.is_idle = not self.in_flight and next_turn is None and not self._downloader.scans.by_topic
        if self.is_idle and self._job:
            return False
        pause = CHORES_SECONDS if next_turn is None else next_turn - time.time()
        self._await_arrivals(min(CHORES_SECONDS, max(LEAST_PAUSE, pause)))
        return True

    def _await_arrivals(self, seconds: float) -> None:
        self._unprocessed = self._downloader.arrivals(seconds)
        for visit in chain(*self._unprocessed, self._downloader.scans.finished()):
            if visit.fatal:
                raise visit.fatal

    def _turn(self) -> float | None:
        """Returns when there may be more to claim."""
        arrived = _by_topic(self._unprocessed)
        held = self._downloader.scans
        scanned, woken = list(takewhile(lambda visit: not visit.fatal, held.finished())), held.next_put_off()
        new = self._crawls.by_topic.keys() - self._begun
        with self._database.write(durable=False) as connection:
            left = [topic_id for topic_id in new if scans.any_wait(connection, topic_id)]
            changing = {*arrived, *_by_topic([scanned]), *woken.values(), *left}
            versions = {topic_id: frontier.lock(connection, topic_id) for topic_id in sorted(changing)}
            outcomes = [
                each for run in self._unprocessed for each in self._process_run(connection, run, versions)
            ]
            for visit in scanned:  # its host was freed when it was fetched
                outcomes += self._process_visits(connection, [visit], versions)
            for topic_id in left:  # by a spider that stopped
                scans.wake(connection, topic_id)
            for address_id, topic_id in woken.items():
                scans.wake(connection, topic_id, addresses.c.id == address_id)
            unread = held.by_topic - _by_topic([scanned]) - Counter(woken.values())
            unread += _by_topic([[each for each in chain(*self._unprocessed) if each.reason == "awaits_ocr"]])
            fetched = self.fetched.total() + sum(bool(outcome.fetched) for outcome in outcomes)
            runs, next_turn = self._claim(connection, self.in_flight - arrived, unread, fetched)
        # Only now, since a transaction that failed is tried again.
        held.settle(chain(*self._unprocessed), scanned, woken)
        self._begun |= new
        self._unprocessed = []
        self.in_flight = self.in_flight - arrived + _by_topic(runs)
        for outcome in outcomes:
            self.books.note(outcome)
        for run in runs:
            self._downloader.send(run)
        self.stepped_at = time.monotonic()
        if outcomes or not self.has_work_due:
            self.progressed_at = self.stepped_at
        self.progressed_at = max(self.progressed_at, self._downloader.rendering.renderer.pressed_at)
        self.has_work_due = bool(self.in_flight) or (next_turn is not None and next_turn <= time.time())
        return next_turn

    def _process_run(
        self, connection: sql.Connection, run: list[Visit], versions: dict[int, int | None]
    ) -> list[Outcome]:
        first = run[0].address
        is_ours = self._scheduler.free(connection, first, pipeline.host_values(run))
        return self._process_visits(connection, run, versions) if is_ours else [Outcome(first.topic_id)]

    def _process_visits(
        self, connection: sql.Connection, run: list[Visit], versions: dict[int, int | None]
    ) -> list[Outcome]:
        first = run[0].address
        if not (version := versions[first.topic_id]):
            return [Outcome(first.topic_id)]
        key = self._database.erasure_key
        outcomes = [self._process(connection, key, visit, version) for visit in run]
        visited = (visit for visit, outcome in zip(run, outcomes, strict=True) if outcome.fetched)
        if new := [visit for visit in visited if not visit.address.visited_at]:
            spent = topics.count_visits(connection, first.topic_id, len(new))
            new[0].crawl.topic = replace(new[0].crawl.topic, fetched=spent)
        frontier.refresh_queues(connection, first.topic_id, [first.host])
        return outcomes

    def _process(self, connection: sql.Connection, erasure_key: bytes, visit: Visit, version: int) -> Outcome:
        address = visit.address
        if visit.fetched_robots:
            self._robots.keep(connection, urls.origin(address.url), visit.fetched_robots)
        if not self._crawls.still_holds(connection, visit, version):
            frontier.requeue(connection, address.topic_id, addresses.c.id == address.id)
            self._chores_at = 0.0
            return Outcome(address.topic_id)
        return pipeline.process(connection, erasure_key, visit)

    def _claim(
        self, connection: sql.Connection, in_flight: Counter[int], unread: Counter[int], fetched: int
    ) -> tuple[list[list[Visit]], float | None]:
        """The runs of visits to start, and when there may be more."""
        runs: list[list[Visit]] = []
        turns: list[float | None] = []
        crawls = self._crawls.by_topic
        for topic_id, crawl in list(crawls.items()):
            own = in_flight[topic_id] + unread[topic_id]  # scans that await OCR use up the budget too
            quota = self._quota(crawl, self._downloader.out + len(runs), own, fetched)
            if quota.most <= 0 or self._is_winding_up:
                continue
            if claimed := self._scheduler.claim(connection, quota):
                runs += ([self._prepare(connection, crawl, each) for each in run] for run in claimed)
                crawls[topic_id] = crawls.pop(topic_id)  # topics take turns at a host that they share
                turns.append(time.time() + LOOK_AGAIN_SECONDS)
            else:
                turns.append(self._next_turn(connection, quota, is_busy=bool(in_flight)))
        return runs, min((turn for turn in turns if turn is not None), default=None)

    def _next_turn(self, connection: sql.Connection, quota: Quota, *, is_busy: bool) -> float | None:
        turn = self._scheduler.next_turn(connection, quota, SIT_OUT_SECONDS)
        if turn is None and not is_busy:
            if self._scheduler.others_are_busy(connection, quota):
                return time.time() + LOOK_AGAIN_SECONDS
            turn = self._scheduler.next_turn(connection, quota, SIT_OUT_SECONDS)  # one may just have let go
        if turn is not None and quota.patience:  # a host that gives way to a seed's is not overdue
            return max(turn, time.time() + LEAST_PAUSE)
        return turn

    def _quota(self, crawl: TopicCrawl, busy: int, own: int, fetched: int) -> Quota:
        topic, threads, floor = crawl.topic, self.settings.crawl_threads - busy, 0.0
        max_pages, pages = self._job and self._job.max_pages, threads * LONGEST_RUN
        if max_pages:
            pages = max_pages - fetched - own
        elif topic.page_budget:
            left = topic.page_budget - topic.fetched - own
            pages, floor = (left, 0.0) if left > 0 else (pages, frontier.REVISIT_PRIORITY)
        seed_hosts = crawl.scope.hosts if topic.mode == "vertical" else ()
        # With pages to spare, other hosts may use the seed's pauses. On a budget they would use up its pages.
        patience = crawl.delay if max_pages or topic.page_budget else 0.0
        # At first each page may change which link is best.
        run = min(LONGEST_RUN // 2, 1 + topic.fetched // PAGES_TO_LENGTHEN_RUN)
        # A run keeps its thread through the pauses. The pages of many hosts arrive together anyway.
        idle = self.settings.crawl_threads // 4 - busy
        return Quota(
            topic.id, min(threads, pages), floor, seed_hosts, patience, run, pages, idle, crawl.delay
        )

    def _prepare(self, connection: sql.Connection, crawl: TopicCrawl, address: sql.Row[Any]) -> Visit:
        afresh = address.priority >= frontier.AFRESH_PRIORITY
        robots = self._robots.of(connection, urls.origin(address.url), afresh=afresh)
        conditions = {} if afresh else storing.validators(connection, address.url, address.visited_at)
        parent = address.parent_id and frontier.url_of(connection, address.parent_id)
        referer = urls.referer(parent, address.url) if parent else {}
        rule = self._crawls.rules.of(address.host)
        return Visit(
            crawl, address, rule, robots, conditions, referer, *storing.owner_of(connection, address)
        )


def _by_topic(runs: list[list[Visit]]) -> Counter[int]:
    return Counter(visit.address.topic_id for run in runs for visit in run)
