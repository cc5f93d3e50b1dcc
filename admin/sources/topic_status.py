"""How a topic stands, as every page about it says at the top."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql
from flask import abort

from admin.author import author
from shared.i18n import N_
from shared.store import audit, crawl_report, spiders, topics
from shared.store.frontier import State
from shared.topic.topic import Topic
from shared.web.forms import ROW_ID

TOPIC_PATH = f"/<{ROW_ID}:topic_id>"

_PHASES = {
    "no_seed": N_("No seed"),
    "not_started": N_("Not started"),
    "paused": N_("Paused"),
    "spent": N_("Budget spent"),
    "no_spider": N_("No spider is running"),
    "crawling": N_("Crawling"),
    "up_to_date": N_("Up to date"),
    "found_nothing": N_("Nothing found"),
}


@dataclass(frozen=True, slots=True)
class TopicStatus:
    topic: Topic
    states: dict[State, int]
    records: int
    has_spider: bool
    has_found: bool  # whether a page is on topic

    @property
    def phase(self) -> str:
        topic, states = self.topic, self.states
        has_begun = any(states.values())
        if not topic.seeds:
            return "no_seed"
        if not topic.active:
            return "paused" if has_begun else "not_started"
        if topic.is_spent and states["waiting"]:
            return "spent"
        if has_begun and not states["waiting"] and not states["in_progress"]:
            return "up_to_date" if self.has_found else "found_nothing"
        return "crawling" if self.has_spider else "no_spider"

    @property
    def phase_name(self) -> str:
        return _PHASES[self.phase]


def status_of(connection: sql.Connection, topic: Topic) -> TopicStatus:
    return TopicStatus(
        topic,
        crawl_report.count_states(connection, topic.id),
        topics.record_count(connection, topic),
        any(not spider.is_silent for spider in spiders.every(connection)),
        crawl_report.has_found(connection, topic.id),
    )


def required_topic(connection: sql.Connection, topic_id: int) -> Topic:
    return topics.by_id(connection, topic_id) or abort(404)


def log(connection: sql.Connection, said: str, /, **detail: Any) -> None:
    audit.log(connection, "sources", author(), said, **detail)
