"""Puts the pieces of a PDF page in reading order.

Most programs draw text in the order it is read, and that order knows what geometry can't: whether two
pieces side by side are a table's row or lines of two columns. So runs that flow down the page are kept
whole, and only those blocks are sorted by where they lie.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise

from shared.extract.documents.pdf_pieces import Piece

Row = list[Piece]

BLOCK_GAP = 2.6  # ems between baselines; more than this may lead to another text box
PROSE_WIDTH = 12  # ems
PROSE_LINES = 4
MAX_DEPTH = 20
MAX_BLOCKS = 300  # beyond this the page is a map or a chart, with no order to find


@dataclass(slots=True)
class Block:
    rows: list[Row]
    drawn: int  # its place in the order of drawing
    left: float
    right: float
    top: float
    bottom: float


def in_reading_order(pieces: list[Piece]) -> list[Row]:
    runs = [part for run in _runs(_rows(pieces)) for part in _unzipped(run)]
    blocks = [_block(rows, drawn) for drawn, rows in enumerate(runs)]
    if len(blocks) > MAX_BLOCKS:
        return [row for run in runs for row in run]
    parts = [part for block in blocks for part in _parted_at_columns(block, blocks)]
    blocks = [_block(rows, drawn) for drawn, rows in enumerate(parts)]
    return _rows([piece for block in _sorted(blocks, 0) for row in block.rows for piece in row])


def _rows(pieces: list[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in pieces:
        if rows and piece.is_level_with(rows[-1][-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def _runs(rows: list[Row]) -> list[list[Row]]:
    runs: list[list[Row]] = []
    for row in rows:
        above = runs[-1][-1] if runs else None
        if above and 0 < row[0].baseline - above[0].baseline < BLOCK_GAP * max(row[0].size, above[0].size):
            runs[-1].append(row)
        else:
            runs.append([row])
    return runs


def _unzipped(run: list[Row]) -> list[list[Row]]:
    """Parts two columns of prose that were drawn line by line across the page."""
    pairs = [row for row in run if len(row) == 2 and all(map(_is_prose, row))]
    if len(pairs) < PROSE_LINES:
        return [run]
    gutter = sorted(row[1].left for row in pairs)[len(pairs) // 4] - pairs[0][1].size / 2
    parts: list[list[Row]] = []
    for crosses, group in groupby(run, lambda row: any(piece.left < gutter < piece.right for piece in row)):
        rows = list(group)
        left = [cells for row in rows if (cells := [piece for piece in row if piece.left < gutter])]
        right = [cells for row in rows if (cells := [piece for piece in row if piece.left >= gutter])]
        parts += [left, right] if not crosses and _is_column(left) and _is_column(right) else [rows]
    return parts


def _is_prose(piece: Piece) -> bool:
    return piece.right - piece.left >= PROSE_WIDTH * piece.size


def _is_column(rows: list[Row]) -> bool:
    """Lines of prose fill their column and run on; the cells of a table end anywhere and begin afresh."""
    if len(rows) < PROSE_LINES:
        return False
    edge = max(row[-1].right for row in rows)
    full = [row for row in rows if edge - row[-1].right < 0.2 * (edge - row[0].left) and _is_prose(row[-1])]
    afresh = [
        row for row in rows if row[0].text[0].isupper() or row[0].text[0].isdigit() or "：" in row[0].text
    ]
    return len(full) >= 0.6 * len(rows) and len(afresh) <= 0.6 * len(rows)


def _block(rows: list[Row], drawn: int) -> Block:
    pieces = [piece for row in rows for piece in row]
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    top, bottom = min(piece.top for piece in pieces), max(piece.bottom for piece in pieces)
    return Block(rows, drawn, left, right, top, bottom)


def _parted_at_columns(block: Block, blocks: list[Block]) -> list[list[Row]]:
    """A title across the page flows on into the left column. Part them where the right column begins."""
    beside = [other for other in blocks if block.top < other.top < block.bottom and block.left < other.left]
    for other in sorted(beside, key=lambda other: other.top):
        above = [row for row in block.rows if row[0].bottom <= other.top]
        below = block.rows[len(above) :]
        if above and below and max(row[-1].right for row in below) < other.left < block.right:
            return [above, below]
    return [block.rows]


def _sorted(blocks: list[Block], depth: int) -> list[Block]:
    """Cuts along white space, into columns or else into bands, and again within each."""
    if len(blocks) > 1 and depth < MAX_DEPTH:
        columns = _columns(blocks)
        bands = _groups(blocks, lambda block: (block.top, block.bottom))
        if len(columns) > 1:
            parts = bands if len(bands) > 1 and _is_table(columns) else columns
        else:
            parts = _with_columns_whole(bands)
        if len(parts) > 1:
            return [block for part in parts for block in _sorted(part, depth + 1)]
    return sorted(blocks, key=lambda block: block.drawn)


def _groups(blocks: list[Block], extent: Callable[[Block], tuple[float, float]]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        if start >= reach or not groups:
            groups.append([])
        groups[-1].append(block)
        reach = max(reach, end)
    return groups


def _columns(blocks: list[Block]) -> list[list[Block]]:
    """Side by side means at one height: a centred title above a short line on the left is not."""
    columns = _groups(blocks, lambda block: (block.left, block.right))
    spans = [
        (min(block.top for block in column), max(block.bottom for block in column)) for column in columns
    ]
    abreast = all(first[0] < second[1] and second[0] < first[1] for first, second in pairwise(spans))
    return columns if abreast else [blocks]


def _is_table(columns: list[list[Block]]) -> bool:
    """Drawn to and fro, or a column of lone labels and dates, each level with what it labels."""
    side = {block.drawn: number for number, column in enumerate(columns) for block in column}
    crossings = sum(side[first] != side[second] for first, second in pairwise(sorted(side)))
    few, many = sorted(columns[:2], key=lambda column: sum(len(block.rows) for block in column))
    level = sum(any(abs(block.top - other.top) < 6 for other in many) for block in few)
    are_labels = all(len(block.rows) == 1 for block in few)
    return level >= max(2, 0.7 * len(few)) and (crossings > len(columns) or are_labels)


def _with_columns_whole(bands: list[list[Block]]) -> list[list[Block]]:
    """Two columns may both have a gap at one height; that is no reason to read across them."""
    parts: list[list[Block]] = []
    for band in bands:
        if parts and len(_columns(parts[-1] + band)) > 1:
            parts[-1] = parts[-1] + band
        else:
            parts.append(band)
    return parts
