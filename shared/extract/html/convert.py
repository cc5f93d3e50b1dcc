"""Stage 5, convert: chosen lines to text, with bullets on list items and table rows on one line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from shared.extract.html import hints
from shared.extract.html.page import FlatPage, Line, Row
from shared.extract.reading import BULLET, CELL

_LONGEST_LABEL = 40
_LONGEST_CELL = 300
_MOST_LINES_IN_CELL = 4
_LONGEST_BROKEN_LABEL = 6  # 出生 above 年月, in a narrow cell


def data_rows(page: FlatPage) -> dict[int, Row]:
    """The rows whose cells belong on one line, by their first line. Other tables only lay a page out."""
    headed = {row.table for row in page.rows if row.is_header and len(row.edges) > 2}
    row_counts = Counter(row.table for row in page.rows)
    rows = {}
    for row in page.rows:
        if row.holds_table or row.edges[-1] - row.edges[0] < 2:
            continue
        heights = [_height(page.lines, start, end) for start, end in pairwise(row.edges) if end > start]
        if len(heights) < 2 or max(heights) > (_MOST_LINES_IN_CELL if row.table in headed else 1):
            continue
        lines = page.lines[row.edges[0] : row.edges[-1]]
        if any(line.heading or line.hints & hints.CODE or "\n" in line.text for line in lines):
            continue
        is_labelled = len(lines[0].text) <= _LONGEST_LABEL and lines[0].linked < 0.5
        if row_counts[row.table] > 1 or is_labelled or all(len(line.text) <= _LONGEST_CELL for line in lines):
            row.keeps_columns = row.table in headed
            rows[row.edges[0]] = row
    return rows


def _height(lines: list[Line], start: int, end: int) -> int:
    if end - start != 2:
        return end - start
    words = lines[start].text + lines[start + 1].text
    return 1 if len(words) <= _LONGEST_BROKEN_LABEL and not words.isascii() else 2


def convert(lines: list[Line], rows: dict[int, Row], chosen: Sequence[bool], above: Mapping[int, str]) -> str:
    """`above` holds headings to set above some of the lines."""
    blocks = []
    row_end = 0
    for number, line in enumerate(lines):
        if number < row_end:
            continue
        if number in above:
            blocks.append(above[number])
        if number in rows:
            row = rows[number]
            row_end = row.edges[-1]
            blocks.append(_join_cells(lines, row, chosen))
        elif chosen[number]:
            is_item = line.bullet and not line.heading and "\n" not in line.text
            blocks.append(BULLET + line.text.removeprefix("•").lstrip() if is_item else line.text)
    return "\n".join(filter(None, blocks))


def _join_cells(lines: list[Line], row: Row, chosen: Sequence[bool]) -> str:
    cells = [
        " ".join([lines[number].text for number in range(start, end) if chosen[number]])
        for start, end in zip(row.edges, row.edges[1:], strict=False)
    ]
    # Under a header an empty cell holds a column's place; elsewhere it is a spacer.
    return CELL.join(cells if row.keeps_columns else filter(None, cells)).rstrip(CELL)
