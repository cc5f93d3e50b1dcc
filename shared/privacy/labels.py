"""Tells the labels of private facts from harmless ones, however they are spaced or marked."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from shared.privacy.vocabulary import Pattern, entries, expanded, pattern

LABEL_LENGTH = 32
VALUE_LENGTH = 120  # a longer line under a label is a paragraph, and is left to the rules for prose
SPACED_OUT = re.compile(r"(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])")  # 性　　别
BILINGUAL = re.compile(r"([\u4e00-\u9fff]+) ?[/(]? ?[A-Za-z][A-Za-z .]*\)?")  # 性别 (Sex)


@dataclass(frozen=True, slots=True)
class Label:
    """A kind of label. Its pattern matches with the spaces between Chinese characters taken out."""

    label: str
    value: str | None = None  # how the value must begin; None if the label alone is enough
    long: bool = False  # the value may hold commas
    needs_colon: bool = False
    whole_row: bool = False  # the rest of a table's row is about the same relative

    def fits(self, value: str, colon: bool) -> bool:
        if self.value is None:
            return True
        return (colon or not self.needs_colon) and bool(_compiled(self.value).match(value.strip(" :")))

    def is_whole_value(self, words: str) -> bool:
        return self.value is not None and bool(_compiled(self.value).fullmatch(words.strip()))


def listed(table: str, key: str) -> Pattern:
    """An entry of `labels.toml`."""
    return pattern("labels", table, key, flags=re.IGNORECASE)


@cache
def _compiled(source: str) -> Pattern:
    return re.compile(expanded(source), re.IGNORECASE)


@cache
def _kinds() -> list[Label]:
    sure = entries("labels")["labels"]
    ambiguous = (Label(**entry) for entry in entries("labels")["ambiguous"])
    return [Label("|".join(sure["short"])), Label("|".join(sure["long"]), long=True), *ambiguous]


@cache
def _any_label() -> Pattern:
    return _compiled("|".join(kind.label for kind in _kinds()))


def bare_label(words: str) -> str:
    bare = words.strip(" •*-:【】[]")
    if bare.isascii():
        return bare
    bare = SPACED_OUT.sub("", bare)
    return both[1] if (both := BILINGUAL.fullmatch(bare)) else bare


@lru_cache(maxsize=4096)
def _kind_of(words: str) -> Label | None:
    bare = bare_label(words)
    if not _any_label().fullmatch(bare):
        is_double = "/" in bare and all(map(_kind_of, bare.split("/")))  # 身高/体重
        return Label(bare, long=True) if is_double and not bare.isascii() else None
    return next(kind for kind in _kinds() if _compiled(kind.label).fullmatch(bare))


def private_label(words: str) -> Label | None:
    return _kind_of(words) if len(words) <= LABEL_LENGTH else None


def is_label(words: str) -> bool:
    if len(words) > LABEL_LENGTH:
        return False
    return bool(_kind_of(words) or listed("labels", "other").fullmatch(bare_label(words)))
