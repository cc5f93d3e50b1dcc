"""Gathers text into the lines, boxes and rows of a FlatPage, as the walk opens and closes elements."""

import re

from selectolax.lexbor import LexborNode

from shared.extract.html import hints
from shared.extract.html.cues import TRAIL
from shared.extract.html.masked import without_masks
from shared.extract.html.page import Attributes, Box, FlatPage, Line, Menu, Pointer, Row

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PREFORMATTED = ("pre", "xmp", "listing")
# Controls, soft hyphens, zero-width spaces, and the private-use characters of icon fonts.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ue000-\uf8ff]")
_PERMALINK_SIGNS = frozenset("¶#§🔗⚓")
_LONGEST_HEADING = 300
_LONGEST_TRAIL = 160


class PageBuilder:
    def __init__(self) -> None:
        self.page = FlatPage()
        self.lines = self.page.lines
        self.pieces = self.page.pieces
        self.line_is_open = False
        self.line_start = 0  # the first piece of the line being gathered
        self.linked_characters = 0
        self.leading_hints = 0
        self.after_image = False
        self.pre_depth = 0
        self.open_rows: list[Row] = []
        self.open_tables: list[int] = []
        self.table_count = 0
        self.loose_lines: list[int] = []  # lines and boxes that no closed box holds yet
        self.loose_boxes: list[Box] = []

    def finish(self) -> FlatPage:
        self.end_line()
        self.add_box(0, 0, "html")
        return self.page

    def add_menu(self, text: str, anchors: list[LexborNode], labels: list[str]) -> None:
        """A whole menu as one line, with an item to each line break."""
        self.page.pointers.append(Menu(anchors, labels, len(self.lines)))
        if not text.replace("\n", "").isprintable():
            text = _INVISIBLE.sub("", text).replace("\t", " ")
        self.linked_characters, self.leading_hints = len(text), hints.MENU
        self.add_line("\n".join(filter(None, map(str.strip, without_masks(text, hidden=True).split("\n")))))

    def point(self, node: LexborNode, tag: str, attributes: Attributes) -> Pointer:
        piece = len(self.pieces)
        pointer = Pointer(node, tag, attributes, len(self.lines), piece, piece)
        self.page.pointers.append(pointer)
        return pointer

    def close_anchor(self, anchor: Pointer, following: LexborNode | None) -> None:
        pieces = self.pieces
        anchor.end_piece = len(pieces)
        if self.line_is_open and not self.pre_depth:
            if pieces[-1] in _PERMALINK_SIGNS and anchor.end_piece == anchor.first_piece + 1:
                pieces[-1] = ""
            if following is not None and following.tag == "a":  # links side by side are set apart by CSS
                pieces.append(" ")

    def end_line(self) -> None:
        pieces = self.pieces
        if self.pre_depth:
            if pieces and not pieces[-1].endswith("\n"):
                pieces.append("\n")
            return
        text = "".join(pieces[self.line_start :]).strip()
        if not text.isprintable() or "  " in text:  # of all white space, only the plain space is printable
            text = " ".join(text.split())
            if not text.isprintable():
                text = " ".join(_INVISIBLE.sub("", text).split())
        self.add_line(text)

    def end_preformatted(self) -> None:
        text = _INVISIBLE.sub("", "".join(self.pieces[self.line_start :])).replace("\xa0", " ")
        self.add_line("\n".join(row.rstrip() for row in text.expandtabs().splitlines() if row.strip()))

    def add_line(self, text: str) -> None:
        if "protected]" in text:
            text = without_masks(text)
        if text:
            self.loose_lines.append(len(self.lines))
            linked = self.linked_characters / len(text) if self.linked_characters < len(text) else 1.0
            if 0 < linked < 1 and len(text) < _LONGEST_TRAIL and TRAIL.match(text):
                self.leading_hints |= hints.MENU
            span = self.line_start, len(self.pieces)
            self.lines.append(Line(text, linked, self.leading_hints, self.after_image, *span))
            self.after_image = False
        self.pieces.append(" ")
        self.line_start = len(self.pieces)
        self.line_is_open = False
        self.linked_characters = self.leading_hints = 0

    def open_structure(self, tag: str) -> None:
        if tag == "tr":
            self.open_rows.append(Row([len(self.lines)], self.open_tables[-1] if self.open_tables else 0))
        elif tag == "table":
            if self.open_rows:
                self.open_rows[-1].holds_table = True
            self.table_count += 1
            self.open_tables.append(self.table_count)
        elif tag in _PREFORMATTED:
            self.pre_depth += 1

    def close_structure(self, tag: str, start: int) -> None:
        lines = self.lines
        if tag == "li":
            if len(lines) > start:
                lines[start].bullet = True
        elif tag in _HEADINGS:
            # An unclosed heading swallows the rest of the page; only its first line is the heading.
            for line in lines[start : start + (1 if len(lines) - start > 3 else 3)]:
                if len(line.text) <= _LONGEST_HEADING and "\n" not in line.text:
                    line.heading = _HEADINGS[tag]
        elif tag in ("td", "th"):
            if self.open_rows:
                row = self.open_rows[-1]
                row.is_header &= tag == "th" or row.edges[-1] == len(lines)
                row.edges.append(len(lines))
        elif tag == "tr":
            row = self.open_rows.pop()
            if len(lines) > start:
                self.page.rows.append(row)
        elif tag == "table":
            self.open_tables.pop()
        else:
            self.pre_depth -= 1
            if not self.pre_depth:
                self.end_preformatted()

    def close_block(self, start: int, found: int, style: str) -> None:
        if len(self.lines) > start + 1:
            self.add_box(start, found, style)
            return
        line = self.lines[start]
        line.hints |= found
        line.style = line.style or style
        if found & hints.HIDDEN:
            line.text = without_masks(line.text, hidden=True)
            if not line.text:
                self.drop_last_line()

    def drop_last_line(self) -> None:
        del self.lines[-1], self.loose_lines[-1]
        count = len(self.lines)
        for row in self.open_rows[-1:] + self.page.rows[-1:]:
            row.edges = [min(edge, count) for edge in row.edges]
        for pointer in reversed(self.page.pointers):
            if pointer.line <= count:
                break
            pointer.line = count

    def add_box(self, start: int, found: int, style: str) -> None:
        boxes, lines = self.page.boxes, self.lines
        if boxes and boxes[-1].start == start and boxes[-1].end == len(lines):
            boxes[-1].hints |= found
            return
        while self.loose_lines and self.loose_lines[-1] >= start:
            lines[self.loose_lines.pop()].box = len(boxes)
        while self.loose_boxes and self.loose_boxes[-1].start >= start:
            self.loose_boxes.pop().parent = len(boxes)
        boxes.append(Box(start, len(lines), found, style, len(boxes)))
        self.loose_boxes.append(boxes[-1])
