"""Tells what a brief or a pasted text is about from the words around that. The lists are brief_words.txt."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from shared.text import subjects, word_lists, words

CLAUSE = re.compile(r"(?:[^,;.!?。\n]|\.(?! |$))+")
# English commas also part the items of a list, which belong to their clause.
_ERRAND = re.compile(rf"(?:[^,;.!?。\n]|\.(?! |$)|(?<![{words.HAN}]),(?![{words.HAN}]))+")
_RUN_OR_WORD = re.compile(f"([{words.HAN}]+)|{words.WORD}")

Place = tuple[int, int]


@cache
def listed(*names: str) -> frozenset[str]:
    lists = word_lists.parse(Path(__file__).with_suffix(".txt").read_text("utf-8"))
    return frozenset(word for name in names for word in lists[name])


@cache
def _terms() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){word_lists.any_of(listed('terms'))}")


def words_beside_subjects(folded: str) -> Iterator[tuple[str, int, int]]:
    """Each word with its place, but for those that name a subject."""
    for mention in subjects.find_subjects(folded):
        folded = folded[: mention.start] + " " * (mention.end - mention.start) + folded[mention.end :]
    for match in _RUN_OR_WORD.finditer(folded):
        at = match.start()
        for word in words.chinese_words(match[0]) if match[1] else [match[0]]:
            yield word, at, at + len(word)
            at += len(word)


def errands(folded: str) -> list[Place]:
    """The clauses about pay, deadlines and the like."""
    found = []
    for sentence in _ERRAND.finditer(folded):
        clauses = list(CLAUSE.finditer(folded, *sentence.span()))
        # From the first such clause on: "We offer a pension, dental care and a gym".
        if first := next((each for each in clauses if _terms().search(each[0])), None):
            found.append((first.start(), sentence.end()))
    return found
