"""The crawl loop. One thread claims addresses and writes results; each visit runs on a thread of its own."""

import contextlib
import queue
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import cpu_count
from typing import Any

import sqlalchemy as sql

from shared.extract.reader import Reader
from shared.fetch import urls
from shared.fetch.fetcher import Fetcher
from shared.fetch.robots import Robots
from shared.store import frontier, tables, topics
from shared.store.database import Database, upsert
from shared.topic.topic import Topic
from spider import ranking, settling, storing
from spider.claims import Claims, Wish
from spider.fetching import Visit, make_visit
from spider.mission import Mission

SIT_OUT_SECONDS = 30  # a foreground crawl waits this long for a retry
CHORES_SECONDS = 1.0
SAVE_SECONDS = 10.0
CACHED_ROBOTS = 5000
RANK_FROM, RANK_GROWTH = 50, 0.2  # ranks are computed again after this many pages, and this much growth


@dataclass(frozen=True, slots=True)
class Errand:
    """A foreground crawl: one topic, active or not, until it is done."""

    topic_id: int
    max_pages: int | None = None
    delay: float | None = None


class Crawler:
    """With no errand, it works through the active topics until it is stopped."""

    def __init__(self, database: Database, errand: Errand | None = None, address: str | None = None) -> None:
        self.fetched: Counter[str] = Counter()  # by reason
        self.stepped_at = time.monotonic()
        self.is_idle = False
        self._database = database
        self._settings = database.settings
        self._errand = errand
        self._claims = Claims(database, address)
        self._fetcher = Fetcher(self._settings)
        self._reader = Reader(min(cpu_count() or 1, 8), self._settings.read_limits())
        self._missions: dict[int, Mission] = {}
        self._robots: OrderedDict[str, Robots] = OrderedDict()
        self._arrivals: queue.SimpleQueue[Visit] = queue.SimpleQueue()
        self._unsettled: list[Visit] = []
        self._in_flight: Counter[int] = Counter()  # by topic
        self._chores_at = self._saved_at = 0.0

    @property
    def kept(self) -> int:
        return sum(self.fetched[reason] for reason in storing.KEPT)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, what was learnt is kept and the unfinished addresses wait again."""
        with self._claims.present(), self._fetcher, self._reader:
            try:
                yield
            finally:
                with self._database.write() as connection:
                    self._save_models(connection)
                self._rank(at_rest=True)

    def step(self) -> bool:
        """Write what has arrived, start what is due, and wait for more. False when an errand is done."""
        with self._database.write(durable=False) as connection:
            if time.monotonic() - self._chores_at >= CHORES_SECONDS:
                self._do_chores(connection)
            fetched = [self._settle(connection, visit) for visit in self._unsettled]
            still_out = self._in_flight - Counter(visit.address.topic_id for visit in self._unsettled)
            total = self.fetched.total() + len(list(filter(None, fetched)))
            visits, next_turn = self._claim(connection, still_out, total)
        # Only now, since a transaction that failed is tried again.
        self.fetched.update(filter(None, fetched))
        self._in_flight = still_out + Counter(visit.address.topic_id for visit in visits)
        self._unsettled = []
        for visit in visits:
            threading.Thread(target=self._visit, args=(visit,), daemon=True).start()
        self.stepped_at = time.monotonic()
        self.is_idle = not self._in_flight and next_turn is None
        if self.is_idle and self._errand:
            return False
        self._rank(at_rest=self.is_idle)
        self._await_arrivals(next_turn)
        return True

    def _visit(self, visit: Visit) -> None:
        address = visit.address
        if address.attempts > len(settling.RETRY_SECONDS):
            visit.reason = "interrupted"
        elif address.stale and not address.visited_at and visit.mission.traps.has_run_dry(address.url):
            visit.reason = "trap"
        else:
            make_visit(visit, self._fetcher, self._reader)
        self._arrivals.put(visit)

    def _await_arrivals(self, next_turn: float | None) -> None:
        pause = (
            CHORES_SECONDS if next_turn is None else min(CHORES_SECONDS, max(0.02, next_turn - time.time()))
        )
        with contextlib.suppress(queue.Empty):
            self._unsettled.append(self._arrivals.get(timeout=pause))
            while True:
                self._unsettled.append(self._arrivals.get_nowait())
        for visit in self._unsettled:
            if visit.fatal:
                raise visit.fatal

    def _settle(self, connection: sql.Connection, visit: Visit) -> str | None:
        if visit.fetched_robots:
            self._cache_robots(urls.origin(visit.address.url), visit.fetched_robots)
        mission = visit.mission = self._missions.get(visit.address.topic_id, visit.mission)
        reason = settling.settle(connection, self._claims, self._database.erasure_key, visit)
        if reason:
            mission.unranked += 1
            if not visit.address.visited_at:
                mission.topic = replace(
                    mission.topic, fetched=topics.count_visit(connection, mission.topic.id)
                )
        return reason

    def _claim(
        self, connection: sql.Connection, in_flight: Counter[int], fetched: int
    ) -> tuple[list[Visit], float | None]:
        """The visits to start, and when there may be more."""
        visits: list[Visit] = []
        turns: list[float] = []
        for mission in list(self._missions.values()):
            topic_id = mission.topic.id
            wish = self._wish(mission, in_flight.total() + len(visits), in_flight[topic_id], fetched)
            claimed = self._claims.claim(connection, wish) if wish.most > 0 else []
            visits += (self._prepare(connection, mission, address) for address in claimed)
            if claimed:  # to the back of the line, so that topics take turns at a host that they share
                self._missions[topic_id] = self._missions.pop(topic_id)
            if len(claimed) < wish.most:
                turn = self._claims.next_turn(connection, wish, SIT_OUT_SECONDS)
                if (
                    turn is None
                    and not claimed
                    and not in_flight
                    and self._claims.others_are_busy(connection, topic_id)
                ):
                    turn = time.time() + 0.2
                turns += [] if turn is None else [turn]
        return visits, min(turns, default=None)

    def _wish(self, mission: Mission, busy: int, own: int, fetched: int) -> Wish:
        topic, most, floor = mission.topic, self._settings.crawl_threads - busy, 0.0
        max_pages = self._errand and self._errand.max_pages
        if max_pages:
            most = min(most, max_pages - fetched - own)
        elif topic.page_budget:
            left = topic.page_budget - topic.fetched - own
            most, floor = (min(most, left), 0.0) if left > 0 else (most, frontier.REVISIT_PRIORITY)
        seed_hosts = mission.scope.hosts if topic.mode == "vertical" else ()
        # With pages to spare, other hosts may use the seed's pauses. On a budget they would use up its pages.
        return Wish(
            topic.id, most, floor, seed_hosts, mission.delay if max_pages or topic.page_budget else 0.0
        )

    def _prepare(self, connection: sql.Connection, mission: Mission, address: sql.Row[Any]) -> Visit:
        origin = urls.origin(address.url)
        robots = self._robots.get(origin)
        if robots is None and (
            row := connection.execute(tables.robots.select().where(tables.robots.c.origin == origin)).first()
        ):
            robots = self._cache_robots(origin, Robots(row.rules, row.fetched_at))
        conditions = storing.validators(connection, address.url, address.visited_at)
        return Visit(mission, address, robots if robots and robots.is_fresh else None, conditions)

    def _cache_robots(self, origin: str, robots: Robots) -> Robots:
        self._robots[origin] = robots
        if len(self._robots) > CACHED_ROBOTS:
            self._robots.popitem(last=False)
        return robots

    def _do_chores(self, connection: sql.Connection) -> None:
        self._claims.beat(connection)
        every = topics.every(connection)
        self._fetcher.guard.grant(
            seed.url for topic in every for seed in topic.seeds if seed.source == "admin"
        )
        wanted = {
            topic.id: topic
            for topic in every
            if (topic.id == self._errand.topic_id if self._errand else topic.active)
        }
        if self._missions.keys() - wanted.keys() or time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self._save_models(connection)
        self._missions = {each: mission for each, mission in self._missions.items() if each in wanted}
        for topic in wanted.values():
            mission = self._missions.get(topic.id)
            is_new = mission is None or mission.topic.version != topic.version
            if mission and not is_new:
                mission.take_landings(topic)
            else:
                self._missions[topic.id] = self._begin(connection, topic)
            if is_new or not self._errand:  # or a short recrawl interval would keep an errand going for ever
                frontier.revisit(connection, topic.id)
        self._chores_at = time.monotonic()

    def _begin(self, connection: sql.Connection, topic: Topic) -> Mission:
        frontier.plant(connection, topic)
        frontier.retry_now(connection, topic.id)
        models = tables.link_models
        learnt = connection.scalar(sql.select(models.c.state).where(models.c.topic_id == topic.id))
        delays = self._errand.delay if self._errand else None, topic.delay, self._settings.crawl_delay
        return Mission(topic, next(delay for delay in delays if delay is not None), learnt)

    def _save_models(self, connection: sql.Connection) -> None:
        versions = {topic.id: topic.version for topic in topics.every(connection)}
        for topic_id, mission in self._missions.items():
            # What was learnt for a topic that has since changed is of no use to it.
            if (
                mission.model.lessons > mission.saved_lessons
                and versions.get(topic_id) == mission.topic.version
            ):
                state = {"state": mission.model.learnt()}
                keep = upsert(connection, tables.link_models).on_conflict_do_update(
                    index_elements=["topic_id"], set_=state
                )
                connection.execute(keep, state | {"topic_id": topic_id})
                mission.saved_lessons = mission.model.lessons
        self._saved_at = time.monotonic()

    def _rank(self, *, at_rest: bool) -> None:
        for topic_id, mission in self._missions.items():
            if mission.unranked >= (1 if at_rest else max(RANK_FROM, RANK_GROWTH * mission.topic.fetched)):
                ranking.rank_topic(self._database, topic_id)
                mission.unranked = 0
