"""Folds the ways of writing a character into one: script, width, case, accents and radical look-alikes.

It goes character by character, since OpenCC's phrase rules would fold a word differently inside a
longer one. Fold index terms only, never stored text.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

from shared.text.character_map import CharacterMap
from shared.text.simplified import simplifier

_ACCENT = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")  # variation selectors too
# Letters whose stroke is no combining accent, and apostrophes.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
# Common variants that OpenCC leaves alone, each followed by its standard form.
_VARIANTS = (
    "彞彝 砲炮 痺痹 姪侄 瑯琅 甦苏 迳径 瞇眯 谘咨 簷檐 暱昵 珮佩 寳宝 塲场 擧举 鬭斗 紥扎 疎疏 隄堤 锺钟 姉姊"
)
_STANDARD = {ord(pair[0]): pair[1] for pair in _VARIANTS.split()}


@cache
def _radicals() -> dict[str, str]:
    lines = Path(__file__).with_name("radicals.txt").read_text("utf-8").splitlines()
    return {pair[0]: pair[1] for line in lines if not line.startswith("#") for pair in line.split()}


def _fold_character(character: str) -> str:
    """To a form that folds no further: OpenCC turns 薴 into 苧, and 苧 into 苎."""
    once = _fold_once(character)
    return once if once == character else "".join(map(_fold_once, once))


def _fold_once(character: str) -> str:
    if unicodedata.category(character) in ("Cf", "Cs"):  # soft hyphens, zero-width spaces
        return ""
    parts = unicodedata.normalize("NFKD", _radicals().get(character, character)).casefold().lower()
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", parts))
    if bare < "\u3400":
        return bare.translate(_PLAIN)
    return simplifier()(bare).translate(_STANDARD)


_FULL = CharacterMap(_fold_character)
_ALIGNED = CharacterMap(lambda character: _fold_character(character)[:1] or " ")


def fold(text: str) -> str:
    return text.lower() if text.isascii() else _FULL.apply(text)


def fold_aligned(text: str) -> str:
    """Like `fold`, but one character for one, so that a place in the result is that place in `text`."""
    return text.lower() if text.isascii() else _ALIGNED.apply(text)
