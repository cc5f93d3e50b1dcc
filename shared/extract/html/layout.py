"""The lines and boxes of a page as arrays.

A box spans a run of lines, so any total over a box is the difference of two running sums, however deep
the page is.
"""

import numpy as np
from numpy.typing import NDArray

from shared.extract.html import hints
from shared.extract.html.page import Page

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Features = NDArray[np.float32]  # a row a feature, a column a line


def running(values: Floats) -> Floats:
    """Totals of the values before each index, and of them all."""
    totals = np.zeros(len(values) + 1)
    values.cumsum(out=totals[1:])
    return totals


class Layout:
    def __init__(self, page: Page) -> None:
        lines, boxes = page.lines, page.boxes
        self.count = len(lines)
        self.index = np.arange(self.count)
        self.start = np.array([box.start for box in boxes])
        self.end = np.array([box.end for box in boxes])
        self.parent = np.array([box.parent for box in boxes])
        self.ancestors: list[Indexes] = [np.array([line.box for line in lines])]
        for _ in range(3):
            self.ancestors.append(self.parent[self.ancestors[-1]])
        self.size: Floats = np.array([len(line.text.encode()) + 1 for line in lines], float)
        self.linked: Floats = np.array([line.linked for line in lines])
        self.plain: Floats = self.size * (1 - self.linked)
        self.heading: Indexes = np.array([line.heading for line in lines])
        self.box_size = self.over_boxes(self.size) + 1e-6
        styles: dict[tuple[str, str], int] = {}
        self.style: Indexes = np.array(
            [styles.setdefault((line.style, boxes[line.box].style), len(styles)) for line in lines]
        )
        self.hint_reach: Floats = self._hint_reach(page)
        self._windows: dict[int, tuple[Indexes, Indexes]] = {}

    def over_boxes(self, values: Floats) -> Floats:
        totals = running(values)
        sums: Floats = totals[self.end] - totals[self.start]
        return sums

    def over_style(self, values: Floats) -> Floats:
        """For each line, the total over all lines that are marked up like it."""
        return np.bincount(self.style, values).astype(float)[self.style]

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

    def _hint_reach(self, page: Page) -> Floats:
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
        own = np.array([line.hints for line in page.lines]) >> np.arange(hints.HINT_COUNT)[:, None] & 1
        return np.where(own, weight, reach)
