"""Keeps a running spider's topics, site rules and classifiers in step with the store."""

import time
from dataclasses import dataclass

import sqlalchemy as sql

from shared.fetch.guard import Guard
from shared.fetch.site_rules import Rules
from shared.store import classifiers, frontier, sites, topics
from shared.store.database import Database, upsert
from shared.store.tables import addresses, link_models
from shared.topic.topic import Topic
from spider.fetching import Visit
from spider.rendering import Rendering
from spider.topic_crawl import TopicCrawl

SAVE_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class CrawlJob:
    """A foreground crawl: one topic, active or not, until it is done."""

    topic_id: int
    max_pages: int | None = None
    delay: float | None = None


class TopicCrawls:
    def __init__(self, database: Database, job: CrawlJob | None, guard: Guard, rendering: Rendering) -> None:
        self.by_topic: dict[int, TopicCrawl] = {}
        self.rules = Rules()
        self._database = database
        self._job = job
        self._guard = guard
        self._rendering = rendering
        self._saved_at = time.monotonic()

    def refresh(self) -> bool:
        """Whether a topic or a site's rule has changed."""
        before = dict(self.by_topic), self.rules.by_site
        with self._database.read() as connection:
            every = topics.every(connection)
            self.rules = self._rendering.rules = sites.rules(connection)
            trainings = classifiers.versions(connection)
        self._guard.grant(seed.url for topic in every for seed in topic.seeds if seed.source == "admin")
        job = self._job
        wanted = {each.id: each for each in every if (each.id == job.topic_id if job else each.active)}
        if self.by_topic.keys() - wanted.keys() or time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save_models()
        self.by_topic = {each: crawl for each, crawl in self.by_topic.items() if each in wanted}
        for topic in wanted.values():
            with self._database.write(durable=False) as connection:
                crawl = self._brought_up_to(connection, topic, trainings.get(topic.id))
            if crawl:
                self.by_topic[topic.id] = crawl
        return before != (self.by_topic, self.rules.by_site)

    def still_holds(self, connection: sql.Connection, visit: Visit, version: int | None) -> bool:
        """False if the visit went by a topic that has since changed, and so has to be made again."""
        address = visit.address
        if visit.crawl.topic.version != version:
            return False
        crawl = visit.crawl = self.by_topic.get(address.topic_id, visit.crawl)
        # Another spider may only just have followed a seed's redirect to this site.
        if not crawl.scope.is_on_site(address.url) and (
            address.role == "seed" or visit.reason == "other_site"
        ):
            crawl.take_landings(topics.by_id(connection, address.topic_id) or crawl.topic)
        return not (visit.reason == "other_site" and crawl.scope.is_on_site(address.url))

    def save_models(self) -> None:
        for topic_id, crawl in self.by_topic.items():
            if crawl.model.lessons > crawl.saved_lessons:
                with self._database.write(durable=False) as connection:
                    frontier.lock(connection, topic_id)
                    stored = topics.by_id(connection, topic_id)
                    # What was learnt for a topic that has since been redefined is of no use to it.
                    if stored and not stored.is_redefinition_of(crawl.topic):
                        _keep_model(connection, crawl)
                crawl.saved_lessons = crawl.model.lessons
        self._saved_at = time.monotonic()

    def _brought_up_to(
        self, connection: sql.Connection, topic: Topic, training: int | None
    ) -> TopicCrawl | None:
        if not frontier.lock(connection, topic.id):
            return None
        crawl = self.by_topic.get(topic.id)
        if crawl and crawl.topic.version == topic.version:
            crawl.take_landings(topic)
            if not self._job:  # or a short recrawl interval would keep a job going for ever
                frontier.revisit(connection, topic.id)
        else:
            if crawl and not topic.is_redefinition_of(crawl.topic):
                _keep_model(connection, crawl)
            crawl = self._begin(connection, topic)
        if crawl.training != training:
            crawl.classifier, crawl.training = classifiers.load(connection, topic.id), training
        return crawl

    def _begin(self, connection: sql.Connection, topic: Topic) -> TopicCrawl:
        frontier.plant(connection, topic)
        frontier.retry_now(connection, topic.id)
        frontier.retry_with_browser(connection, topic.id, self._rendering.is_possible_on)
        frontier.revisit(connection, topic.id)
        learnt = connection.scalar(sql.select(link_models.c.state).where(link_models.c.topic_id == topic.id))
        delays = (
            self._job.delay if self._job else None,
            topic.delay,
            self._database.settings.crawl_delay,
        )
        first_id = connection.scalar(
            sql.select(sql.func.min(addresses.c.id)).where(addresses.c.topic_id == topic.id)
        )
        return TopicCrawl(topic, next(delay for delay in delays if delay is not None), learnt, first_id or 1)


def _keep_model(connection: sql.Connection, crawl: TopicCrawl) -> None:
    state = {"state": crawl.model.learnt()}
    keep = upsert(connection, link_models).on_conflict_do_update(index_elements=["topic_id"], set_=state)
    connection.execute(keep, state | {"topic_id": crawl.topic.id})
