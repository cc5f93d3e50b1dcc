"""Joins the rows of a PDF back into the paragraphs and list items that were wrapped to make them."""

import re
from itertools import pairwise

from shared.extract.documents.characters import HAN, ICON, LIST_MARK, WIDE, join_wrapped
from shared.extract.documents.draft import Line
from shared.extract.documents.pdf_order import Row
from shared.extract.documents.pdf_pieces import PdfPage, Piece
from shared.extract.documents.pdf_rows import (
    FULL_LINE,
    LOWER_CASE_WORD,
    NUMBERING,
    NUMERAL,
    ONE_HAN,
    Placed,
    place,
)
from shared.extract.reading import CELL

NARROWEST_PROSE = 8  # ems

NEW_ITEM = re.compile(
    rf"{LIST_MARK.pattern}|{ICON.pattern}|{NUMBERING}|第{NUMERAL}+[条章节](?:\s|$)"
    rf"|[{HAN} ]{{2,7}}[:：]|[A-Z][\w-]+(?: \w+)?: |(?:19|20)\d\d[\d./年月 ]{{0,6}}[-–—~～至]"
)
NUMBERED = re.compile(rf"{LIST_MARK.pattern}|{NUMERAL}{{1,3}}、|第{NUMERAL}+[条章节]\s")
SENTENCE_END = re.compile(r"[.!?。！？：:；;][”’\")）]?$")
CLOSING_MARK = re.compile("[，。、；）》]")  # nothing begins with one
FIRST_WORD = re.compile(rf"[{WIDE}]|[^\s{WIDE}]+")
SECTION_NAME = re.compile(f"[{HAN}]{{2}} (?:背景|经[历验]|信息|情况|方[向式]|评价|证书|实践|成果|奖励|意向)")
# Before these a hyphen belongs to the word, wherever the line broke.
COMPOUND_START = re.compile(
    r"(?:-\w+|\b(?:self|well|non|cross|half|high|low|long|short|large|small|real|full|open|state|solid|peer))$",
    re.I,
)
COMPOUND_END = re.compile(r"(?:based|driven|aware|oriented|specific|related|scale|free|level|of-|and-|to-)\b")


def paragraphs(pages: list[tuple[PdfPage, list[Row]]]) -> list[Line]:
    placed = [row for number, (page, rows) in enumerate(pages) for row in place(page, rows, number)]
    words = words_of(" ".join(row.text for row in placed))
    groups: list[list[Placed]] = []
    for row in placed:
        if groups and _runs_on(groups[-1], row):
            groups[-1].append(row)
        else:
            groups.append([row])
    lines = [_line(group, words) for group in groups]
    return lines + [Line(page.sideways, in_margin=True) for page, _ in pages]


def _main_piece(row: Row) -> Piece:
    return max(row, key=lambda piece: len(piece.text))


def _runs_on(group: list[Placed], below: Placed) -> bool:
    """Whether `below` belongs to the paragraph that `group` has so far."""
    above = group[-1]
    last, first = above.row[-1], below.row[0]
    size = _main_piece(above.row).size
    if CLOSING_MARK.match(below.text) and above.is_wide() and CELL not in below.text:
        return True
    if abs(size - _main_piece(below.row).size) > 0.08 * size or CELL in below.text:
        return False
    step = first.baseline - last.baseline
    if _is_written_downwards(group, below):
        return abs(first.left - last.left) < 1 and 0 < step < 2 * size
    if re.search(r"\d[-–]$", above.text) and below.text[0].isdigit():  # a range of dates or pages
        return 0 < step < 2 * size
    if _follows_indent(group, below) and (below.page != above.page or 0 < step < 1.3 * above.leading):
        return True
    if NEW_ITEM.match(below.text) and not (first.text[0].isdigit() and above.text.endswith(",")):
        return False
    if below.page != above.page or step < 0:  # the top of the next column or page
        return not SENTENCE_END.search(above.text) and _is_full(above, below) and _is_unfinished(above, below)
    if step > min(1.3 * above.leading + 0.1 * size, 3 * size) or first.left > last.right:
        return False
    if _is_wrapped_heading(above, below):
        return True
    changes_weight = all(piece.bold for piece in above.row) != first.bold
    if not _is_aligned(group, below) or (changes_weight and not _is_unfinished(above, below)):
        return False
    return _was_wrapped(above, below, size)


def _follows_indent(group: list[Placed], below: Placed) -> bool:
    """Chinese prose indents each paragraph by two characters, so a line that isn't indented goes on."""
    above, first = group[-1], group[0]
    if not (1.3 < first.indent < 3 and below.indent < 0.8 and re.search(f"[{HAN}]{{4}}", first.text)):
        return False
    if CELL in above.text or LIST_MARK.match(first.text) or not above.is_wide():
        return False
    if SENTENCE_END.search(above.text) or NEW_ITEM.match(below.text):
        return _is_full(above, below) and above.edge_is_sure and not NUMBERED.match(below.text)
    return _is_full(above, below) or bool(re.search("[，、。；：]", above.text + below.text))


def _was_wrapped(above: Placed, below: Placed, size: float) -> bool:
    """Of two rows that lie as lines of one paragraph would: did the first end only for lack of room?"""
    last = above.row[-1]
    mid_sentence, ended = _is_mid_sentence(above, below), SENTENCE_END.search(above.text)
    if not above.is_wide(NARROWEST_PROSE):
        return mid_sentence and above.text.endswith("-")
    if mid_sentence and not ended:
        return _is_full(above, below) or above.is_wide() or above.text.endswith(("-", ","))
    if above.text.endswith(("，", "、")) and above.is_wide():
        return True
    if not _is_full(above, below) or (CELL in above.text and last.right - last.left < FULL_LINE * size):
        return False
    if ended:
        return above.edge_is_sure and not (ONE_HAN.match(below.text) and above.edge - last.right > size)
    return above.edge_is_sure or _is_mid_clause(above)


def _is_unfinished(above: Placed, below: Placed) -> bool:
    return _is_mid_sentence(above, below) or _is_mid_clause(above)


def _is_mid_sentence(above: Placed, below: Placed) -> bool:
    return bool(LOWER_CASE_WORD.match(below.text)) and not ONE_HAN.match(above.text[-1])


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
    return bool(ONE_HAN.match(above.text[-1]) and re.search("[，、。；]", above.text)) and above.is_wide(12)


def _is_aligned(group: list[Placed], below: Placed) -> bool:
    """A paragraph's first line may be indented or hang out. The others begin one under another."""
    above, first = group[-1], below.row[0]
    if any(abs(first.left - piece.left) < 0.7 * first.size for piece in above.row):
        return True
    if len(group) > 1:
        return False
    indent = first.left - above.row[0].left
    if 0 < indent < 8 * first.size:  # the first line hangs out, or else the next paragraph is indented
        goes_on = not SENTENCE_END.search(above.text) or first.text[0].islower()
        return goes_on or bool(NEW_ITEM.match(above.text))
    return 0 < -indent < 4 * first.size and not LIST_MARK.match(above.text)


def _is_wrapped_heading(above: Placed, below: Placed) -> bool:
    """A long title in large type, on two centred lines."""
    upper, lower = above.row[0], below.row[0]
    off_centre = abs(upper.left + upper.right - lower.left - lower.right)
    is_centred = off_centre < upper.size < 2 * abs(upper.left - lower.left)
    is_title = len(above.row) == 1 and upper.size >= 14 and above.is_wide(14)
    return is_title and is_centred and upper.bold == lower.bold


def _line(group: list[Placed], words: set[str]) -> Line:
    bold = all(piece.bold or not piece.text[-1].isalnum() for row in group for piece in row.row)
    main = _main_piece(group[0].row)
    return Line(rejoined([row.text for row in group], words), main.size, bold and main.bold)


# Joins wrapped lines, telling a hyphen that only broke a word from one that belongs to it.


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+(?:-[a-z]+)?", text.lower()))


def rejoined(lines: list[str], words: set[str]) -> str:
    """`words` are those of the whole document, which shows how it spells each."""
    return "".join(_before(first, second, words) for first, second in pairwise(lines)) + lines[-1]


def _before(first: str, second: str, words: set[str]) -> str:
    """`first` as it should stand before `second`: with a space, as it is, or less its hyphen."""
    if re.search(r"(?:https?://|www\.)\S*[/._-]$", first[-200:]) and not second[0].isupper():
        return first
    if first[-1].isdigit() and second[0].isdigit() and ONE_HAN.search(first[-12:]):
        return first  # Chinese may be wrapped inside a number
    if not re.search(r"\w[-‐–\xad]$", first[-2:]):
        return join_wrapped(first, second[0])[:-1]
    start, end = re.search(r"[A-Za-z]*$", first[-40:-1]), re.match(r"[a-z]*", second)
    if first[-1] == "–" or not (start and start[0] and end and end[0]):
        return first
    if (start[0] + end[0]).lower() in words:
        return first[:-1]
    is_compound = f"{start[0]}-{end[0]}".lower() in words or COMPOUND_START.search(first[-40:-1])
    return first if is_compound or COMPOUND_END.match(second) else first[:-1]
