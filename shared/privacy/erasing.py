"""Takes spans out of a line together with the punctuation that they leave stranded."""

import re

from shared.privacy.vocabulary import Span
from shared.text.simplified import fold_with_punctuation

SEPARATORS = " ,;、|/·丨"
STOPS = "。.!"
NOTHING_LEFT = re.compile(r"[\W_]*")


def erase(line: str, spans: list[Span]) -> str:
    """王明，男，教授。 less 男 is 王明，教授。 A line left with punctuation alone becomes empty."""
    if not spans:
        return line
    folded = fold_with_punctuation(line)
    pieces, position = [], 0
    for start, end in _joined(folded, spans):
        start, end = _with_punctuation(folded, start, end, position)
        pieces.append(line[position:start])
        position = max(position, end)
    rest = "".join(pieces) + line[position:]
    return "" if NOTHING_LEFT.fullmatch(rest) else rest


def _joined(line: str, spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not line[joined[-1][1] : start].strip(SEPARATORS + "。"):
            start, last_end = joined.pop()
            end = max(end, last_end)
        joined.append((start, end))
    return joined


def _with_punctuation(line: str, start: int, end: int, floor: int) -> Span:
    left, right = start, end
    while left > floor and line[left - 1] in SEPARATORS:
        left -= 1
    while right < len(line) and line[right] in SEPARATORS:
        right += 1
    before, after = line[left - 1 : left], line[right : right + 1]
    if (before, after) in (("(", ")"), ("[", "]"), ("【", "】")):
        left -= 1
        return (left - 1 if line[left - 1 : left] == " " else left), right + 1
    if not after:
        return left, right
    if after in STOPS and (not before or before in STOPS + ":•?"):  # a whole sentence went
        right += 1
        while line[right : right + 1] == " ":
            right += 1
        return (start if right < len(line) else left), right
    if after in STOPS + ")":
        return left, right
    if left == start and before.isalnum():  # 王明1972年出生，教授: the comma is still needed
        return start, end
    return start, right
