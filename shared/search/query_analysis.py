"""A part of a query, cut into words, and its spans: the runs of words that may mean one thing."""

import re
from dataclasses import dataclass, field
from itertools import chain

from shared.text import names, words
from shared.text.fold import fold

SENTENCE_WORDS = 4  # fewer are keywords
MAX_SPAN, MAX_NAME_SPAN = 10, 4  # words

_RUN_OR_WORD = re.compile(f"([{words.HAN}]+)|{words.WORD}")


@dataclass(slots=True)
class Span:
    """One or more neighbouring words, and what would do instead of them."""

    text: str  # folded
    places: range  # of its words
    equivalents: list[str] = field(default_factory=list)  # the likeliest first
    written_keys: list[str] = field(default_factory=list)  # for `name_keys`: this is the person's name
    spelt_keys: list[str] = field(default_factory=list)  # for `name_keys`: this is it, in the other script
    sound_keys: list[str] = field(default_factory=list)  # for `name_sounds`
    is_common_word: bool = False

    @property
    def main_senses(self) -> list[str]:
        """Chinese equivalents are ordered by frequency, which says less than a dictionary's order."""
        return self.equivalents[: 1 if is_chinese(self.text) else 2]


@dataclass(slots=True)
class AnalyzedText:
    text: str  # folded
    words: list[str]
    spans: list[Span]
    # A Chinese word that the dictionary lacks is translated piece by piece. By the word's place.
    pieces: dict[int, list[Span]] = field(default_factory=dict)

    @property
    def telling(self) -> list[int]:
        """The places of the words that say something; of them all, if none does."""
        places = range(len(self.words))
        return [at for at in places if self.words[at] not in words.stop_words()] or list(places)

    @property
    def senses(self) -> list[Span]:
        """Whatever has equivalents, each text once."""
        spans = chain(self.spans, *self.pieces.values())
        return list({span.text: span for span in spans if span.equivalents}.values())


def is_chinese(text: str) -> bool:
    return bool(words.HAN_RUN.match(text))


def is_lone_character(text: str) -> bool:
    return len(text) == 1 and is_chinese(text)


def cut(typed: str, max_words: int) -> AnalyzedText:
    """The part with nothing added but the keys of the names that it may hold."""
    folded = fold(typed)
    found: list[tuple[str, int]] = []  # each word, and where it starts
    for match in _RUN_OR_WORD.finditer(folded):
        at = match.start()
        for word in _chinese_words(match[0]) if match[1] else [match[0]]:
            found.append((word, at))
            at += len(word)
    if len(found) > max_words:
        folded, found = folded[: found[max_words][1]], found[:max_words]
    spans = []
    for first, (_, start) in enumerate(found):
        for last, (word, at) in enumerate(found[first : first + MAX_SPAN], first):
            text = folded[start : at + len(word)]
            if re.search(r"[;!?。、]", text):
                break
            spans.append(Span(text, range(first, last + 1)))
            if last - first < MAX_NAME_SPAN:
                spans[-1].written_keys = [names.key_of(names.without_honorifics(text))]
    return AnalyzedText(folded, [word for word, _ in found], spans)


def _chinese_words(run: str) -> list[str]:
    cut_up = words.chinese_words(run)
    # Or 于伟 would be a stop word and one character.
    is_name = len(cut_up) == len(run) and names.is_chinese_name(run)
    return [run] if is_name else cut_up
