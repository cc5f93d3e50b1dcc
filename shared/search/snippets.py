"""Picks the part of a text that shows best why it matched, and says which parts to mark."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from shared.search.occurrences import Occurrence, occurrences
from shared.text import words

WIDTH = 220  # of Latin text; Chinese gets half as many characters
TYPED = 3  # times the worth of a translation
_PAUSES = ".,;:!?。，、；：！？…"
_SENTENCE_END = re.compile(r"[。！？；\n]|[.!?] ")
_BULLET = re.compile(r"^\s*•(?!•)")  # not the start of a masked contact detail


@dataclass(frozen=True, slots=True)
class Marked:
    text: str
    marks: list[tuple[int, int]]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        at = 0
        for start, end in self.marks:
            yield self.text[at:start], False
            yield self.text[start:end], True
            at = end
        yield self.text[at:], False


def marked(text: str, highlights: Collection[str]) -> Marked:
    marks: list[tuple[int, int]] = []
    for start, end, _ in occurrences(text, highlights):
        if marks and (start <= marks[-1][1] or text[marks[-1][1] : start] == " "):
            start, earlier_end = marks.pop()
            end = max(end, earlier_end)
        marks.append((start, end))
    return Marked(text, marks)


def snippet(text: str, highlights: Collection[str], typed: Collection[str]) -> tuple[Marked, set[str]]:
    """The best part, and those of the highlights that the text has anywhere. `typed` ones count most."""
    hits = occurrences(text, highlights)
    found = {highlight for _, _, highlight in hits}
    worth = {each: len(each.encode()) * (TYPED if each in typed else 1) for each in found}
    first = hits[0][0] if hits else 0
    width = _width(text[first : first + 100])
    start = _sentence_start(text, _best_place(hits, worth, width * 2 // 3), width // 3)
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


def _width(sample: str) -> int:
    is_chinese = 2 * sum(map(len, words.HAN_RUN.findall(sample))) > len(sample)
    return WIDTH // 2 if is_chinese else WIDTH


def _best_place(hits: list[Occurrence], worth: dict[str, int], reach: int) -> int:
    """Where the most of the query stands within `reach` characters."""
    best, best_score = 0, 0.0
    inside, inside_worth, last = dict.fromkeys(worth, 0), 0, 0  # of the hits from `first` up to `last`
    for first, (start, end, highlight) in enumerate(hits):
        while last < len(hits) and (last <= first or hits[last][1] <= start + reach):
            entering = hits[last][2]
            inside_worth += 0 if inside[entering] else worth[entering]
            inside[entering] += 1
            last += 1
        touches_next = first + 1 < len(hits) and hits[first + 1][0] <= end + 1
        if (score := inside_worth + touches_next / 2) > best_score:
            best, best_score = start, score
        inside[highlight] -= 1
        inside_worth -= 0 if inside[highlight] else worth[highlight]
    return best
