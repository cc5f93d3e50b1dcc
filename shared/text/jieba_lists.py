"""jieba's lists of general Chinese. They are read as files: importing jieba to use them takes seconds."""

import math
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path


def entries() -> Iterator[tuple[str, int, str]]:
    """Each word of its dictionary, with its count in general text and its part of speech."""
    return ((word, int(count), tag) for word, count, tag in _rows("dict.txt"))


def newer_counts() -> Iterator[tuple[str, float]]:
    """From its inverse document frequencies, which are of newer text, on about the dictionary's scale."""
    return ((word, math.exp(13.5 - float(rarity))) for word, rarity in _rows("analyse/idf.txt"))


def _rows(name: str) -> Iterator[list[str]]:
    package = find_spec("jieba")
    assert package and package.origin
    with (Path(package.origin).parent / name).open(encoding="utf-8") as lines:
        yield from map(str.split, lines)
