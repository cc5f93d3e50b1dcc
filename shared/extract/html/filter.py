"""Stage 2, filter: one walk of the tree that leaves out what no reader sees and lays the rest flat.

This is the only loop over every node, so it keeps its own stack and does as little as it can.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from shared.extract.html import hints
from shared.extract.html.masked import is_masked_address, without_masks
from shared.extract.html.page import Attributes, Box, Line, Page, Pointer, Row

INLINE, BLOCK, TEXT, ANCHOR, BREAK, IMAGE, NOTE, EMBED, SKIP = range(9)
_TAGS = {
    BLOCK: "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main "
    "marquee menu nav noscript ol p pre section summary table tbody td tfoot th thead tr ul xmp",
    TEXT: "-text",
    ANCHOR: "a",
    BREAK: "br",
    IMAGE: "img",
    NOTE: "base input link meta script title",
    EMBED: "area embed frame iframe object",
    SKIP: "-comment annotation audio canvas datalist noembed noframes rp rt select style svg template "
    "textarea video",
}
_KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PREFORMATTED = ("pre", "xmp", "listing")
_STRUCTURAL = frozenset([*_HEADINGS, *_PREFORMATTED, "li", "table", "tr", "td", "th"])
# Controls, soft hyphens, zero-width spaces, and the private-use characters of icon fonts.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ue000-\uf8ff]")
_PERMALINK_SIGNS = frozenset("¶#§🔗⚓")
_SENTENCE = re.compile(r"[a-z][.,] |[，。]")
_LONGEST_HEADING = 300

# An open element: itself, its kind, tag and attributes, and the number of lines before it.
_Open = tuple[LexborNode, int, str, Attributes, int]


def flatten(tree: LexborHTMLParser) -> Page:
    walk = _Walk()
    if tree.root is not None:
        walk.run(tree.root)
    return walk.page


class _Walk:
    def __init__(self) -> None:
        self.page = Page()
        self.lines = self.page.lines
        self.pieces = self.page.pieces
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

    def run(self, root: LexborNode) -> None:
        page, pieces, lines, kind_of = self.page, self.pieces, self.lines, _KINDS.get
        stack: list[_Open] = []
        anchors: list[Pointer] = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, kind, tag, attributes, start = stack.pop()
                if kind == BLOCK:
                    self.close_block(tag, attributes, start)
                elif kind == ANCHOR:
                    self.close_anchor(anchors.pop())
                node = node.next
                continue
            tag = node.tag or ""
            kind = kind_of(tag, INLINE)
            if kind == TEXT:
                text = node.text_content
                if text and (len(pieces) > self.line_start or self.pre_depth or not text.isspace()):
                    pieces.append(text)
                    if anchors:
                        self.linked_characters += len(text.strip())
            elif kind in (BLOCK, INLINE, ANCHOR):
                attributes = node.attributes
                if attributes:
                    if "pdfsrc" in attributes:
                        self.point(node, "pdfsrc", attributes)
                    if "itemscope" in attributes:
                        page.has_microdata = True
                if kind == BLOCK:
                    if len(pieces) > self.line_start:
                        self.end_line()
                    if tag in _STRUCTURAL:
                        self.open_structure(tag)
                elif attributes and not self.open_inline(node, tag, attributes):
                    node = node.next
                    continue
                elif kind == ANCHOR:
                    if "href" in attributes:
                        anchors.append(self.point(node, tag, attributes))
                    else:
                        kind = INLINE
                stack.append((node, kind, tag, attributes, len(lines)))
                node = node.first_child
                continue
            elif kind == BREAK:
                if self.pre_depth:
                    pieces.append("\n")
                elif len(pieces) > self.line_start:
                    self.end_line()
            elif kind == IMAGE:
                self.after_image = True
                if anchors:
                    anchors[-1].image = node
                elif "pdfsrc" in node.attrs:
                    self.point(node, "pdfsrc", node.attributes)
            elif kind == NOTE:
                page.notes[tag].append(node)
            elif kind == EMBED:
                self.point(node, "pdfsrc" if "pdfsrc" in node.attrs else tag, node.attributes)
                if tag == "object":  # it may wrap an <embed>, or a link to the same file
                    stack.append((node, INLINE, tag, {}, 0))
                    node = node.first_child
                    continue
            node = node.next
        self.end_line()
        self.add_box(0, 0, "html")

    def point(self, node: LexborNode, tag: str, attributes: Attributes) -> Pointer:
        pointer = Pointer(node, tag, attributes, len(self.lines), len(self.pieces), len(self.pieces))
        self.page.pointers.append(pointer)
        return pointer

    def open_inline(self, node: LexborNode, tag: str, attributes: Attributes) -> bool:
        """Whether the element's text is to be read."""
        starts_line = len(self.pieces) == self.line_start
        if is_masked_address(attributes) or (hints.is_hidden(attributes) and not _is_folded_prose(node)):
            if tag == "a" or not _holds_only_text(node):
                for anchor in node.css("a[href]"):
                    self.point(anchor, "a", anchor.attributes)
            if not starts_line and not self.pre_depth:
                self.pieces.append(" ")  # so that an address split by a decoy stays split
            return False
        if starts_line and (names := attributes.get("class")):
            self.leading_hints |= hints.of_names(names)
        return True

    def close_anchor(self, anchor: Pointer) -> None:
        pieces = self.pieces
        if len(pieces) == anchor.first_piece + 1 and pieces[-1].strip() in _PERMALINK_SIGNS:
            pieces[-1] = ""
        anchor.end_piece = len(pieces)
        if not self.pre_depth and len(pieces) > self.line_start:
            following = anchor.node.next
            if following is not None and following.tag == "a":  # links side by side are set apart by CSS
                pieces.append(" ")

    def end_line(self) -> None:
        pieces = self.pieces
        if self.pre_depth:
            if pieces and not pieces[-1].endswith("\n"):
                pieces.append("\n")
            return
        text = " ".join("".join(pieces[self.line_start :]).split())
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
            linked = min(1.0, self.linked_characters / len(text))
            self.lines.append(Line(text, linked, self.leading_hints, self.after_image))
            self.after_image = False
        self.pieces.append(" ")
        self.line_start = len(self.pieces)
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

    def close_block(self, tag: str, attributes: Attributes, start: int) -> None:
        if len(self.pieces) > self.line_start:
            self.end_line()
        if tag in _STRUCTURAL:
            self.close_structure(tag, start)
        count = len(self.lines) - start
        if not count:
            return
        found, style = hints.OF_TAG.get(tag, 0), tag
        if attributes and tag != "body":
            found |= hints.of_attributes(attributes)
            if names := attributes.get("class"):
                style = f"{tag}.{names.lstrip().partition(' ')[0].rstrip('0123456789')}"
        if count > 1:
            self.add_box(start, found, style)
            return
        line = self.lines[start]
        line.hints |= found
        line.style = line.style or style
        if found & hints.HIDDEN:
            line.text = without_masks(line.text, hidden=True)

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


def _holds_only_text(node: LexborNode) -> bool:
    child = node.first_child
    return child is None or (child.is_text_node and child.next is None)


def _is_folded_prose(node: LexborNode) -> bool:
    """A hidden span of whole sentences is the rest of a text behind "read more"."""
    child = node.first_child
    text = (child.text_content if child is not None else "") or ""
    return len(text.encode()) > 120 and bool(_SENTENCE.search(text))
