"""A page that may be a person's, as blocks: every line with its place in the tree and its zone.

Such a page is not pruned. It loses only what is the site's: menus, lists of links and the footer.
"""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from shared.extract.html import hints, postprocess
from shared.extract.html.cues import TRAIL
from shared.extract.html.inline import Inline
from shared.extract.html.layout import Layout, Mask
from shared.extract.html.page import FlatPage, Menu, Row
from shared.extract.html.prune import named, unseen
from shared.extract.html.tabs import sections_in_tabs
from shared.extract.people.layout import LISTING_KINDS, footer_start, label_kind
from shared.extract.people.names import is_likely_name, names_in
from shared.extract.people.verdict import OPENING
from shared.extract.reading import BOLD, CELL, Block, Known, Zone, line_key

_AROUND = hints.MENU | hints.SHARE | hints.POPUP | hints.ADVERT
_CONTROL = re.compile(
    r"(?:[上下]一[条篇页]|返回|关闭|打印|分享|扫一扫|扫描关注|(?:点击|浏览|访问)(?:次?数|量))[^，。]{0,30}"
    r"|Please (?:enter|make) .{0,30}|This isn't a valid.*|\W*(?:Search|Menu|Follow|Cite|Close|更多"
    r"|暂无内容)\W*|\W+"
)
_DEEPEST = 40  # boxes around a line
_LONGEST_LINK = 60  # characters, on average, of a menu's items and a news list's headlines
_CARD = 8  # lines after the name


def opening(page: FlatPage, layout: Layout) -> tuple[str, list[str]]:
    """The first words outside links and footers, and the first headings: enough for a glance."""
    is_text = ((layout.linked < 0.6) | (layout.heading > 0)) & (layout.reach(hints.FOOTER) > 0.6)
    is_text &= (layout.reach(hints.MENU) > 0.6) | (layout.linked == 0)
    lines, room = [], OPENING
    for number in np.flatnonzero(is_text).tolist():
        lines.append(layout.texts[number])
        room -= len(lines[-1])
        if room < 0:
            break
    headings = [layout.texts[number] for number in np.flatnonzero(is_text & (layout.heading > 0))[:12]]
    # A card may be one link from its name to its last field.
    return "\n".join(lines if room < OPENING - 150 else layout.texts[:60]), headings


def _is_pair(text: str) -> bool:
    label, colon, _ = text.replace("：", ":").partition(":")
    return bool(colon and label_kind(label))


class Outline:
    def __init__(self, tree: LexborHTMLParser, page: FlatPage, layout: Layout, known: Known) -> None:
        self.page, self.layout = page, layout
        self.inline = Inline(tree, page)
        bars, panes = sections_in_tabs(tree, page)
        self.pane_names = {
            pane.start: name for pane, name in panes.items() if layout.texts[pane.start] != name
        }
        self.paths = self._paths()
        self.zones = self._zones(known)
        self.shown = ~unseen(layout)
        self.shown |= postprocess.other_tabs(page, layout, self.shown & (np.array(self.zones) == "own"))
        for bar in bars:
            self._put(bar, "menu")
        for pane, name in panes.items():
            self.shown[pane.start : pane.stop] = True
            if label_kind(name) in LISTING_KINDS:
                self._put(pane, "own")

    def blocks(self, rows: dict[int, Row]) -> list[Block]:
        links: dict[int, list[str]] = defaultdict(list)
        for pointer in self.page.pointers:
            nodes = pointer.anchors if isinstance(pointer, Menu) else [pointer.node]
            links[min(pointer.line, self.layout.count - 1)] += [
                node.attrs.get("href") or "" for node in nodes
            ]
        blocks: list[Block] = []
        row_start = row_end = 0
        for number in np.flatnonzero(self.shown).tolist():
            line, zone, hrefs = self.page.lines[number], self.zones[number], tuple(links.get(number, ()))
            path = self.paths[line.box]
            text = self.inline.parted(line) if zone == "own" else line.text
            if number in self.pane_names:
                blocks.append(Block(self.pane_names[number], heading=1, style="tab"))
            if number < row_end and zone == blocks[-1].zone and blocks[-1].style == "tr":
                blocks[-1].text += (CELL if number in rows[row_start].edges else " ") + text
                blocks[-1].links += hrefs
            elif number in rows:
                row_start, row_end = number, rows[number].edges[-1]
                blocks.append(Block(text, zone, 0, line.linked, False, "tr", path, hrefs))
            else:
                rank = line.heading or (BOLD if zone == "own" and self.inline.is_set_off(line) else 0)
                for part in text.split("\n"):
                    blocks.append(Block(part, zone, rank, line.linked, line.bullet, line.style, path, hrefs))
                    hrefs = ()
        return blocks

    def adopt(self, name: str) -> list[bool]:
        """Which lines are the person's own. Labels in them are parted from their values."""
        own: list[bool] = (self.shown & (np.array(self.zones) == "own")).tolist()
        lines = self.page.lines
        at = [
            n
            for n, line in enumerate(lines)
            if name and name in line.text and len(line.text) < len(name) + 30
        ]
        at = [n for n in at if self.zones[n] in ("own", "margin")]
        for start in ([n for n in at if own[n]] or at)[:1]:
            for number in range(start, min(start + _CARD, len(lines))):
                own[number] |= self.zones[number] == "margin" and not _CONTROL.fullmatch(lines[number].text)
        for line, is_own in zip(lines, own, strict=True):
            if is_own and not line.heading:
                line.text = self.inline.parted(line)
        return own

    def _put(self, lines: range, zone: Zone) -> None:
        self.zones[lines.start : lines.stop] = [zone] * len(lines)

    def _paths(self) -> list[tuple[tuple[int, str], ...]]:
        boxes = self.page.boxes
        paths: list[tuple[tuple[int, str], ...]] = [()] * len(boxes)
        for number in reversed(range(len(boxes) - 1)):
            outer = paths[boxes[number].parent]
            paths[number] = (*outer, (number, boxes[number].style.partition(".")[0]))[:_DEEPEST]
        return paths

    def _zones(self, known: Known) -> list[Zone]:
        layout, lines = self.layout, self.page.lines
        listed = self._under_a_label()
        around = (self._named_furniture() | self._link_lists()) & ~listed
        footer = named(layout, (hints.FOOTER, hints.CONSENT), 0.95) & ~listed
        footer[footer_start(layout.texts) :] = True
        zones: list[Zone] = []
        has_begun = False
        for line, is_around, is_footer in zip(lines, around.tolist(), footer.tolist(), strict=True):
            is_short = len(line.text) < _LONGEST_LINK
            if is_footer:
                zones.append("footer")
            elif (
                (line.hints & hints.MENU and line.linked > 0.5)
                or TRAIL.match(line.text)
                or (is_short and _CONTROL.fullmatch(line.text))
            ):
                zones.append("menu")
            elif is_around:
                zones.append(
                    "menu"
                    if line.linked > 0.5 and (line.bullet or line.heading > 1 or line.hints & hints.MENU)
                    else "margin"
                )
            elif not has_begun and line.linked > 0.6 and not line.heading and not _is_pair(line.text):
                zones.append("margin")
            else:
                zones.append("own")
                has_begun = True
        for number, (line, below) in enumerate(pairwise(lines)):  # the heading of a box of links
            is_beside = zones[number + 1] == "menu" and len(line.text) < 30 and line.box != below.box
            if (
                is_beside
                and line.heading > 1
                and self.page.boxes[line.box].start == number
                and around[number + 1]
            ):
                zones[number] = "margin"
        for number in reversed(range(len(lines))):  # what ends all of the site's pages is the site's
            if line_key(lines[number].text) in known.template:
                zones[number] = "footer" if zones[number] == "own" else zones[number]
            elif zones[number] == "own":
                break
        return zones

    def _named_furniture(self) -> Mask:
        """Designers call a portrait's box a banner or a modal, so one that is mostly text is kept."""
        layout = self.layout
        plain = layout.over_boxes(layout.plain)
        is_text = (plain > 0.7 * layout.box_size) & (plain > 100)
        is_named = (layout.box_hints & _AROUND > 0) & (plain < 0.6 * plain[-1] + 20)
        found: Mask = layout.depth_in(is_named & ~is_text) > 0
        return found | ((layout.line_hints & _AROUND > 0) & (layout.plain < 100))

    def _link_lists(self) -> Mask:
        layout = self.layout
        heights = layout.end - layout.start
        lengths = layout.over_boxes(np.fromiter(map(len, layout.texts), float, layout.count))
        is_list = (layout.over_boxes(layout.plain) < 0.25 * layout.box_size) & (heights > 2)
        is_list &= lengths < _LONGEST_LINK * layout.over_boxes((layout.linked > 0.5).astype(float))
        labelled, heads = np.zeros((2, layout.count))
        for number in np.flatnonzero(layout.depth_in(is_list)).tolist():
            labelled[number] = _is_pair(layout.texts[number])
            heads[number] = layout.heading[number] and any(
                map(is_likely_name, names_in(layout.texts[number]))
            )
        # A card may be one link, from its name to its last field.
        is_card = (layout.over_boxes(labelled) > 1) | ((layout.over_boxes(heads) == 1) & (heights <= _CARD))
        return layout.depth_in(is_list & ~is_card) > 0

    def _under_a_label(self) -> Mask:
        """A list of areas or papers may be all links, which elsewhere is the mark of a menu."""
        layout, boxes, lines = self.layout, self.page.boxes, self.page.lines
        found = np.zeros(layout.count, bool)
        in_menu = named(layout, (hints.MENU, hints.FOOTER), 0.6)
        for number, line in enumerate(lines[:-1]):
            if in_menu[number] or (line.linked > 0.5 and not line.heading):
                continue
            if label_kind(line.text) in LISTING_KINDS:
                first = number + 1 + (number + 2 < len(lines) and bool(label_kind(lines[number + 1].text)))
                holding = [boxes[box] for box, _ in self.paths[lines[first].box] if boxes[box].start > number]
                end = holding[0].end if holding else first + 1
                found[number:end] = ~in_menu[number:end]
        return found
