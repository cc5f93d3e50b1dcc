"""What general language says of a word: how common it is, and what part it can play in a term."""

import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.extract.people.weights import common_words
from shared.lexicon.keys import key_of
from shared.text import general_chinese
from shared.text.words import HAN_RUN, stop_words

# As shares of running text. English has no table of frequencies here, only a list of everyday words.
_UNLISTED, _EVERYDAY_ENGLISH, _OTHER_ENGLISH = 1e-7, 2e-4, 2e-6
_CHINESE_TOTAL = 60_000_000  # the sum of the counts in jieba's dictionary
_NEWER_WEIGHT = 3


class Role(IntEnum):
    BREAK = 0  # punctuation, a number, a listed person's name
    FUNCTION = 1
    JOINER = 2
    PREFIX = 3
    SUFFIX = 4
    LONE = 5  # any other character by itself
    MODIFIER = 6
    VERB = 7
    ACTION = 8  # a verb or an adverb by the dictionary, which this corpus uses as a noun
    NOUN = 9
    PROPER = 10


# By the start of jieba's tag, the longest first.
_BY_TAG = {
    "nr": Role.PROPER, "ns": Role.PROPER, "vn": Role.NOUN, "an": Role.NOUN,
    "n": Role.NOUN, "j": Role.NOUN, "l": Role.NOUN, "i": Role.NOUN, "s": Role.NOUN, "v": Role.VERB,
    "a": Role.MODIFIER, "b": Role.MODIFIER, "d": Role.MODIFIER, "z": Role.MODIFIER, "m": Role.MODIFIER,
    "t": Role.MODIFIER, "f": Role.MODIFIER,
}  # fmt: skip
_NUMERALS = frozenset("零〇一二两三四五六七八九十百千万亿")
_MEASURES = frozenset("第个条款项章节编年月日天元倍次名位份岁周种届号期分之点时余多万千百")


@cache
def listed(kind: str) -> frozenset[str]:
    lists = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
    return frozenset(map(key_of, lists[kind].split()))


@cache
def everyday_english() -> frozenset[str]:
    return frozenset(map(key_of, common_words()))


@cache
def _function_words() -> frozenset[str]:
    return listed("function") | {key_of(word) for word in stop_words()}


def look_up(words: list[str]) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
    """By word: its role, and its share of general text."""
    listed, newer = general_chinese.counts(), general_chinese.newer_counts()
    tags = general_chinese.parts_of_speech()
    # The dictionary gives a token count to thousands of everyday compounds, such as 联系方式.
    counts = {word: max(listed.get(word, 0), _NEWER_WEIGHT * newer.get(word, 0)) for word in words}
    roles = [_role(word, tags.get(word, "n")) for word in words]
    return np.array(roles, np.int8), np.array([_general_share(word, counts[word]) for word in words])


def _general_share(word: str, count: float) -> float:
    if HAN_RUN.match(word):
        return max(_UNLISTED, count / _CHINESE_TOTAL)
    return _EVERYDAY_ENGLISH if word in everyday_english() else _OTHER_ENGLISH


def _role(word: str, tag: str) -> Role:
    if word in listed("joiner"):
        return Role.JOINER
    if word in listed("prefix"):
        return Role.PREFIX
    if word in _function_words():
        return Role.FUNCTION
    return _chinese_role(word, tag) if HAN_RUN.match(word) else _english_role(word)


def _chinese_role(word: str, tag: str) -> Role:
    if set(word) <= _NUMERALS | _MEASURES and not _NUMERALS.isdisjoint(word):
        return Role.BREAK
    # The dictionary also has 有关部门 and 期限内 as words.
    if (len(word) > 3 and word[:2] in listed("function")) or (len(word) > 2 and word[-1] in "内中时后的其"):
        return Role.FUNCTION
    if len(word) > 1:
        return _BY_TAG.get(tag[:2]) or _BY_TAG.get(tag[0], Role.FUNCTION)
    if word in listed("suffix"):
        return Role.SUFFIX
    return Role.FUNCTION if tag[0] in "cpuryeof" else Role.LONE


def _english_role(word: str) -> Role:
    if len(word) < 2 or not word[0].isalpha() or "'" in word or word.endswith(("ally", "tly", "ely", "sly")):
        return Role.BREAK
    if word.endswith(("ed", "ous", "ible", "ful", "less", "ical", "ional", "ly")) and len(word) > 4:
        return Role.NOUN if word.endswith(("eed", "ply", "bly", "ily", "oly")) else Role.MODIFIER
    return Role.NOUN


def correct_by_use(words: list[str], roles: NDArray[np.int8], stream: NDArray[np.int32]) -> None:
    """The dictionary knows no English, and takes 善意 for a verb. A word's neighbours know better."""
    uses = np.bincount(stream, minlength=len(words))

    def share(of: NDArray[np.int32], where: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.bincount(of[where], minlength=len(words)) / (uses + 1)

    def among(kind: str) -> NDArray[np.bool_]:
        return np.array([word in listed(kind) for word in words])

    earlier, later = stream[:-1], stream[1:]
    is_noun, is_english = roles == Role.NOUN, np.array([word.isascii() for word in words])
    roles[is_noun & is_english & (share(earlier, roles[later] > Role.JOINER) > 0.75)] = Role.MODIFIER
    roles[is_noun & is_english & (share(earlier, among("article")[later]) > 0.25)] = Role.VERB
    after_modal = share(later, among("modal")[earlier])
    roles[(roles == Role.VERB) & ~is_english & (after_modal < 0.08)] = Role.ACTION
    after_de = share(later, np.array([word == "的" for word in words])[earlier])
    ends_clause = share(earlier, roles[later] == Role.BREAK)
    roles[(roles == Role.MODIFIER) & (after_de > 0.04) & (ends_clause > 0.1)] = Role.ACTION
    roles[is_noun & (after_modal > 0.2)] = Role.VERB
    # The dictionary has many a verb with its object as one noun: 履行职责.
    verbs = {word for word, role in zip(words, roles.tolist(), strict=True) if role == Role.VERB}
    opens_with_a_verb = np.array([len(word) > 3 and word[:2] in verbs for word in words])
    roles[is_noun & ~is_english & opens_with_a_verb] = Role.VERB
