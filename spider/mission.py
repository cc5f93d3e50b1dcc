"""A topic as a running spider holds it, with what it has learnt on the way."""

from typing import Any

from shared.topic.relevance import Relevance
from shared.topic.scope import Scope
from shared.topic.topic import Topic
from spider.link_prediction import LinkModel
from spider.traps import Traps


class Mission:
    def __init__(self, topic: Topic, delay: float, learnt: dict[str, Any] | None) -> None:
        self.topic = topic
        self.delay = delay
        self.scope = Scope(topic)
        self.relevance = Relevance(topic)
        self.model = LinkModel(topic, learnt)
        self.traps = Traps()
        self.mapped_origins: set[str] = set()  # whose sitemaps have been queued
        self.rescored_to = 0  # the id of the last address that the model scored again
        self.unranked = 0  # pages fetched since ranks were computed
        self.saved_lessons = self.model.lessons

    def take_landings(self, topic: Topic) -> None:
        """Seeds' redirects widen the scope, and the count of fetched pages moves, without a new version."""
        if topic.seeds != self.topic.seeds:
            self.scope = Scope(topic)
        self.topic = topic
