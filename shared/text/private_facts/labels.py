"""Tells the labels of private facts from harmless ones, however they are spaced or marked."""

import re
from functools import lru_cache

from shared.text.private_facts.vocabulary import Label, vocabulary

LABEL_LENGTH = 32
SPACED_OUT = re.compile(r"(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])")  # 性　　别
BILINGUAL = re.compile(r"([\u4e00-\u9fff]+) ?[/(]? ?[A-Za-z][A-Za-z .]*\)?")  # 性别 (Sex)


def bare_label(words: str) -> str:
    bare = words.strip(" •*-:【】[]")
    if bare.isascii():
        return bare
    bare = SPACED_OUT.sub("", bare)
    return both[1] if (both := BILINGUAL.fullmatch(bare)) else bare


@lru_cache(maxsize=4096)
def _kind_of(words: str) -> Label | None:
    bare = bare_label(words)
    if not vocabulary().any_label.fullmatch(bare):
        is_double = "/" in bare and all(map(_kind_of, bare.split("/")))  # 身高/体重
        return Label(vocabulary().any_label, long=True) if is_double and not bare.isascii() else None
    return next(label for label in vocabulary().labels if label.pattern.fullmatch(bare))


def private_label(words: str) -> Label | None:
    return _kind_of(words) if len(words) <= LABEL_LENGTH else None


def is_label(words: str) -> bool:
    if len(words) > LABEL_LENGTH:
        return False
    return bool(_kind_of(words) or vocabulary().other_label.fullmatch(bare_label(words)))


def fits(label: Label, value: str, colon: bool) -> bool:
    if label.value is None:
        return True
    return (colon or not label.needs_colon) and bool(label.value.match(value.strip(" :")))
