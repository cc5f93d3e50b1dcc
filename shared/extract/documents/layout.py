"""Sorts blocks that lie anywhere on a page into the order in which a person reads them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

LABEL_LENGTH = 24  # characters
MAX_DEPTH = 20
MAX_BLOCKS = 300  # beyond this the page is a map or a chart, with no order to find


@dataclass(slots=True)
class Block:
    """Measured in points, from the top left."""

    drawn: int  # its place in the file
    length: int  # of its text
    left: float
    right: float
    top: float
    bottom: float


def reading_order(blocks: list[Block]) -> list[int]:
    """The blocks' places in the file, in reading order."""
    return [block.drawn for block in (blocks if len(blocks) > MAX_BLOCKS else _sorted(blocks, 0))]


def _sorted(blocks: list[Block], depth: int) -> list[Block]:
    """Cuts along white space, into columns or else into bands, and again within each."""
    if len(blocks) > 1 and depth < MAX_DEPTH:
        columns = _columns(blocks)
        bands = _groups(blocks, lambda block: (block.top, block.bottom))
        if len(columns) == 1:
            parts = _with_columns_whole(bands)
        elif _is_table(columns):
            parts = [blocks] if _is_drawn_across(columns) else bands
        else:
            parts = columns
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
    """Labels or dates beside what they label, or cells that begin level and are drawn row by row."""
    few, many = sorted(columns[:2], key=lambda column: sum(block.length for block in column))
    if len(few) < 2:
        return False
    level = sum(any(abs(block.top - other.top) < 6 for other in many) for block in few)
    are_labels = all(block.length <= LABEL_LENGTH for block in few)
    return are_labels + (level >= 0.7 * len(few)) + _is_drawn_across(columns) >= 2


def _is_drawn_across(columns: list[list[Block]]) -> bool:
    side = {block.drawn: number for number, column in enumerate(columns) for block in column}
    return sum(side[first] != side[second] for first, second in pairwise(sorted(side))) > len(columns)


def _with_columns_whole(bands: list[list[Block]]) -> list[list[Block]]:
    """Two columns may both have a gap at one height; that is no reason to read across them."""
    parts: list[list[Block]] = []
    for band in bands:
        if parts and len(_columns(parts[-1] + band)) > 1:
            parts[-1] = parts[-1] + band
        else:
            parts.append(band)
    return parts
