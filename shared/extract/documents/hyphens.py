"""Joins wrapped lines, telling a hyphen that only broke a word from one that belongs to it."""

import re
from itertools import pairwise

from shared.extract.documents.characters import join_wrapped

# Before these a hyphen belongs to the word, wherever the line broke.
COMPOUND_START = re.compile(
    r"(?:-\w+|\b(?:self|well|non|cross|half|high|low|long|short|large|small|real|full|open|state|solid|peer))$",
    re.I,
)
COMPOUND_END = re.compile(r"(?:based|driven|aware|oriented|specific|related|scale|free|level|of-|and-|to-)\b")


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+(?:-[a-z]+)?", text.lower()))


def rejoined(lines: list[str], words: set[str]) -> str:
    """`words` are those of the whole document, which shows how it spells each."""
    return "".join(_before(first, second, words) for first, second in pairwise(lines)) + lines[-1]


def _before(first: str, second: str, words: set[str]) -> str:
    """`first` as it should stand before `second`: with a space, as it is, or less its hyphen."""
    if re.search(r"(?:https?://|www\.)\S*[/._-]$", first[-200:]) and not second[0].isupper():
        return first
    if not re.search(r"\w[-‐–\xad]$", first[-2:]):
        return join_wrapped(first, second[0])[:-1]
    start, end = re.search(r"[A-Za-z]*$", first[-40:-1]), re.match(r"[a-z]*", second)
    if first[-1] == "–" or not (start and start[0] and end and end[0]):
        return first
    if (start[0] + end[0]).lower() in words:
        return first[:-1]
    is_compound = f"{start[0]}-{end[0]}".lower() in words or COMPOUND_START.search(first[-40:-1])
    return first if is_compound or COMPOUND_END.match(second) else first[:-1]
