"""Finds where a text may give particulars, so that the model need not read the rest."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import AnyStr

import numpy as np
from numpy.typing import NDArray

from shared.privacy.tokens import PARTICULAR, PERSONAL, classes, is_chinese
from shared.text.character_map import code_points
from shared.text.word_lists import words

# Lower case, and a space for all else: several times faster than finding words by a pattern.
_WORDS_ONLY = bytes(byte | 0x20 if bytes([byte]).isalpha() else 0x20 for byte in range(256))
_SLOTS = 1 << 18
# Particulars that no word gives away: "Ada Quill, 47,", "(1972– )", "b. 1972", 90后.
_BARE_NUMBERS = [
    re.compile(each)
    for each in (
        r", [1-9]\d(?<=[a-z]....)(?![^,)\n\t])",
        r",[1-9]\d[,)](?<=[\u4e00-\u9fff]....)",
        r"\((?:[1-9]\d[,)]|(?:[\w ,]{0,14} )?19\d\d[年月\d.]{0,5} ?[—–~-])",
        r"At (?:just |only )?[1-9]\d,",
        r"b\.(?<!\w..)(?= [A-Z1])",
        r"age \d\d",
        r"\([MF][,)]",
        r"\* ?\d\d?(?:\.\d\d?\.|\.? \w+ )19",
        r"年级生",
        r"0s\b(?<=[erys][ -][2-8]0s)",
        r"H-?1B",
        r" national[,.;)]",
        r"后(?<=[5-90五六七八九〇零][05〇零五].)",
    )
]
_IN_BIOGRAPHY = re.compile(
    r"[1-9](?:\d\d ?(?:cm|厘米|公分)| ?ft \d|\d(?<=[ems] \d\d)(?=[.,]| and| next| this))"
)
# In running text these are mostly something else: they count only as 男, 住某地, 湖南人 and 1972年生 do.
_EDGE = ",;。、()/|: \n\t"
_IN_PLACE = re.compile(
    rf"[男女住居人族生的](?:(?<=[年月日\d]生)|(?<![^{_EDGE}].)(?:(?<=[住居])|(?<=[男女])(?![^{_EDGE}]))"
    rf"|(?:(?<=[人族])|(?<=[{_EDGE}]\d\d年的))(?![^{_EDGE}]))"
)


class Cues:
    def __init__(self, terms: Iterable[str]) -> None:
        self._english: dict[bytes, list[bytes]] = {}  # by their longest word
        self._chinese: dict[str, tuple[str, ...]] = {}  # by their first two characters
        for term in terms:
            if is_chinese(term):
                self._chinese[term[:2]] = (*self._chinese.get(term[:2], ()), term)
            elif parts := _plain(term).split():
                self._english.setdefault(max(parts, key=len), []).append(b" %b " % b" ".join(parts))
        self._words = frozenset(self._english)
        self._singles = [term for term in self._chinese if len(term) == 1]
        self._pairs = np.zeros(_SLOTS, bool)
        self._pairs[[(ord(key[0]) * 4099 + ord(key[1])) % _SLOTS for key in self._chinese if key[1:]]] = True

    def places(self, text: str) -> Iterator[int]:
        """In folded text, in no order."""
        plain, present = _words_of(text)
        for word in self._words & present:
            for term in self._english[word]:
                yield from _every(plain, term)
        if has_chinese(text):
            for at in self._pairs.take(_pairs_of(text)).nonzero()[0].tolist():
                if text.startswith(self._chinese.get(text[at : at + 2], ()), at):
                    yield at
            for single in filter(text.__contains__, self._singles):
                yield from _every(text, single)

    def occur_in(self, text: str) -> bool:
        return next(self.places(text), None) is not None


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


_HAN = re.compile("[\u4e00-\u9fff]")


def _every(text: AnyStr, part: AnyStr) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


@lru_cache(maxsize=8)  # a page is searched for several kinds of cue in a row
def _words_of(text: str) -> tuple[bytes, frozenset[bytes]]:
    plain = _plain(f" {text} ")
    return plain, frozenset(plain.split())


@lru_cache(maxsize=8)
def _pairs_of(text: str) -> NDArray[np.intp]:
    codes = code_points(text)
    return ((codes[:-1] * 4099 + codes[1:]) & (_SLOTS - 1)).astype(np.intp)


def _plain(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_WORDS_ONLY)


def _terms(*kinds: str) -> set[str]:
    return {term for term, kind in classes().items() if kind in kinds}


@cache
def _personal() -> Cues:
    return Cues(_terms(*PERSONAL - {"leisure"}) | {"from", "national", "来自"})


@cache
def _particular() -> Cues:
    return Cues(_terms(*PARTICULAR) - words("particular_cues.only_in_biography"))


@cache
def cases() -> Cues:
    """Words that open the account of a lawsuit."""
    return Cues({"诉称", "辩称", "查明", "本院", "指控", "alleges", "the court", "the tribunal"})


@cache
def posts() -> Cues:
    return Cues(_terms("post", "degree"))


@cache
def work() -> Cues:
    return Cues(_terms("post", "degree", "career"))


@cache
def careers() -> Cues:
    """Words that tell the course of one: "graduated", 现任."""
    return Cues(
        _terms("career", "degree") - words("particular_cues.seldom_a_career")
        | words("particular_cues.often_a_career")
    )


def _has_place(text: str) -> bool:
    known = classes()
    return text.endswith(("县", "市")) or any(
        known.get(text[at : at + 2]) == "place" for at in range(len(text))
    )


def places(text: str, *, in_biography: bool) -> list[int]:
    found = list((_personal() if in_biography else _particular()).places(text))
    if in_biography:
        found += [match.start() for match in _IN_BIOGRAPHY.finditer(text)]
    found += [match.end() - 2 for pattern in _BARE_NUMBERS for match in pattern.finditer(text)]
    for match in _IN_PLACE.finditer(text) if has_chinese(text) else ():
        at = match.start()
        if in_biography or match[0] != "人" or _has_place(text[max(0, at - 8) : at]):
            found.append(at)
    return sorted(found)
