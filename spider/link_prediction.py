"""Step 5, link prediction: the chance that a link leads to the topic, learnt while crawling.

It is a logistic regression, trained one page at a time (AdaGrad) from a start that common sense gives.
Weights go by their features' hashes, since a word in a link may be someone's name.
"""

import math
import zlib
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

from shared.topic.topic import Topic
from spider.dry_folders import DryFolders
from spider.link_features import LinkFeatures

THRESHOLD = 0.01  # links that score less are set aside
OFF_SITE_THRESHOLD = 0.15  # to leave the seeds' sites, a link must promise more
# Nothing is set aside before the model has seen this many pages on topic: it could only know "no".
LEAST_HITS = 10
RATE, SIGN_RATE = 0.25, 0.1  # signs mean the same on most sites, so a few pages shouldn't overturn them
MAX_WEIGHTS = 50_000

_BIAS = -1.5
_START = {
    "parent=on": 0.3,
    "same&on": 1.0,
    "same": 1.5,
    "above": 1.5,
    "seed's": 0.5,
    "paging": 0.5,
    "paging&roster": 3.0,
    "keyword@anchor": 2.5,
    "keyword@address": 0.7,
    "keyword@folder": 0.5,
    "keyword@context": 0.7,
    "hub@anchor": 1.8,
    "label": 1.0,
    "hub@address": 1.0,
    "hub@folder": 0.5,
    "way@anchor": 1.1,
    "target@anchor": 1.0,
    "target@address": 0.3,
    "away@anchor": -1.2,
    "away@address": -0.6,
    "away@folder": -1.0,
    "name": 1.2,
    "name&roster": 1.0,
    "home": 2.5,
    "name+home": 0.5,
    "inner": -0.5,
    "own": -1.0,
    "course": -0.8,
}
# Most of what a person links to is their own work, not other people.
_START_FOR_PEOPLE = _START | {
    "parent=on": -0.9,
    "parent=off": -0.7,
    "parent=roster": -0.4,
    "hub@anchor&on": 1.0,
}
# A link with one of these is followed however many off-topic pages came before, and is never set aside.
_PROMISING = {"keyword@anchor", "hub@anchor", "target@anchor", "name&roster", "paging&roster", "same"}
_PROMISING_PICTURE = {"keyword@anchor", "target@anchor"}
_PROMISING_SCAN = _PROMISING_PICTURE | {"hub@anchor", "keyword@address", "target@address", "name", "same"}


def is_promising(features: Iterable[str]) -> bool:
    return not _PROMISING.isdisjoint(features)


def promises_a_document(features: Iterable[str], *, in_a_picture: bool = False) -> bool:
    """Whether a scan behind the link is worth its OCR. Most pictures are photographs, whatever they show."""
    return not (_PROMISING_PICTURE if in_a_picture else _PROMISING_SCAN).isdisjoint(features)


def _keys(features: Iterable[str]) -> Iterator[int]:
    return map(zlib.crc32, map(str.encode, features))


class LinkModel:
    def __init__(self, topic: Topic, learnt: dict[str, Any] | None) -> None:
        # With nothing to tell apart, or a list that names its entries, links go in the order found.
        self.is_idle = topic.mode == "index" or not (topic.preset or topic.keywords)
        self.features = LinkFeatures(topic)
        learnt, start = learnt or {}, _START_FOR_PEOPLE if topic.preset == "talent" else _START
        self._weights = dict(zip(_keys(start), start.values(), strict=True)) | dict(learnt.get("weights", ()))
        self._squares: dict[int, float] = dict(learnt.get("squares", ()))
        self.folders = DryFolders(learnt.get("dry", ()))
        self.hits: int = learnt.get("hits", 0)
        self.lessons: int = learnt.get("lessons", 0)

    def score(self, features: Iterable[str]) -> float:
        total = _BIAS + sum(map(self._weights.get, _keys(features), repeat(0.0)))
        return 1 / (1 + math.exp(-max(-30.0, total)))

    def learn(self, features: list[str], worth: float, *, is_hit: bool) -> None:
        """`worth` is up to 1 for a page on topic or one of good links, and 0 for a dead end."""
        error = worth - self.score(features)
        for name, feature in zip(features, _keys(features), strict=True):
            squares = self._squares[feature] = self._squares.get(feature, 0.0) + error * error
            rate = SIGN_RATE if "=" not in name or name.startswith(("parent=", "body=")) else RATE
            self._weights[feature] = self._weights.get(feature, 0.0) + rate * error / math.sqrt(1 + squares)
        self.lessons += 1
        self.hits += is_hit
        if len(self._weights) > MAX_WEIGHTS:
            strongest = sorted(self._weights, key=lambda name: -abs(self._weights[name]))[: MAX_WEIGHTS // 2]
            self._weights = {name: self._weights[name] for name in strongest}
            self._squares = {name: self._squares.get(name, 0.0) for name in strongest}

    def sets_aside(self, features: list[str], score: float, *, on_site: bool) -> bool:
        if not on_site:
            return score < OFF_SITE_THRESHOLD
        return self.hits >= LEAST_HITS and score < THRESHOLD and not is_promising(features)

    def learnt(self) -> dict[str, Any]:
        return {
            "weights": list(self._weights.items()),
            "squares": list(self._squares.items()),
            "dry": list(self.folders.streaks.items()),
            "hits": self.hits,
            "lessons": self.lessons,
        }
