"""Turns the paragraphs, lists, tables and boxes of office-oxide's tree into lines."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

from shared.extract.documents.characters import close_up, join_wrapped, tidy
from shared.extract.documents.draft import Line
from shared.extract.reading import BULLET, CELL

Node = dict[str, Any]

SHORT_CELL = 24  # characters; up to this, a cell's paragraphs are one value broken to fit
FORM_CELLS = 4  # two labels and their values
FIELD_CODE = re.compile("\x13[^\x13-\x15]*")
OWN_LINE = re.compile(rf"{BULLET}|\S{{1,6}}[.、)）] |\s*(?:19|20)\d\d\D")


class Walk:
    def __init__(self, labelled: Iterable[tuple[str, str | None]] = ()) -> None:
        """`labelled` has the file's paragraphs in order, with the automatic numbers that the tree lacks."""
        self._last_box: list[str] = []
        self._labels: defaultdict[str, deque[str | None]] = defaultdict(deque)
        for text, label in labelled:
            self._labels[_letters(FIELD_CODE.sub("", text))].append(label)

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
        letters = _letters("".join(run["text"] for runs in lines for run in runs)) if self._labels else ""
        label = waiting.popleft() if letters and (waiting := self._labels.get(letters)) else None
        for runs in lines:
            if not (inked := [run for run in runs if run["text"].strip()]):
                continue
            size = max(inked, key=lambda run: len(run["text"])).get("font_size_half_pt") or 0
            bold = all(run.get("bold") for run in inked)
            for words in "".join(run["text"] for run in runs).splitlines():
                # Outside a table, several tabs in a row only push the words along.
                cells = filter(str.strip, close_up(words).split(CELL))
                text = f"{label} {CELL.join(cells)}" if label else CELL.join(cells)
                yield Line(text, size / 2, bold, node["type"] == "heading", is_numbered=bool(label))
                label = None

    def _list(self, node: Node) -> Iterator[Line]:
        for item in node.get("items") or ():
            for place, line in enumerate(self.blocks(item.get("content"))):
                if place == 0 and not (line.heading or line.is_numbered):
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


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _is_one_value(cell: list[Line]) -> bool:
    """Two paragraphs may be an address; two rows of an inner table, or two dated posts, are two things."""
    if len(cell) != 2:
        return len(cell) == 1
    return not any(CELL in line.text for line in cell) and not all(OWN_LINE.match(line.text) for line in cell)
