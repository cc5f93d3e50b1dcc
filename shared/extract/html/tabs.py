"""A bar of tabs names the panes below it. Without a click to join them, each name must head its pane."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from shared.extract.html import hints
from shared.extract.html.page import Box, FlatPage
from shared.extract.people.layout import ENTRY_KINDS, label_kind

_SWITCHED = hints.PANE | hints.HIDDEN
_MOST_TABS = 12
_LONGEST_NAME = 40  # characters


@dataclass(frozen=True, slots=True)
class _Tabs:
    bar: Box
    names: list[str]
    panes: list[Box]


def head_panes(page: FlatPage, body: list[bool]) -> dict[int, str]:
    """The names of the body's panes, by the line that each heads. Takes their bar out of `body`."""
    headings = {}
    for tabs in _find_tabs(page, body):
        body[tabs.bar.start : tabs.bar.end] = [False] * (tabs.bar.end - tabs.bar.start)
        for name, pane in zip(tabs.names, tabs.panes, strict=True):
            if not pane.hints & (hints.COMMENT | hints.RELATED) and _lists_facts(name):
                body[pane.start : pane.end] = [True] * (pane.end - pane.start)
            first = next((number for number in range(pane.start, pane.end) if body[number]), None)
            if first is not None and page.lines[first].text != name:
                headings[first] = name
    return headings


def _lists_facts(name: str) -> bool:
    """Such a pane may be all links, which elsewhere is the mark of a menu."""
    return label_kind(name) in (*ENTRY_KINDS, "research", "education", "career")


def _find_tabs(page: FlatPage, body: list[bool]) -> Iterator[_Tabs]:
    holders = {box.parent for box in page.boxes if box.hints & _SWITCHED}
    holders |= {line.box for line in page.lines if line.hints & _SWITCHED}
    holders = {number for number in holders if any(body[page.boxes[number].start : page.boxes[number].end])}
    if not holders:
        return
    children = _children(page, holders | {page.boxes[number].parent for number in holders})
    for number in sorted(holders):
        holder, inside = page.boxes[number], children[number]
        if not inside:
            continue
        above = [box for box in children[holder.parent] if box.end == holder.start]
        for bar, panes in [(inside[0], inside[1:]), *((box, inside) for box in above)]:
            if not 2 <= len(panes) <= _MOST_TABS or bar.end - bar.start > _MOST_TABS:
                continue
            names = [name for line in page.lines[bar.start : bar.end] for name in line.text.split("\n")]
            is_bar = len(names) == len(panes) and max(map(len, names)) <= _LONGEST_NAME
            if is_bar and all(pane.hints & _SWITCHED for pane in panes[1:]):
                if any(body[panes[0].start : panes[-1].end]):
                    yield _Tabs(bar, names, panes)
                break


def _children(page: FlatPage, parents: set[int]) -> dict[int, list[Box]]:
    """What each of these boxes holds directly, in order. A line of its own counts as a box."""
    children: dict[int, list[Box]] = defaultdict(list)
    for box in page.boxes[:-1]:
        if box.parent in parents:
            children[box.parent].append(box)
    for number, line in enumerate(page.lines):
        if line.box in parents:
            children[line.box].append(Box(number, number + 1, line.hints, line.style, line.box))
    for boxes in children.values():
        boxes.sort(key=lambda box: box.start)
    return children
