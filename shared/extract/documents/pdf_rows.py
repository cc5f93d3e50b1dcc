"""Gives each row of a PDF page its text, and measures the column that it stands in."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from shared.extract.documents.characters import HAN, ICON, LIST_MARK, close_up
from shared.extract.documents.pdf_order import Row
from shared.extract.documents.pdf_pieces import PdfPage
from shared.extract.reading import CELL

CELL_GAP = 1.4  # ems; less is a stretched space
NEIGHBOURS = 6  # rows above and below that show where a column ends
FULL_LINE = 16  # ems; a row this wide is seldom a label or a list's item

NUMERAL = r"[\d一二三四五六七八九十百零]"
NUMBERING = rf"\[\d{{1,3}}\]|\(?\d{{1,3}}[.)](?!\d)|[（(]{NUMERAL}{{1,3}}[）)]|{NUMERAL}{{1,3}}、"
MARK_ALONE = re.compile(rf"{LIST_MARK.pattern}|[-–*]|{ICON.pattern}|{NUMBERING}")
LOWER_CASE_WORD = re.compile(r"(?:a|[a-z][a-z'’-]+)[.,;:)]*(?: |$)")  # not an address, nor an icon
ONE_HAN = re.compile(f"[{HAN}]")


@dataclass(slots=True)
class Placed:
    """A row, and what its surroundings say of it."""

    row: Row
    text: str
    page: int
    edge: float = 0.0  # where the lines of its column end
    edge_is_sure: bool = False  # and not merely the end of the longest item in a list
    indent: float = 0.0  # in ems, from where the lines of its column begin
    leading: float = 0.0  # the usual distance between baselines nearby

    def is_wide(self, ems: float = FULL_LINE) -> bool:
        return self.row[-1].right - self.row[0].left >= ems * self.row[-1].size


def place(page: PdfPage, rows: list[Row], number: int) -> list[Placed]:
    rows = list(map(_unstretched, rows))
    placed = [Placed(row, _row_text(row), number) for row in rows]
    margin = page.width - min((row[0].left for row in rows), default=0.0)
    for index, current in enumerate(placed):
        first, last = current.row[0], current.row[-1]
        around = rows[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        column = [row for row in around if row[0].left < last.right and first.left < row[-1].right] or [
            current.row
        ]
        ends = [row[-1].right for row in column]
        current.indent = (first.left - min(row[0].left for row in column)) / first.size
        # Lines that end together mark their column's edge, even under a title that spans two columns.
        peers = sum(abs(end - last.right) < 0.6 * last.size for end in ends)
        current.edge = last.right if peers >= 3 and current.is_wide() else max(ends)
        reaching = sum(current.edge - end < 1.5 * last.size for end in ends)
        at_margin = current.edge > margin - 4 * last.size
        current.edge_is_sure = at_margin or (reaching >= 2 and current.is_wide())
        steps = [below[0].baseline - above[0].baseline for above, below in pairwise(around)]
        current.leading = min((step for step in steps if step > 0.95 * last.size), default=1.2 * last.size)
    return placed


def _unstretched(row: Row) -> Row:
    """A justified line in a narrow column has gaps as wide as a table's, but all alike, and between words."""
    gaps = [piece.left - before.right for before, piece in pairwise(row)]
    if not gaps or max(gaps) - min(gaps) > 0.2 * row[0].size or max(gaps) > 6 * row[0].size:
        return row
    are_words = all(" " not in piece.text for piece in row[:-1])
    if not (are_words and any(LOWER_CASE_WORD.match(piece.text) for piece in row[1:])):
        return row
    return [replace(row[0], text=" ".join(piece.text for piece in row), right=row[-1].right)]


def _row_text(row: Row) -> str:
    text = row[0].text
    for before, piece in pairwise(row):
        is_label_spaced_out = ONE_HAN.fullmatch(before.text) and re.match(f"[{HAN}](?![{HAN}])", piece.text)
        is_near = piece.left - before.right < CELL_GAP * max(piece.size, before.size)
        leads_in = MARK_ALONE.fullmatch(before.text) or before.text.endswith((":", "："))
        text += (" " if is_near or leads_in or is_label_spaced_out else CELL) + piece.text
    return close_up(text)
