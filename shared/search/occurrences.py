"""Finds a query's words in a stored text, as the index would: in any script, width and inflection."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from shared.text import words
from shared.text.fold import fold, fold_aligned

MAX_OCCURRENCES = 50  # of one highlight
_WORD = re.compile(words.WORD)
_TWO_LETTERS = re.compile(rf"[^\W_{words.HAN}]{{2}}")

Occurrence = tuple[int, int, str]  # its start and end, and the highlight that stands there


@dataclass(frozen=True, slots=True)
class _Sought:
    highlight: str
    units: tuple[str, ...]
    openings: tuple[str, ...]  # the strings that a text must have to hold it
    is_chinese: bool  # then its one opening is all of it


def occurrences(text: str, highlights: Collection[str]) -> list[Occurrence]:
    """In the order of the text."""
    if not highlights:
        return []
    folded = words.alike(fold_aligned(text))
    found: list[Occurrence] = []
    for opening, sought in _by_opening(tuple(highlights)):
        if opening not in folded:
            continue
        if sought.is_chinese:
            places = islice(_places(folded, opening), MAX_OCCURRENCES)
            found += [(at, at + len(opening), sought.highlight) for at in places]
        elif all(map(folded.__contains__, sought.openings[1:])):
            found += islice(_inflected(folded, sought), MAX_OCCURRENCES)
    return sorted(found or _padded(folded, highlights))


@lru_cache(maxsize=200)
def _by_opening(highlights: tuple[str, ...]) -> list[tuple[str, _Sought]]:
    return [(sought.openings[0], sought) for sought in map(_sought, highlights) if sought.openings]


@lru_cache(maxsize=5000)
def _sought(highlight: str) -> _Sought:
    folded = words.alike(fold(highlight))
    units, is_chinese = tuple(words.units(folded)), bool(words.HAN_RUN.fullmatch(folded))
    return _Sought(highlight, units, (folded,) if is_chinese else tuple(map(_opening, units)), is_chinese)


def _opening(unit: str) -> str:
    """Stemming may change a last letter: study, studies and studi all start with "stud"."""
    return unit.rstrip("eiy") or unit[0]


def _places(text: str, part: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


def _inflected(folded: str, sought: _Sought) -> Iterator[Occurrence]:
    if len(sought.units) == 1:
        matches = (_WORD.match(folded, at) for at in _places(folded, sought.openings[0]))
    else:
        matches = (match for match in _pattern(sought.units).finditer(folded))
    for match in filter(None, matches):
        start = match.start()
        is_inside_a_word = start and _TWO_LETTERS.match(folded, start - 1)
        if not is_inside_a_word and _sought(match[0]).units == sought.units:
            yield start, match.end(), sought.highlight


@lru_cache(maxsize=5000)
def _pattern(units: tuple[str, ...]) -> re.Pattern[str]:
    # Only ASCII endings, since a class that leaves out the Chinese characters takes milliseconds to compile.
    def tail(unit: str) -> str:
        return "" if words.HAN_RUN.match(unit) or not unit.isalnum() else "[a-z0-9]*"

    return re.compile(r"[\W_]{0,5}".join(re.escape(_opening(unit)) + tail(unit) for unit in units))


def _padded(folded: str, highlights: Collection[str]) -> Iterator[Occurrence]:
    """曾伟 in `曾  伟`."""
    if folded.isascii() or " " not in folded:
        return
    for run in words.PADDED_RUN.finditer(folded):
        places = [at for at in range(*run.span()) if folded[at] != " "]
        closed_up = run[0].replace(" ", "")
        for each in filter(None, highlights):
            for at in _places(closed_up, words.alike(each)):
                yield places[at], places[at + len(each) - 1] + 1, each
