"""Joins the rows of a PDF back into the paragraphs and list items that were wrapped to make them."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from shared.extract.documents.characters import HAN, ICON, LIST_MARK, WIDE, close_up, join_wrapped
from shared.extract.documents.draft import Line
from shared.extract.documents.pdf_order import Row
from shared.extract.documents.pdf_pieces import Page, Piece
from shared.extract.reading import CELL

CELL_GAP = 1.4  # ems; less is a stretched space
NARROWEST_PROSE = 8  # ems
NEIGHBOURS = 6  # rows above and below that show where a column ends

NUMERAL = r"[\d一二三四五六七八九十百零]"
NUMBERING = rf"\[\d{{1,3}}\]|\(?\d{{1,3}}[.)](?!\d)|[（(]{NUMERAL}{{1,3}}[）)]|{NUMERAL}{{1,3}}、"
NEW_ITEM = re.compile(
    rf"{LIST_MARK.pattern}|{ICON.pattern}|{NUMBERING}|第{NUMERAL}+[条章节](?:\s|$)"
    rf"|[{HAN} ]{{2,7}}[:：]|[A-Z][\w-]+(?: \w+)?: |(?:19|20)\d\d[\d./年月 ]{{0,6}}[-–—~～至]"
)
MARK_ALONE = re.compile(rf"{LIST_MARK.pattern}|[-–*]|{ICON.pattern}|{NUMBERING}")
SENTENCE_END = re.compile(r"[.!?。！？：:；;][”’\")）]?$")
FIRST_WORD = re.compile(rf"[{WIDE}]|[^\s{WIDE}]+")
LOWER_CASE_WORD = re.compile(r"(?:a|[a-z][a-z'’-]+)[.,;:)]*(?: |$)")  # not an address, nor an icon
SECTION_NAME = re.compile(f"[{HAN}]{{2}} (?:背景|经[历验]|信息|情况|方[向式]|评价|证书|实践|成果|奖励|意向)")
ONE_HAN = re.compile(f"[{HAN}]")
# Before these a hyphen belongs to the word, wherever the line broke.
COMPOUND_START = re.compile(
    r"(?:-\w+|\b(?:self|well|non|cross|half|high|low|long|short|large|small|real|full|open|state|solid|peer))$",
    re.I,
)
COMPOUND_END = re.compile(r"(?:based|driven|aware|oriented|specific|related|scale|free|level|of-|and-|to-)\b")


@dataclass(slots=True)
class Placed:
    """A row, and what its surroundings say of it."""

    row: Row
    text: str
    page: int
    edge: float = 0.0  # where the lines of its column end
    edge_is_sure: bool = False  # and not merely the end of the longest item in a list
    leading: float = 0.0  # the usual distance between baselines nearby


def paragraphs(pages: list[tuple[Page, list[Row]]]) -> list[Line]:
    placed = [row for number, (page, rows) in enumerate(pages) for row in _placed(page, rows, number)]
    words = set(re.findall(r"[a-z]+(?:-[a-z]+)?", " ".join(row.text for row in placed).lower()))
    groups: list[list[Placed]] = []
    for row in placed:
        if groups and _runs_on(groups[-1], row):
            groups[-1].append(row)
        else:
            groups.append([row])
    lines = [_line(group, words) for group in groups]
    return lines + [Line(page.sideways, in_margin=True) for page, _ in pages]


def _placed(page: Page, rows: list[Row], number: int) -> list[Placed]:
    rows = list(map(_unstretched, rows))
    placed = [Placed(row, _row_text(row), number) for row in rows]
    margin = page.width - min((row[0].left for row in rows), default=0.0)
    for index, current in enumerate(placed):
        first, last = current.row[0], current.row[-1]
        around = rows[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        ends = [row[-1].right for row in around if row[0].left < last.right and first.left < row[-1].right]
        # Lines that end together mark their column's edge, even under a title that spans two columns.
        peers = sum(abs(end - last.right) < 0.6 * last.size for end in ends)
        current.edge = last.right if peers >= 3 and _is_wide(current, 16) else max(ends)
        reaching = sum(current.edge - end < 1.5 * last.size for end in ends)
        current.edge_is_sure = current.edge > margin - 4 * last.size or (
            reaching >= 2 and _is_wide(current, 16)
        )
        steps = [below[0].baseline - above[0].baseline for above, below in pairwise(around)]
        current.leading = min((step for step in steps if step > 0.95 * last.size), default=1.2 * last.size)
    return placed


def _unstretched(row: Row) -> Row:
    """A justified line in a narrow column has gaps as wide as a table's, but all alike, and between words."""
    gaps = [piece.left - before.right for before, piece in pairwise(row)]
    if not gaps or max(gaps) - min(gaps) > 0.2 * row[0].size or max(gaps) > 6 * row[0].size:
        return row
    if any(" " in piece.text for piece in row[:-1]) or not any(
        LOWER_CASE_WORD.match(p.text) for p in row[1:]
    ):
        return row
    return [replace(row[0], text=" ".join(piece.text for piece in row), right=row[-1].right)]


def _is_wide(placed: Placed, ems: float) -> bool:
    return placed.row[-1].right - placed.row[0].left >= ems * placed.row[-1].size


def _row_text(row: Row) -> str:
    text = row[0].text
    for before, piece in pairwise(row):
        is_label_spaced_out = ONE_HAN.fullmatch(before.text) and re.match(f"[{HAN}](?![{HAN}])", piece.text)
        is_near = piece.left - before.right < CELL_GAP * max(piece.size, before.size)
        leads_in = MARK_ALONE.fullmatch(before.text) or before.text.endswith((":", "："))
        text += (" " if is_near or leads_in or is_label_spaced_out else CELL) + piece.text
    return close_up(text)


def _main_piece(row: Row) -> Piece:
    return max(row, key=lambda piece: len(piece.text))


def _runs_on(group: list[Placed], below: Placed) -> bool:
    above = group[-1]
    last, first = above.row[-1], below.row[0]
    size = _main_piece(above.row).size
    if abs(size - _main_piece(below.row).size) > 0.08 * size or CELL in below.text:
        return False
    step = first.baseline - last.baseline
    if _is_written_downwards(group, below):
        return abs(first.left - last.left) < 1 and 0 < step < 2 * size
    if re.search(r"\d[-–]$", above.text) and below.text[0].isdigit():  # a range of dates or pages
        return 0 < step < 2 * size
    if NEW_ITEM.match(below.text) and not (first.text[0].isdigit() and above.text.endswith(",")):
        return False
    mid_sentence = bool(LOWER_CASE_WORD.match(below.text)) and not ONE_HAN.match(above.text[-1])
    ended = bool(SENTENCE_END.search(above.text))
    if below.page != above.page or step < 0:  # the top of the next column or page
        return not ended and _is_full(above, below) and (mid_sentence or _is_mid_clause(above))
    if step > min(1.3 * above.leading + 0.1 * size, 3 * size) or first.left > last.right:
        return False
    if _is_wrapped_heading(above, below):
        return True
    changes_weight = all(piece.bold for piece in above.row) != first.bold
    if not _is_aligned(group, below) or (changes_weight and not mid_sentence and not _is_mid_clause(above)):
        return False
    if not _is_wide(above, NARROWEST_PROSE):
        return mid_sentence and above.text.endswith("-")
    if mid_sentence and not ended:
        return _is_full(above, below) or _is_wide(above, 16) or above.text.endswith(("-", ","))
    if above.text.endswith(("，", "、")) and _is_wide(above, 16):
        return True
    if not _is_full(above, below) or (CELL in above.text and last.right - last.left < 16 * size):
        return False
    if ended:
        return above.edge_is_sure and not (ONE_HAN.match(below.text) and above.edge - last.right > size)
    return above.edge_is_sure or _is_mid_clause(above)


def _is_written_downwards(group: list[Placed], below: Placed) -> bool:
    """A label in a narrow cell: 教, 育, 背, 景, or 教育 over 背景."""
    if ONE_HAN.fullmatch(group[-1].text):
        return bool(ONE_HAN.fullmatch(below.text))
    return len(group) == 1 and bool(SECTION_NAME.fullmatch(f"{group[0].text} {below.text}"))


def _is_full(above: Placed, below: Placed) -> bool:
    """Whether the next row's first word would not have fitted."""
    first, last = below.row[0], above.row[-1]
    word = FIRST_WORD.match(first.text)
    width = (first.right - first.left) * (word.end() if word else 1) / len(first.text)
    return above.edge - last.right < width + 1.2 * last.size


def _is_mid_clause(above: Placed) -> bool:
    if re.search(r"(?:[,，、-]|\b(?:and|of|the|in|at|for|to|from|with))$", above.text):
        return True
    return bool(ONE_HAN.match(above.text[-1]) and re.search("[，、。；]", above.text)) and _is_wide(above, 12)


def _is_aligned(group: list[Placed], below: Placed) -> bool:
    """A paragraph's first line may be indented or hang out. The others begin one under another."""
    above, first = group[-1], below.row[0]
    if any(abs(first.left - piece.left) < 0.7 * first.size for piece in above.row):
        return True
    if len(group) > 1:
        return False
    hangs = 0 < first.left - above.row[0].left < 8 * first.size
    if hangs:  # or else the next paragraph is indented
        return (
            bool(NEW_ITEM.match(above.text)) or not SENTENCE_END.search(above.text) or first.text[0].islower()
        )
    return 0 < above.row[0].left - first.left < 4 * first.size and not LIST_MARK.match(above.text)


def _is_wrapped_heading(above: Placed, below: Placed) -> bool:
    """A long title in large type, on two centred lines."""
    upper, lower = above.row[0], below.row[0]
    centred = (
        abs(upper.left + upper.right - lower.left - lower.right)
        < upper.size
        < abs(upper.left - lower.left) * 2
    )
    return (
        len(above.row) == 1
        and upper.size >= 14
        and centred
        and _is_wide(above, 14)
        and upper.bold == lower.bold
    )


def _line(group: list[Placed], words: set[str]) -> Line:
    parts = [group[0].text]
    for row in group[1:]:
        parts[-1] = _before(parts[-1], row.text, words)
        parts.append(row.text)
    bold = all(piece.bold or not piece.text[-1].isalnum() for row in group for piece in row.row)
    main = _main_piece(group[0].row)
    return Line("".join(parts), main.size, bold and main.bold)


def _before(first: str, second: str, words: set[str]) -> str:
    """`first` as it should stand before `second`: with a space, as it is, or less its hyphen."""
    if re.search(r"(?:https?://|www\.)\S*[/._-]$", first[-200:]) and not second[0].isupper():
        return first
    if not re.search(r"\w[-‐–\xad]$", first[-2:]):
        return join_wrapped(first, second[0])[:-1]
    start, end = re.search(r"[A-Za-z]*$", first[-40:-1]), re.match(r"[a-z]*", second)
    if first[-1] == "–" or not (start and start[0] and end and end[0]):
        return first
    if (start[0] + end[0]).lower() in words:
        return first[:-1]
    is_compound = f"{start[0]}-{end[0]}".lower() in words or COMPOUND_START.search(first[-40:-1])
    return first if is_compound or COMPOUND_END.match(second) else first[:-1]
