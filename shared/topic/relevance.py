"""Step 4, relevance: the cosine of a page against the topic's keywords, with title and headings weighted."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass

from shared.extract.reading import Reading
from shared.text import words
from shared.text.fold import fold
from shared.topic.topic import Topic

TITLE_WEIGHT, HEADING_WEIGHT = 3, 1  # on top of their count in the text
MAX_CHARACTERS = 50_000  # a long text has shown its subject by then
# A cosine this high is as relevant as a page gets: no page is made of keywords alone.
FULL_COSINE = 0.4

_WORD = re.compile(words.WORD)


@dataclass(frozen=True, slots=True)
class Verdict:
    on_topic: bool
    relevance: float  # 0 to 1
    reason: str = "off_topic"
    detail: str = ""


def spaced_stems(folded: str) -> str:
    """Stems between doubled spaces, so that counting a substring counts whole words and phrases."""
    return f" {'  '.join(words.units(folded))} "


def latin_stems(folded: str) -> list[str]:
    """Of the words that are not Chinese."""
    return list(map(words.stem, _WORD.findall(folded)))


class Keywords:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._chinese: dict[str, float] = {}
        self._stems: dict[str, float] = {}  # of single words
        self._phrases: dict[str, float] = {}  # as spaced stems
        for word, weight in weights.items():
            folded = fold(word)
            if words.HAN_RUN.fullmatch(folded):
                self._chinese[folded] = weight
            elif len(units := words.units(folded)) == 1:
                self._stems[units[0]] = weight
            else:
                self._phrases[spaced_stems(folded)] = weight
        self._any_chinese = re.compile("|".join(self._chinese) or "(?!)")
        self._needs = {phrase: set(words.HAN_RUN.sub(" ", phrase).split()) for phrase in self._phrases}
        self._others = self._stems | self._phrases

    def occur_in(self, folded: str, stems: Collection[str]) -> bool:
        """`stems` are the text's `latin_stems`."""
        return bool(
            not self._stems.keys().isdisjoint(stems)
            or (not folded.isascii() and self._any_chinese.search(folded))
            or (self._phrases and any(self._count_phrases(folded, set(stems)).values()))
        )

    def cosine(self, title: str, headings: list[str], text: str) -> float:
        """Counts are damped by a root. Each script is scored alone, so a bilingual topic loses nothing."""
        parts = [title] * TITLE_WEIGHT + headings * HEADING_WEIGHT + [text[:MAX_CHARACTERS]]
        folded = fold("\n".join(parts))
        found = Counter(_WORD.findall(folded))
        stems: Counter[str] = Counter()
        for word, count in found.items():
            stems[words.stem(word)] += count
        chinese = {word: folded.count(word) for word in self._chinese} if words.HAN_RUN.search(folded) else {}
        others = {stem: stems[stem] for stem in self._stems} | self._count_phrases(folded, stems.keys())
        if not any(chinese.values()) and not any(others.values()):
            return 0.0
        found.update(words.chinese_words(folded))
        stop = words.stop_words()
        # The squared length of the vector of square roots.
        size = sum(
            n for word, n in found.items() if len(word) > 1 and word not in stop and not word.isdigit()
        )
        return max(_cosine(self._chinese, chinese, size), _cosine(self._others, others, size))

    def _count_phrases(self, folded: str, stems: Set[str]) -> dict[str, int]:
        possible = [phrase for phrase, needs in self._needs.items() if needs <= stems]
        spaced = spaced_stems(folded) if possible else ""
        return {phrase: spaced.count(phrase) for phrase in possible}


def _cosine(weights: Mapping[str, float], counts: Mapping[str, int], page_size: int) -> float:
    product = sum(weights[word] * math.sqrt(count) for word, count in counts.items())
    return product and product / (
        math.sqrt(max(page_size, sum(counts.values()))) * math.hypot(*weights.values())
    )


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
