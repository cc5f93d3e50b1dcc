"""The lines and boxes of a page as arrays.

A box spans a run of lines, so any total over a box is the difference of two running sums, however deep
the page is.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.extract.html import hints
from shared.extract.html.page import FlatPage

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Features = NDArray[np.float32]  # a row a feature, a column a line


def column(records: Sequence[object], name: str, kind: type = np.intp) -> NDArray[Any]:
    return np.fromiter(map(attrgetter(name), records), kind, len(records))


def first_of_kind(keys: Iterable[object], count: int) -> Indexes:
    """For each key, the index at which an equal one first came."""
    first: dict[object, int] = {}
    return np.fromiter(map(first.setdefault, keys, range(count)), np.intp, count)


def running(values: Floats) -> Floats:
    """Totals of the values before each index, and of them all."""
    totals = np.zeros(len(values) + 1)
    np.add.accumulate(values, out=totals[1:])
    return totals


class Layout:
    def __init__(self, page: FlatPage) -> None:
        lines, boxes = page.lines, page.boxes
        self.count = len(lines)
        self.index = np.arange(self.count)
        self.texts = [line.text for line in lines]
        self.start: Indexes = column(boxes, "start")
        self.end: Indexes = column(boxes, "end")
        self.parent: Indexes = column(boxes, "parent")
        self.box_hints: Indexes = column(boxes, "hints")
        self.line_hints: Indexes = column(lines, "hints")
        self.ancestors: list[Indexes] = [column(lines, "box")]
        for _ in range(3):
            self.ancestors.append(self.parent[self.ancestors[-1]])
        # In bytes, so that a Chinese character counts three, which is about what it says.
        self.size: Floats = np.fromiter(map(len, map(str.encode, self.texts)), float, self.count) + 1
        self.linked: Floats = column(lines, "linked", float)
        self.plain: Floats = self.size * (1 - self.linked)
        self.heading: Indexes = column(lines, "heading")
        self.box_size = self.over_boxes(self.size) + 1e-6
        self.box_style = first_of_kind(map(attrgetter("style"), boxes), len(boxes))
        styles = zip(map(attrgetter("style"), lines), self.box_style[self.ancestors[0]].tolist(), strict=True)
        self.style = first_of_kind(styles, self.count)
        self.hint_reach: Floats = self._hint_reach(page)
        self._windows: dict[int, tuple[Indexes, Indexes]] = {}

    def over_boxes(self, values: Floats) -> Floats:
        totals = running(values)
        sums: Floats = totals[self.end] - totals[self.start]
        return sums

    def over_style(self, values: Floats) -> Floats:
        """For each line, the total over all lines that are marked up like it."""
        return np.asarray(np.bincount(self.style, values)[self.style], float)

    def around(self, values: Floats, reach: int) -> tuple[Floats, Floats]:
        """For each line, the totals over the lines just before it and just after it."""
        if reach not in self._windows:
            index = self.index
            self._windows[reach] = np.maximum(index - reach, 0), np.minimum(index + reach + 1, self.count)
        first, last = self._windows[reach]
        totals = running(values)
        return totals[:-1] - totals[first], totals[last] - totals[1:]

    def depth_in(self, boxes: Mask) -> Indexes:
        """For each line, how many of the marked boxes hold it."""
        opened = np.bincount(self.start[boxes], minlength=self.count + 1)
        closed = np.bincount(self.end[boxes], minlength=self.count + 1)
        return (opened - closed).cumsum()[:-1]

    def distance(self, box: int) -> Floats:
        """Lines from the box: negative before it, zero inside."""
        inside = np.minimum(np.maximum(self.index, self.start[box]), self.end[box] - 1)
        return np.asarray(self.index - inside, float)

    def reach(self, hint: int) -> Floats:
        """For each line, the share of the page in its smallest element with the hint; 2 without one."""
        shares: Floats = self.hint_reach[hint.bit_length() - 1]
        return shares

    def _hint_reach(self, page: FlatPage) -> Floats:
        # The share tells a sidebar from a wrapper of the whole page that is merely called "sidebar-left".
        reach = np.full((hints.HINT_COUNT, self.count), 2.0)
        weight = self.plain + 0.2 * self.size
        weight /= weight.sum()
        for box, share in zip(reversed(page.boxes), self.over_boxes(weight)[::-1].tolist(), strict=True):
            found = box.hints
            while found:
                bit = found.bit_length() - 1
                reach[bit, box.start : box.end] = share
                found ^= 1 << bit
        own = self.line_hints & (1 << np.arange(hints.HINT_COUNT)[:, None]) != 0
        np.copyto(reach, weight, where=own)
        return reach
