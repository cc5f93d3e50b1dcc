"""Step 4, relevance: the cosine of a page against the topic's keywords, with title and headings weighted."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from shared.extract.reading import Reading
from shared.text import words
from shared.text.fold import fold
from shared.topic.topic import Topic

TITLE_WEIGHT, HEADING_WEIGHT = 3, 1  # on top of their count in the text
MAX_CHARACTERS = 50_000  # a long text has shown its subject by then
# A cosine this high is as relevant as a page gets: no page is made of keywords alone.
FULL_COSINE = 0.4


@dataclass(frozen=True, slots=True)
class Verdict:
    on_topic: bool
    relevance: float  # 0 to 1
    reason: str = "off_topic"
    detail: str = ""


def spaced_stems(folded: str) -> str:
    """Stems between doubled spaces, so that counting a substring counts whole words and phrases."""
    return f" {'  '.join(words.units(folded))} "


class Keywords:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._chinese: dict[str, float] = {}
        self._other: dict[str, float] = {}
        for word, weight in weights.items():
            folded = fold(word)
            if words.HAN_RUN.fullmatch(folded):
                self._chinese[folded] = weight
            else:
                self._other[spaced_stems(folded)] = weight

    def occur_in(self, folded: str) -> bool:
        stems = spaced_stems(folded) if self._other else ""
        return any(word in folded for word in self._chinese) or any(word in stems for word in self._other)

    def cosine(self, title: str, headings: list[str], text: str) -> float:
        """Counts are damped by a root. Each script is scored alone, so a bilingual topic loses nothing."""
        parts = [title] * TITLE_WEIGHT + headings * HEADING_WEIGHT + [text[:MAX_CHARACTERS]]
        folded = fold("\n".join(parts))
        page_size = len(words.content_words(folded))  # the squared length of the vector of square roots
        best = 0.0
        for keywords, haystack in (
            (self._chinese, folded),
            (self._other, spaced_stems(folded) if self._other else ""),
        ):
            counts = Counter({word: haystack.count(word) for word in keywords})
            if product := sum(weight * math.sqrt(counts[word]) for word, weight in keywords.items()):
                length = math.sqrt(max(page_size, counts.total()))
                best = max(best, product / (length * math.hypot(*keywords.values())))
        return best


class Relevance:
    def __init__(self, topic: Topic) -> None:
        self.keywords = Keywords(topic.keywords)
        self._topic = topic

    def judge(self, reading: Reading) -> Verdict:
        topic, content = self._topic, reading.content
        relevance = 1.0
        if topic.preset == "talent":
            if not reading.is_profile:
                return Verdict(False, 0.0, "not_a_profile")
            relevance = reading.confidence
        if not topic.keywords:
            return Verdict(True, relevance)
        cosine = self.keywords.cosine(content.title, content.headings, content.text)
        relevance *= min(1.0, cosine / FULL_COSINE)
        return Verdict(cosine >= topic.threshold, relevance, detail=f"{cosine:.3f} < {topic.threshold:g}")
