"""Folds text for patterns that are written in simplified Chinese, keeping case, accents and offsets.

One character always gives one. Index terms need more than this: see `fold`.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

_WORTH_FOLDING = re.compile("[學國為與於們個經歷處長員師專電發會業職稱聯陳張劉黃楊０-９＠]")
_OF_WORDS = re.compile("[\u2f00-\u2fd5\u4e00-\u9fff\uf900-\ufaff０-９Ａ-Ｚａ-ｚ＠．]")


def fold_words(text: str) -> str:
    """Chinese punctuation stays. Text that shows no common sign of needing this comes back as it is."""
    return text.translate(_WORDS) if _WORTH_FOLDING.search(text) else text


def fold_with_punctuation(text: str) -> str:
    """， becomes a comma, and so on; 。 and 、 stay."""
    return text.translate(_EVERYTHING)


@cache
def simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


class _Table(dict[int, str]):
    """For `str.translate`; it fills itself."""

    def __init__(self, folds: Callable[[str], object], fixed: dict[str, str]) -> None:
        super().__init__({ord(old): new for old, new in fixed.items()})
        self._folds = folds

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", character) if self._folds(character) else character
        if len(folded) == 1 and "\u4e00" <= folded <= "\u9fff":
            folded = simplifier()(folded)
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_WORDS = _Table(_OF_WORDS.match, {})
_EVERYTHING = _Table(bool, {"\r": " ", "∶": ":", "’": "'"})
