"""Reads .docx and .doc from the tree that office-oxide makes of either."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, Literal

from office_oxide import Document, OfficeOxideError

from shared.extract.documents.characters import close_up, join_wrapped, tidy
from shared.extract.documents.containers import check_doc, check_docx
from shared.extract.documents.draft import PAGE_NUMBER, Draft, Line
from shared.extract.documents.word_boxes import boxes_in_order
from shared.extract.limits import Limits
from shared.extract.reading import BULLET, CELL
from shared.extract.unreadable import Unreadable

Node = dict[str, Any]

SHORT_CELL = 24  # characters; up to this, a cell's paragraphs are one value broken to fit
FORM_CELLS = 4  # two labels and their values
OWN_LINE = re.compile(rf"{BULLET}|\s*(?:19|20)\d\d\D")


def read_word(data: bytes, file_type: Literal["docx", "doc"], limits: Limits) -> Draft:
    has_pictures = check_docx(data, limits) if file_type == "docx" else check_doc(data)
    try:
        with Document.from_bytes(data, file_type) as document:
            tree = json.loads(document.to_ir_json())
    except (OfficeOxideError, RecursionError) as error:
        raise Unreadable(_reason(str(error).lower())) from None
    sections, about = tree["sections"], tree["metadata"]
    if file_type == "docx":
        _order_boxes(sections, data)
    walk = Walk()
    body = [line for section in sections for line in walk.blocks(section.get("elements"))]
    said = {tidy(line.text) for line in body}
    headers = list(_margins(sections, "header", said))
    footers = list(_margins(sections, "footer", said))
    stated_date = about.get("modified") or about.get("created") or ""
    return Draft(headers + body + footers, about.get("title") or "", stated_date, has_pictures)


def _reason(complaint: str) -> str:
    if "encrypt" in complaint or "password" in complaint:
        return "encrypted"
    return "unsupported" if "unsupported" in complaint or "word 6" in complaint else "damaged"


def _order_boxes(sections: list[Node], data: bytes) -> None:
    """Boxes change places among themselves, so that none can be lost, and the running text stays put."""
    lists = [section.get("elements") or [] for section in sections]
    slots = [(nodes, n) for nodes in lists for n, node in enumerate(nodes) if node.get("type") == "text_box"]
    if len(slots) < 2:
        return
    ranks: defaultdict[str, deque[int]] = defaultdict(deque)
    for rank, text in enumerate(boxes_in_order(data)):
        ranks[text].append(rank)
    ranked, rank = [], -1
    for nodes, n in slots:
        # A box that the markup doesn't place stays behind the one before it.
        if waiting := ranks["".join("".join(_words(nodes[n])).split())]:
            rank = waiting.popleft()
        ranked.append((rank, nodes[n]))
    for (nodes, n), (_, box) in zip(slots, sorted(ranked, key=itemgetter(0)), strict=True):
        nodes[n] = box


def _words(tree: Any) -> Iterator[str]:
    if isinstance(tree, dict) and tree.get("type") == "text":
        yield tree["text"]
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _words(branch)


def _margins(sections: list[Node], kind: str, said: set[str]) -> Iterator[Line]:
    """Each header or footer once: a CV often has its name and address nowhere else."""
    for section in sections:
        for key, part in section.items():
            if not key.endswith(kind) or not isinstance(part, dict):
                continue
            for line in Walk().blocks(part.get("content")):
                cells = [
                    cell for cell in tidy(line.text).split(CELL) if cell and not PAGE_NUMBER.fullmatch(cell)
                ]
                if (text := CELL.join(cells)) and text not in said:
                    said.add(text)
                    yield Line(text, line.size, in_margin=True)


def _is_one_value(cell: list[Line]) -> bool:
    """Two paragraphs may be an address; two rows of an inner table, or two dated posts, are two things."""
    if len(cell) != 2:
        return len(cell) == 1
    return not any(CELL in line.text for line in cell) and not all(OWN_LINE.match(line.text) for line in cell)


class Walk:
    """Turns the tree into lines."""

    def __init__(self) -> None:
        self._last_box: list[str] = []

    def blocks(self, nodes: list[Node] | None) -> Iterator[Line]:
        for node in nodes or ():
            match node.get("type"):
                case "paragraph" | "heading":
                    yield from self._paragraph(node)
                case "list":
                    yield from self._list(node)
                case "table":
                    yield from self._table(node)
                case "text_box":
                    yield from self._text_box(node)
                case _ if isinstance(node.get("content"), list):  # notes, and whatever else holds blocks
                    yield from self.blocks(node["content"])
                case "code_block":
                    yield from map(Line, node.get("content", "").splitlines())

    def _paragraph(self, node: Node) -> Iterator[Line]:
        lines: list[list[Node]] = [[]]
        for piece in node.get("content") or ():
            if piece.get("type") == "line_break":
                lines.append([])
            elif piece.get("text"):
                lines[-1].append(piece)
        for runs in lines:
            if not (inked := [run for run in runs if run["text"].strip()]):
                continue
            size = max(inked, key=lambda run: len(run["text"])).get("font_size_half_pt") or 0
            bold = all(run.get("bold") for run in inked)
            for words in "".join(run["text"] for run in runs).splitlines():
                # Outside a table, several tabs in a row only push the words along.
                cells = filter(str.strip, close_up(words).split(CELL))
                yield Line(CELL.join(cells), size / 2, bold, heading=node["type"] == "heading")

    def _list(self, node: Node) -> Iterator[Line]:
        for item in node.get("items") or ():
            for place, line in enumerate(self.blocks(item.get("content"))):
                if place == 0 and not line.heading:
                    line.text = BULLET + tidy(line.text).removeprefix(BULLET)
                yield line
            yield from self._list(item.get("nested") or {})

    def _text_box(self, node: Node) -> Iterator[Line]:
        """A box may be stored twice running: for older versions of Word, or as its own shadow."""
        lines = list(self.blocks(node.get("content")))
        words = [line.text for line in lines]
        if words and words != self._last_box:
            self._last_box = words
            yield from lines

    def _table(self, node: Node) -> Iterator[Line]:
        if caption := node.get("caption"):
            yield Line(str(caption))
        for row in node.get("rows") or ():
            cells = [self._cell(cell) for cell in row.get("cells") or ()]
            filled = [lines for lines in cells if lines]
            is_form = len(filled) >= FORM_CELLS and all(map(_is_one_value, filled))
            if len(filled) == 1 or (not is_form and any(len(lines) > 1 for lines in filled[:-1])):
                # The table is a page layout: its cells are read one after another.
                yield from (line for lines in filled for line in lines)
            elif filled and not _is_one_value(filled[-1]):
                # A section's name, beside the section.
                yield Line(CELL.join(lines[0].text for lines in filled[:-1]), heading=len(filled) == 2)
                yield from filled[-1]
            elif filled:
                values = (" ".join(line.text for line in lines) for lines in cells)
                yield Line(CELL.join(" ".join(value.split()) for value in values))

    def _cell(self, cell: Node) -> list[Line]:
        lines = [line for line in self.blocks(cell.get("content")) if line.text.strip()]
        is_short = sum(len(line.text) for line in lines) <= SHORT_CELL
        if len(lines) > 1 and is_short and not any(CELL in line.text for line in lines):
            text = lines[0].text.strip()
            for line in lines[1:]:
                text = join_wrapped(text, line.text.strip())
            return [Line(text, lines[0].size, lines[0].bold)]
        return lines
