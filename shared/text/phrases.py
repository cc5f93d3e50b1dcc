"""Finds known phrases in a run of words or characters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_END = ""  # no word is empty


class Phrases(Generic[T]):
    """A trie. Where one phrase is given twice, its first meaning stays."""

    def __init__(self, entries: Iterable[tuple[Sequence[str], T]]) -> None:
        self._root: dict[str, Any] = {}
        for units, meaning in entries:
            node = self._root
            for unit in units:
                node = node.setdefault(unit, {})
            node.setdefault(_END, meaning)

    def get(self, units: Sequence[str]) -> T | None:
        return next(
            (meaning for start, end, meaning in self.within(units) if end - start == len(units)), None
        )

    def within(self, units: Sequence[str]) -> Iterator[tuple[int, int, T]]:
        """The start, end and meaning of each, from the left and as long as can be. None overlap."""
        root, taken, length = self._root, 0, len(units)
        for start in [at for at, unit in enumerate(units) if unit in root]:
            if start < taken:
                continue
            node, end, found = root, start, None
            while end < length and units[end] in node:
                node, end = node[units[end]], end + 1
                if _END in node:
                    found, taken = node, end
            if found:
                yield start, taken, found[_END]
