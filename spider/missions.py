"""Keeps a running spider's topics, site rules and classifiers in step with the store."""

import time
from dataclasses import dataclass

import sqlalchemy as sql

from shared.fetch.guard import Guard
from shared.store import classifiers, frontier, sites, topics
from shared.store.database import Database, upsert
from shared.store.tables import addresses, link_models
from shared.topic.topic import Topic
from spider.fetching import Visit
from spider.mission import Mission

SAVE_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Errand:
    """A foreground crawl: one topic, active or not, until it is done."""

    topic_id: int
    max_pages: int | None = None
    delay: float | None = None


class Missions:
    def __init__(self, database: Database, errand: Errand | None, guard: Guard) -> None:
        self.by_topic: dict[int, Mission] = {}
        self.rules = sites.Rules()
        self._database = database
        self._errand = errand
        self._guard = guard
        self._saved_at = time.monotonic()

    def refresh(self) -> None:
        with self._database.read() as connection:
            every = topics.every(connection)
            self.rules = sites.rules(connection)
            trainings = classifiers.versions(connection)
        self._guard.grant(seed.url for topic in every for seed in topic.seeds if seed.source == "admin")
        errand = self._errand
        wanted = {each.id: each for each in every if (each.id == errand.topic_id if errand else each.active)}
        if self.by_topic.keys() - wanted.keys() or time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save_models()
        self.by_topic = {each: mission for each, mission in self.by_topic.items() if each in wanted}
        for topic in wanted.values():
            with self._database.write(durable=False) as connection:
                mission = self._brought_up_to(connection, topic, trainings.get(topic.id))
            if mission:
                self.by_topic[topic.id] = mission

    def still_holds(self, connection: sql.Connection, visit: Visit, version: int | None) -> bool:
        """False if the visit went by a topic that has since changed, and so has to be made again."""
        address = visit.address
        if visit.mission.topic.version != version:
            return False
        mission = visit.mission = self.by_topic.get(address.topic_id, visit.mission)
        # Another spider may only just have followed a seed's redirect to this site.
        if not mission.scope.is_on_site(address.url) and (
            address.role == "seed" or visit.reason == "other_site"
        ):
            mission.take_landings(topics.by_id(connection, address.topic_id) or mission.topic)
        return not (visit.reason == "other_site" and mission.scope.is_on_site(address.url))

    def save_models(self) -> None:
        for topic_id, mission in self.by_topic.items():
            if mission.model.lessons > mission.saved_lessons:
                with self._database.write(durable=False) as connection:
                    frontier.lock(connection, topic_id)
                    stored = topics.by_id(connection, topic_id)
                    # What was learnt for a topic that has since been redefined is of no use to it.
                    if stored and not stored.is_redefinition_of(mission.topic):
                        _keep_model(connection, mission)
                mission.saved_lessons = mission.model.lessons
        self._saved_at = time.monotonic()

    def _brought_up_to(
        self, connection: sql.Connection, topic: Topic, training: int | None
    ) -> Mission | None:
        if not frontier.lock(connection, topic.id):
            return None
        mission = self.by_topic.get(topic.id)
        if mission and mission.topic.version == topic.version:
            mission.take_landings(topic)
            if not self._errand:  # or a short recrawl interval would keep an errand going for ever
                frontier.revisit(connection, topic.id)
        else:
            if mission and not topic.is_redefinition_of(mission.topic):
                _keep_model(connection, mission)
            mission = self._begin(connection, topic)
        if mission.training != training:
            mission.classifier, mission.training = classifiers.load(connection, topic.id), training
        return mission

    def _begin(self, connection: sql.Connection, topic: Topic) -> Mission:
        frontier.plant(connection, topic)
        frontier.retry_now(connection, topic.id)
        frontier.revisit(connection, topic.id)
        learnt = connection.scalar(sql.select(link_models.c.state).where(link_models.c.topic_id == topic.id))
        delays = (
            self._errand.delay if self._errand else None,
            topic.delay,
            self._database.settings.crawl_delay,
        )
        first_id = connection.scalar(
            sql.select(sql.func.min(addresses.c.id)).where(addresses.c.topic_id == topic.id)
        )
        return Mission(topic, next(delay for delay in delays if delay is not None), learnt, first_id or 1)


def _keep_model(connection: sql.Connection, mission: Mission) -> None:
    state = {"state": mission.model.learnt()}
    keep = upsert(connection, link_models).on_conflict_do_update(index_elements=["topic_id"], set_=state)
    connection.execute(keep, state | {"topic_id": mission.topic.id})
