"""Picks the stretch of a text that shows best why it matched, and says which parts to mark."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from shared.text import words
from shared.text.fold import fold, fold_aligned

WIDTH = 220  # of Latin text; Chinese gets half as many characters
MAX_HITS = 50  # a word
TYPED = 3  # times the worth of a translation
_PAUSES = ".,;:!?。，、；：！？…"
_SENTENCE_END = re.compile(r"[。！？；\n]|[.!?] ")
_BULLET = re.compile(r"^\s*•(?!•)")  # not the start of a masked contact detail
_LETTER = rf"[^\W_{words.HAN}]"
_UNIT = re.compile(words.WORD)
_IN_WORD = re.compile(f"{_LETTER}{{2}}")

Span = tuple[int, int]
Found = tuple[int, int, str]  # a span, and the highlight that stands there


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    marks: list[Span]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        at = 0
        for start, end in self.marks:
            yield self.text[at:start], False
            yield self.text[start:end], True
            at = end
        yield self.text[at:], False


def marked(text: str, highlights: Collection[str]) -> Marked:
    marks: list[Span] = []
    for start, end, _ in _hits(text, highlights):
        if marks and (start <= marks[-1][1] or text[marks[-1][1] : start] == " "):
            start, earlier_end = marks.pop()
            end = max(end, earlier_end)
        marks.append((start, end))
    return Marked(text, marks)


def snippet(text: str, highlights: Collection[str], typed: Collection[str]) -> tuple[Marked, set[str]]:
    """The best stretch, and those of the highlights that the text has anywhere. `typed` ones count most."""
    hits = _hits(text, highlights)
    found = {highlight for _, _, highlight in hits}
    worth = {each: len(each.encode()) * (TYPED if each in typed else 1) for each in found}
    place, width = _best_place(text, hits, worth)
    start = _sentence_start(text, place, width // 3)
    end = start + width
    if end < len(text) and (space := text.rfind(" ", end - 15, end)) > 0:
        end = space
    end = len(text[:end].rstrip("•")) if text.startswith("•", end) else end
    is_cut = start > 0 and not _SENTENCE_END.search(text[max(0, start - 2) : start])
    return marked("…" * is_cut + _one_line(text[start:end]) + "…" * (end < len(text)), found), found


def _one_line(text: str) -> str:
    """A dot keeps a heading or an item of a list apart from the next line."""
    joined = ""
    for line in text.split("\n"):
        if said := " ".join(_BULLET.sub("", line).split()):
            joined += (" " if joined[-1] in _PAUSES else " · ") + said if joined else said
    return joined


def _sentence_start(text: str, place: int, reach: int) -> int:
    earliest = max(0, place - reach)
    ends = [match.end() for match in _SENTENCE_END.finditer(text, earliest, place)]
    if ends or not earliest:
        return ends[-1] if ends else 0
    return text.find(" ", earliest, min(place, earliest + 15)) + 1 or earliest


def _best_place(text: str, hits: list[Found], worth: dict[str, int]) -> tuple[int, int]:
    """Where the most of the query stands closest together, and how wide a snippet there is."""
    sample = text[hits[0][0] : hits[0][0] + 100] if hits else text[:100]
    width = WIDTH // 2 if 2 * sum(map(len, words.HAN_RUN.findall(sample))) > len(sample) else WIDTH
    best, best_score, last = 0, 0.0, 0
    inside: Counter[str] = Counter()
    for first, (start, end, highlight) in enumerate(hits):
        while last < len(hits) and (last <= first or hits[last][1] <= start + width * 2 // 3):
            inside[hits[last][2]] += 1
            last += 1
        touches_next = first + 1 < len(hits) and hits[first + 1][0] <= end + 1
        score = sum(worth[each] for each, count in inside.items() if count) + touches_next / 2
        if score > best_score:
            best, best_score = start, score
        inside[highlight] -= 1
    return best, width


def _hits(text: str, highlights: Collection[str]) -> list[Found]:
    folded = words.alike(fold_aligned(text))
    possible = [
        each
        for each, first, others in _openings(tuple(highlights))
        if first in folded and all(map(folded.__contains__, others))
    ]
    hits = [(*span, each) for each in possible for span in islice(_occurrences(folded, each), MAX_HITS)]
    return sorted(hits or _padded_hits(folded, highlights))


@lru_cache(maxsize=200)
def _openings(highlights: tuple[str, ...]) -> list[tuple[str, str, tuple[str, ...]]]:
    analysed = ((each, _analysed(each)[1]) for each in highlights)
    return [(each, openings[0], openings[1:]) for each, openings in analysed if openings]


def _padded_hits(folded: str, highlights: Collection[str]) -> Iterator[Found]:
    """曾伟 in `曾  伟`."""
    for run in () if folded.isascii() else words.PADDED_RUN.finditer(folded):
        places = [at for at in range(*run.span()) if folded[at] != " "]
        closed_up = run[0].replace(" ", "")
        for each in highlights:
            for at in _places(closed_up, words.alike(each)) if each else ():
                yield places[at], places[at + len(each) - 1] + 1, each


def _occurrences(folded: str, highlight: str) -> Iterator[Span]:
    """Where the folded text has these characters and these words, in any inflection."""
    wanted, openings = _analysed(highlight)
    if words.HAN_RUN.fullmatch(first := openings[0]) and len(openings) == 1:
        yield from ((at, at + len(first)) for at in _places(folded, first))
        return
    if len(wanted) == 1:
        matches = filter(None, (_UNIT.match(folded, at) for at in _places(folded, first)))
    else:
        matches = filter(None, _pattern(wanted).finditer(folded))
    for match in matches:
        start = match.start()
        if not (start and _IN_WORD.match(folded, start - 1)) and _analysed(match[0])[0] == wanted:
            yield match.span()


def _places(text: str, part: str) -> Iterator[int]:
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


@lru_cache(maxsize=5000)
def _analysed(highlight: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its units, and the strings that a text must have to hold it."""
    folded = words.alike(fold(highlight))
    units = tuple(words.units(folded))
    return units, (folded,) if words.HAN_RUN.fullmatch(folded) else tuple(map(_opening, units))


def _opening(unit: str) -> str:
    """Stemming may change a last letter: study, studies and studi all start with "stud"."""
    return unit.rstrip("eiy") or unit[0]


@lru_cache(maxsize=5000)
def _pattern(units: tuple[str, ...]) -> re.Pattern[str]:
    # Not _LETTER, since a class of all the Chinese characters takes milliseconds to compile.
    def tail(unit: str) -> str:
        return "" if words.HAN_RUN.match(unit) or not unit.isalnum() else "[a-z0-9]*"

    return re.compile(r"[\W_]{0,5}".join(re.escape(_opening(unit)) + tail(unit) for unit in units))
