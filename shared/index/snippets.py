"""Picks the stretch of a text that shows best why it matched, and says which parts to mark."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from shared.text import words
from shared.text.fold import fold_aligned

WIDTH = 220  # of Latin text; Chinese gets half as many characters
MAX_HITS = 200  # a word
_MARGIN = 300  # masked with the stretch, so that no contact detail is cut in two and missed
_SENTENCE_END = re.compile(r"[。！？；\n]|[.!?] ")

Span = tuple[int, int]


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
    for start, end, _ in _hits(fold_aligned(text), highlights):
        if marks and (start <= marks[-1][1] or text[marks[-1][1] : start] == " "):
            start, earlier_end = marks.pop()
            end = max(end, earlier_end)
        marks.append((start, end))
    return Marked(text, marks)


def snippet(text: str, highlights: Collection[str], mask: Callable[[str], str]) -> Marked:
    place, width = _best_place(text, highlights)
    offset = max(0, place - _MARGIN)
    near = text[offset : place + width + _MARGIN]
    lead = place - offset
    if (masked := mask(near)) != near:
        near = masked
        found = _best_place(near, highlights)[0]
        lead = found if found or not offset else min(lead, len(near))
    start = _sentence_start(near, lead, width // 3)
    end = start + width
    if end < len(near) and (space := near.rfind(" ", end - 15, end)) > 0:
        end = space
    shown = " ".join(near[start:end].split())
    is_cut = start > 0 and not _SENTENCE_END.search(near[max(0, start - 2) : start])
    return marked("…" * is_cut + shown + "…" * (end < len(near)), highlights)


def _sentence_start(text: str, place: int, reach: int) -> int:
    earliest = max(0, place - reach)
    ends = [match.end() for match in _SENTENCE_END.finditer(text, earliest, place)]
    if ends or not earliest:
        return ends[-1] if ends else 0
    return text.find(" ", earliest, min(place, earliest + 15)) + 1 or earliest


def _best_place(text: str, highlights: Collection[str]) -> tuple[int, int]:
    """Where the most of the query stands closest together, and how wide a snippet there is."""
    hits = _hits(fold_aligned(text), highlights)
    sample = text[hits[0][0] :][:100] if hits else text[:100]
    width = WIDTH // 2 if 2 * sum(map(len, words.HAN_RUN.findall(sample))) > len(sample) else WIDTH
    best, best_score, last = 0, 0.0, 0
    inside: Counter[str] = Counter()
    for first, (start, end, highlight) in enumerate(hits):
        while last < len(hits) and (last <= first or hits[last][1] <= start + width * 2 // 3):
            inside[hits[last][2]] += 1
            last += 1
        touches_next = first + 1 < len(hits) and hits[first + 1][0] <= end + 1
        score = sum(len(each) for each, count in inside.items() if count) + touches_next / 2
        if score > best_score:
            best, best_score = start, score
        inside[highlight] -= 1
    return best, width


def _hits(folded: str, highlights: Collection[str]) -> list[tuple[int, int, str]]:
    return sorted(
        (*span, each) for each in highlights for span in islice(_occurrences(folded, each), MAX_HITS)
    )


def _occurrences(folded: str, highlight: str) -> Iterator[Span]:
    """Where the folded text has these characters and these words, in any inflection."""
    pieces = re.findall(f"[{words.HAN}]|{words.WORD}", highlight)
    wanted = words.units(highlight)
    letters = rf"[^\W_{words.HAN}]"
    patterns = []
    for piece, stem in zip(pieces, wanted, strict=True):
        if words.HAN_RUN.match(piece) or not piece.isalnum():
            patterns.append(re.escape(piece))
        else:
            # Stemming may change a last letter: study, studies and studi all start with "stud".
            patterns.append(re.escape(stem.rstrip("eiy") or stem[0]) + f"{letters}*")
    continues_word = re.compile(letters).match
    for match in re.finditer(r"[\W_]{0,5}".join(patterns), folded) if patterns else ():
        start = match.start()
        mid_word = start and continues_word(folded, start) and continues_word(folded, start - 1)
        if not mid_word and words.units(match[0]) == wanted:
            yield match.span()
