"""The repeated items of a section: papers, degrees or jobs, each on one line or on several.

A line has facets, such as a paper's authors, title and venue. An element of the tree is one item if no facet
comes twice in it. Lines that no such element holds join up until one does.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from shared.extract.people.layout import LIST_MARK
from shared.extract.reading import Block

_TALLEST = 12  # lines


class Line(NamedTuple):
    block: Block
    facets: frozenset[str]

    @property
    def is_marked(self) -> bool:
        return self.block.bullet or bool(LIST_MARK.match(self.block.text))


Item = list[Line]


def facets_of(item: Item) -> Counter[str]:
    return Counter(facet for line in item for facet in line.facets)


def read_items(
    lines: list[Line], is_one: Callable[[Item, str], bool], goes_on: Callable[[Item, Item], bool]
) -> list[Item]:
    """`is_one` is asked of an element's lines and tag; `goes_on`, of an item and what comes next."""
    items: list[Item] = []
    was_whole = False
    for unit in _units(lines, is_one, 0):
        is_whole = len(unit) > 1
        if items and not (was_whole and is_whole) and len(items[-1]) < _TALLEST and goes_on(items[-1], unit):
            items[-1] += unit
        else:
            items.append(unit)
        was_whole = is_whole
    return items


def _units(lines: list[Line], is_one: Callable[[Item, str], bool], depth: int) -> Iterator[Item]:
    for box, held in groupby(lines, lambda line: line.block.boxes[depth : depth + 1]):
        group = list(held)
        if not box or len(group) == 1:
            yield from ([line] for line in group)
        elif len(group) <= _TALLEST and is_one(group, box[0][1]):
            yield group
        else:
            yield from _units(group, is_one, depth + 1)
