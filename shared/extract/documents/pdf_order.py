"""Puts the pieces of a PDF page in reading order.

Most programs draw text in the order it is read, and that order knows what geometry can't: whether two
pieces side by side are a table's row or lines of two columns. So runs that flow down the page are kept
whole, and only those blocks are sorted by where they lie.
"""

from collections import Counter
from itertools import groupby

from shared.extract.documents.layout import MAX_BLOCKS, Block, reading_order
from shared.extract.documents.pdf_pieces import Piece

Row = list[Piece]

BLOCK_GAP = 2.6  # ems between baselines; more than this may lead to another text box
PROSE_WIDTH = 12  # ems
PROSE_LINES = 4
GUTTERS_TRIED = 12


def in_reading_order(pieces: list[Piece]) -> list[Row]:
    runs = [part for run in _runs(_rows(pieces)) for part in _unzipped(run)]
    if len(runs) <= MAX_BLOCKS:
        blocks = [_block(run, drawn) for drawn, run in enumerate(runs)]
        runs = [part for block in blocks for part in _parted_at_columns(runs[block.drawn], block, blocks)]
    order = reading_order([_block(run, drawn) for drawn, run in enumerate(runs)])
    return _rows([piece for drawn in order for row in runs[drawn] for piece in row])


def in_drawing_order(pieces: list[Piece]) -> list[Piece]:
    """A scan has no order of its own. This gives it a typesetter's: row by row, and a column at a time."""
    rows = _rows(sorted(pieces, key=lambda piece: piece.baseline))
    starts = Counter(round(piece.left - piece.size / 2) for row in rows for piece in row[1:])
    splits = [_split_at(rows, start) for start, _count in starts.most_common(GUTTERS_TRIED)]
    unsplit = PROSE_LINES - 1, [piece for row in rows for piece in row]
    return max([unsplit, *splits], key=lambda split: split[0])[1]


def _split_at(rows: list[Row], gutter: float) -> tuple[int, list[Piece]]:
    """And how many rows speak for it: columns keep to lines of their own, and a table's cells don't."""
    stretches = groupby(rows, lambda row: any(piece.left < gutter < piece.right for piece in row))
    band = max((list(stretch) for crosses, stretch in stretches if not crosses), key=len, default=[])
    left = [piece for row in band for piece in row if piece.left < gutter]
    right = [piece for row in band for piece in row if piece.left >= gutter]
    if sum(len(piece.text) for piece in left) <= 5 * len(left):  # labels
        return 0, []
    alone: Counter[bool] = Counter()
    for first, last in ((row[0], row[-1]) for row in band):
        sides = {first.left < gutter, last.left < gutter}
        if len(sides) == 1 or abs(first.baseline - last.baseline) > first.size / 4:
            alone.update(sides)
    pieces = [piece for row in rows for piece in row]
    start = pieces.index(band[0][0])
    pieces[start : start + len(left) + len(right)] = left + right
    return min(alone[True], alone[False]), pieces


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
    return Block(drawn, sum(len(piece.text) for piece in pieces), left, right, top, bottom)


def _parted_at_columns(run: list[Row], block: Block, blocks: list[Block]) -> list[list[Row]]:
    """A title across the page flows on into one column. Part them where the other column begins."""
    beside = [other for other in blocks if block.top < other.top < block.bottom and _overlap(block, other)]
    for other in sorted(beside, key=lambda other: other.top):
        above = [row for row in run if row[0].bottom <= other.top]
        below = run[len(above) :]
        if above and below and not _overlap(_block(below, block.drawn), other):
            return [above, below]
    return [run]


def _overlap(first: Block, second: Block) -> bool:
    return first.left < second.right and second.left < first.right
