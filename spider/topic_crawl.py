"""A topic as a running spider holds it, with what it has learnt on the way."""

from typing import Any

from shared.topic.classifier import Classifier
from shared.topic.relevance import Relevance
from shared.topic.scope import Scope
from shared.topic.topic import Topic
from spider.dupefilter import DupeFilter
from spider.link_prediction import LinkModel
from spider.site_memory import SiteMemory
from spider.traps import Traps


class TopicCrawl:
    def __init__(self, topic: Topic, delay: float, learnt: dict[str, Any] | None, first_id: int) -> None:
        self.topic = topic
        self.delay = delay
        self.scope = Scope(topic)
        self.relevance = Relevance(topic)
        self.model = LinkModel(topic, learnt)
        self.traps = Traps()
        self.sites = SiteMemory()
        self.mapped_origins: set[str] = set()  # whose sitemaps have been queued
        self.guessed: set[str] = set()  # folders over people's pages
        self.dupefilter = DupeFilter(by_words=not self.model.is_idle)
        self.classifier: Classifier | None = None  # trained by curators' decisions
        self.training: int | None = None  # its version
        self.first_id = first_id  # of the topic's addresses
        self.rescored_to = first_id - 1  # the last of them that the model scored again
        self.rescored_at = self.saved_lessons = self.model.lessons

    def forget_offers(self) -> None:
        """They may not have reached the frontier."""
        self.dupefilter.clear()
        self.mapped_origins.clear()
        self.guessed.clear()

    def take_landings(self, topic: Topic) -> None:
        """Seeds' redirects widen the scope, and the count of fetched pages moves, without a new version."""
        if topic.seeds != self.topic.seeds:
            self.scope = Scope(topic)
            self.dupefilter.clear()
        self.topic = topic
