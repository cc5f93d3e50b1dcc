"""Folds text for patterns that are written in simplified Chinese, keeping case, accents and offsets.

One character always gives one. Index terms need more than this: see `fold`.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from shared.text.character_map import CharacterMap

_WORTH_FOLDING = re.compile("[學國為與於們個經歷處長員師專電發會業職稱聯陳張劉黃楊０-９＠]")
_OF_WORDS = re.compile("[\u2f00-\u2fd5\u4e00-\u9fff\uf900-\ufaff０-９Ａ-Ｚａ-ｚ＠．]")
_LOOK_ALIKES = {"\r": " ", "∶": ":", "’": "'"}


def fold_words(text: str) -> str:
    """Chinese punctuation stays. Text that shows no common sign of needing this comes back as it is."""
    return _WORDS.apply(text) if _WORTH_FOLDING.search(text) else text


def fold_with_punctuation(text: str) -> str:
    """， becomes a comma, and so on; 。 and 、 stay."""
    return _EVERYTHING.apply(text)


@cache
def simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def _plain(character: str) -> str:
    folded = unicodedata.normalize("NFKC", character)
    if len(folded) == 1 and "\u4e00" <= folded <= "\u9fff":
        folded = simplifier()(folded)
    return folded if len(folded) == 1 else character


_WORDS = CharacterMap(lambda character: _plain(character) if _OF_WORDS.match(character) else character)
_EVERYTHING = CharacterMap(lambda character: _LOOK_ALIKES.get(character) or _plain(character))
