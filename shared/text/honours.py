"""Named honours and fellowships, each under one name: 杰青 is 国家杰出青年科学基金."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shared.text.simplified import fold_words
from shared.text.word_lists import any_of

_WORD = re.compile(r"[^\W_]+")
_GAP = re.compile(r"""[\s"'“”‘’「」()（）·,\-–—]""")
# A province's or a school's own programme often borrows a national one's name.
_LOCAL = re.compile(
    r"(?:[省市区校]级?|大学|学院|北京|上海|天津|重庆|浙江|江苏|广东|山东|湖北|湖南|四川|福建|安徽|陕西)"
    r"(?:自然科学基金|自然科学|自科|基金|高层次人才|首批|高校)?\W{0,2}$"
)
_BORROWED = re.compile(
    "杰青|优青|海优|杰出青年|优秀青年|海外优|青年拔尖|[万千]人计划|百千万|新世纪|政府特殊|青年人才托举|青托"
)
# Short forms that also occur inside other words and in names: 万古青长, 王杰青.
_SHORT = frozenset(["杰青", "优青", "海优", "青长", "青拔", "青千", "青托"])
_BESIDE_SHORT = frozenset(
    "家级委得获选评为是的和或及与有找要位名个年过项基人学教称入等计资者都也非除均皆"
) | {""}


class Mention(NamedTuple):
    name: str
    start: int
    end: int


def _key(words: str) -> str:
    return "".join(_WORD.findall(words.lower()))


@cache
def forms() -> dict[str, tuple[str, ...]]:
    """Each honour's name, with every way of writing it."""
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = (tuple(map(str.strip, line.split("|"))) for line in lines if line and not line.startswith("#"))
    return {row[0]: row for row in rows}


@cache
def _table() -> tuple[dict[str, str], re.Pattern[str]]:
    names = {_key(form): name for name, written in forms().items() for form in written}
    return names, re.compile(any_of(names))


def full_name(words: str) -> str | None:
    """The one name of the honour that is written so."""
    return _table()[0].get(_key(fold_words(words)))


def find_honours(text: str) -> Iterator[Mention]:
    """Where a text names one. Whether its subject holds it is for the caller to tell."""
    names, pattern = _table()
    text = fold_words(text)
    squeezed = _GAP.sub("", text.replace("İ", "I").lower())
    places: list[int] = []
    for match in pattern.finditer(squeezed):
        places = places or [place for place, character in enumerate(text) if not _GAP.match(character)]
        start, end = places[match.start()], places[match.end() - 1] + 1
        if _stands_alone(text, start, end, match[0]):
            yield Mention(names[match[0]], start, end)


def _stands_alone(text: str, start: int, end: int, key: str) -> bool:
    before, after = text[max(0, start - 12) : start], text[end : end + 8]
    if key[0].isascii() and re.search(r"[A-Za-z]$", before):
        return False
    if key[-1].isascii() and re.match(r"(?!(?:ee|ees|s)\b)[A-Za-z]", after):
        return False
    if key.endswith("royalsociety") and after.startswith((" of ", " for ")):
        return False
    if key in _SHORT:
        neighbours = (each if "一" <= each <= "鿿" else "" for each in (before[-1:], after[:1]))
        if not _BESIDE_SHORT.issuperset(neighbours):
            return False
    return not (_BORROWED.match(key) and _LOCAL.search(before) and key != "海外优青")
