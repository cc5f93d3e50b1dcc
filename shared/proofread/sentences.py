"""Cuts a text into sentences, reading across the line ends and spaces that scanning leaves in them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

_LONGEST = 1000
_SENTENCE = re.compile(rf"[^。!?\n]{{1,{_LONGEST}}}(?:$|(?=[。!?\n])|(?<=[,;]))|[^。!?\n]{{1,{_LONGEST}}}")
_LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]+")
_SHOWN = re.compile("[^ \t]")
_ENDS_A_LINE = tuple("。!?:;")
_LEAST_FULL_LINE = 15  # characters


@dataclass(frozen=True, slots=True)
class Sentence:
    folded: str
    offsets: Sequence[int]  # of each character in the text


def sentences(text: str) -> Iterator[Sentence]:
    """Those that hold Chinese."""
    folded, lines = fold_aligned(text), [match.span() for match in _LINE.finditer(text)]
    full = _full_length([len(folded[start:end].replace(" ", "")) for start, end in lines])
    offsets: list[int] = []
    for start, end in lines:
        line = folded[start:end]
        shown = [start + match.start() for match in _SHOWN.finditer(line)]
        if shown:
            # Tesseract sets a space between words. A few spaces in a line mean something, and stay.
            is_spaced_out = 4 * line.strip().count(" ") >= len(shown)
            between = range(shown[0], shown[-1] + 1)
            offsets += (
                shown if is_spaced_out else [n for n in between if text[n].isprintable() or text[n].isspace()]
            )
        if len(shown) < full or line.rstrip().endswith(_ENDS_A_LINE) or end == lines[-1][1]:
            paragraph = "".join(map(folded.__getitem__, offsets))
            for match in _SENTENCE.finditer(paragraph):
                if HAN_RUN.search(match[0]):
                    yield Sentence(match[0].rstrip(";"), offsets[match.start() : match.end()])
            offsets = []


def _full_length(lengths: list[int]) -> float:
    """If the text keeps the lines of a printed page, the length from which a line runs on into the next."""
    long = Counter(length for length in lengths if length >= _LEAST_FULL_LINE)
    if long:
        usual = max(long, key=lambda length: (sum(long[length - n] for n in range(4)), length))
        full = sum(count for length, count in long.items() if usual - 4 <= length <= usual + 2)
        longer = sum(count for length, count in long.items() if length > usual + 6)
        if full >= max(2, long.total() / 2) and longer <= long.total() / 20:
            return usual - 4
    return float("inf")
