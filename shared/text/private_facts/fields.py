"""Cuts labelled facts: `label: value`, a label's cell and the next, a label's line and the next, columns."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shared.text.private_facts.erasing import erase
from shared.text.private_facts.labels import LABEL_LENGTH, bare_label, fits, is_label, private_label
from shared.text.private_facts.vocabulary import Label, Span, vocabulary
from shared.text.simplified import fold_with_punctuation

CELL = "\t"
VALUE_LENGTH = 120  # a longer line under a label is a paragraph, and is left to the rules for prose
ADDRESS_LINES = 3
SUBJECT_LINES = 10

WORD_START = re.compile(r"(?<![^\W\d])[^\W\d]|(?<=[A-Za-z])[\u4e00-\u9fff]")
LABEL_END = re.compile(r":(?!//)|】")
MAY_HOLD_FIELD = re.compile(r"[:】]|[\u4e00-\u9fff] ")
LABEL_AND_SPACE = re.compile(r"(?<![^ ,;])([\u4e00-\u9fff]{2,6}) +(?=([^ ,;。:]{1,40}+)(?!:))")
SHORT_VALUE_END = re.compile(r"[,;。|)]|\.(?= |$)|$")
LONG_VALUE_END = re.compile(r"[;。|]|(?<=[a-z\d]{4})\.(?= [A-Z]|$)|$")
CHINESE_CLAUSE = re.compile(r",(?= ?[\u4e00-\u9fff\d]+[\u4e00-\u9fff])")
HOUSEHOLD = re.compile(r"家庭(?!住址|地址)|配偶|子女|[父母]|妻|夫|儿|身体|健康")
ADDRESS = re.compile(r"address|home|residence", re.IGNORECASE)
ANY_LABEL_BEFORE_COLON = re.compile(r"(?<=[ ,;])(?:[\u4e00-\u9fff] +[\u4e00-\u9fff]|[^\W\d][\w-]{1,11}) ?$")
BROKEN_LABEL = re.compile(r"\n(?<=([\u4e00-\u9fff]{2})\n)(?=([\u4e00-\u9fff]{2,3})[\t\n])")
BARE_DATE = re.compile(r"\n(?:19[4-9]|200)\d[./年-]\d\d?[./月-]\d\d?日?(?=\n.{0,12}(?:\d{8}|\w@))")
CARD_LENGTH = 200  # characters at the top of a CV
RELATIVES_HEADER = re.compile(r"称谓|与本人关系|relationship", re.IGNORECASE)


def cut_fields(text: str) -> str:
    text = _without_bare_birth_date(BROKEN_LABEL.sub(_mended, text))
    lines = text.split("\n")
    rows = [line.split(CELL) for line in lines]
    folded_lines = fold_with_punctuation(text).split("\n")
    folded = [line.split(CELL) for line in folded_lines]
    gone: set[tuple[int, int]] = set()  # row and column
    for number, cells in enumerate(folded):
        if len(cells) == 1 and not private_label(cells[0].partition(":")[0]):
            continue
        if len(cells) == 1 and _is_subject(folded_lines, number):
            continue
        if _is_header(cells):
            gone.update(_columns(folded, number))
        gone.update(_labelled_cells(folded, number))

    touched = {number for number, _ in gone}
    kept_lines = []
    for number, (row, cells) in enumerate(zip(rows, folded, strict=True)):
        if number not in touched and not MAY_HOLD_FIELD.search(folded_lines[number]):
            kept_lines.append(lines[number])
            continue
        kept = [
            erase(cell, [*_inline_fields(cells[column]), *_spaced_fields(cells[column])])
            for column, cell in enumerate(row)
            if (number, column) not in gone
        ]
        if kept == row:
            kept_lines.append(lines[number])
        elif any(cell.strip() for cell in kept):
            kept_lines.append(CELL.join(kept).strip(CELL))
    return "\n".join(kept_lines)


def _mended(gap: re.Match[str]) -> str:
    """A narrow cell sets 出生 above 年月."""
    label = private_label(gap[1] + gap[2])
    return "" if label and label.value is None else gap[0]


def _without_bare_birth_date(text: str) -> str:
    """A CV's card marks it with an icon alone, above the phone number or e-mail address."""
    date = BARE_DATE.search(text, 0, CARD_LENGTH)
    return text[: date.start()] + text[date.end() :] if date else text


def _is_subject(lines: list[str], number: int) -> bool:
    """宗教信仰 in a list of research areas, with no answer below it."""
    words = vocabulary()
    below = "".join(lines[number + 1 : number + 2]).strip()
    if not words.subject.fullmatch(lines[number].strip("• ")) or words.answer.fullmatch(below):
        return False
    above = lines[max(0, number - SUBJECT_LINES) : number]
    return any(words.subjects_heading.fullmatch(line.strip(" :")) for line in above)


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2:
        return False
    if any(RELATIVES_HEADER.fullmatch(bare_label(cell)) for cell in cells):
        return sum(map(is_label, cells)) > 0
    # In a form, labels and values take turns; in a header, labels stand side by side.
    labels = [is_label(cell) for cell in cells]
    side_by_side = any(a and b for a, b in pairwise(labels))
    return side_by_side and 3 * sum(labels) >= 2 * len(cells) and any(map(private_label, cells))


def _columns(rows: list[list[str]], header: int) -> Iterator[tuple[int, int]]:
    """The private columns of the table under a header; all of them, if it is a table of relatives."""
    labels = rows[header]
    relatives = any(RELATIVES_HEADER.fullmatch(bare_label(cell)) for cell in labels)
    private = {column: label for column, cell in enumerate(labels) if (label := private_label(cell))}
    for number in range(header + 1, len(rows)):
        cells = rows[number]
        if len(cells) < 2 or _is_header(cells):
            return
        if relatives and not vocabulary().other_label.fullmatch(bare_label(cells[0])):
            yield from ((number, column) for column in range(len(cells)))
            if number == header + 1:
                yield from ((header, column) for column in range(len(labels)))
        elif len(cells) == len(labels) and not is_label(cells[0]):
            for column, label in private.items():
                if fits(label, cells[column], colon=True):
                    yield from ((header, column), (number, column))
        else:
            return


def _labelled_cells(rows: list[list[str]], number: int) -> Iterator[tuple[int, int]]:
    """Cells that hold a private label and nothing else, and the cells or lines with their values."""
    cells = rows[number]
    for column, cell in enumerate(cells):
        label = private_label(cell)
        if label is None:
            continue
        if column + 1 < len(cells):
            place = (number, column + 1)
        elif len(cells) == 1 and number + 1 < len(rows) and len(rows[number + 1]) == 1:
            place = (number + 1, 0)
        else:
            place = None
        value = rows[place[0]][place[1]] if place else ""
        is_value = value.strip() and not is_label(value) and not is_label(value.partition(":")[0])
        if label.value is not None and label.value.fullmatch(value.strip()):
            is_value = True  # 健康 is both a label and a value
        if place and is_value and fits(label, value, colon=len(cells) > 1 or ":" in cell):
            if place[0] == number or len(value) <= VALUE_LENGTH:
                yield place
            yield number, column
            if label.whole_row:
                yield from ((number, later) for later in range(column, len(cells)))
        elif label.value is None:
            yield number, column
            if place and bare_label(value) == "健康":
                yield place
    if len(cells) > 2 or not ADDRESS.search(cells[0], 0, LABEL_LENGTH):
        return
    words, _, value = " ".join(cells).partition(":") if len(cells) == 1 else (cells[0], "", cells[1])
    first = number + 1
    if not value.strip() and first < len(rows):
        value, first = rows[first][0], first + 1
    if (label := private_label(words)) and fits(label, value, colon=True) and not is_label(value):
        yield from _address_lines(rows, first)


def _address_lines(rows: list[list[str]], first: int) -> Iterator[tuple[int, int]]:
    for number in range(first, min(first + ADDRESS_LINES, len(rows))):
        if len(rows[number]) > 1 or not vocabulary().address_line.fullmatch(rows[number][0].strip()):
            return
        yield number, 0


def _inline_fields(cell: str) -> Iterator[Span]:
    """Each `label: value` in one cell or line. A value never runs into the next label."""
    colons = [colon.start() for colon in LABEL_END.finditer(cell)]
    for index, colon in enumerate(colons):
        start = _label_start(cell, colons[index - 1] + 1 if index else 0, colon)
        label = private_label(cell[start:colon]) if start is not None else None
        if start is None or label is None:
            continue
        limit = len(cell)
        if index + 1 < len(colons):
            limit = _next_field(cell, colon + 1, colons[index + 1])
        value = cell[colon + 1 : limit].rstrip(" 【")
        if fits(label, value, colon=True):
            end = colon + 1 + _value_length(label, cell[start:colon], value)
            yield (start - 1 if cell[start - 1 : start] == "【" else start), end


def _spaced_fields(cell: str) -> Iterator[Span]:
    """籍贯 湖南 职称 教授: a form whose cells have become spaces."""
    for field in LABEL_AND_SPACE.finditer(cell):
        label = private_label(field[1])
        if label and not label.whole_row and fits(label, field[2], colon=False):
            yield field.start(), field.end(1 if is_label(field[2]) and field[2] != "健康" else 2)


def _label_start(cell: str, floor: int, colon: int) -> int | None:
    """Where the longest known label before a colon begins."""
    for word in WORD_START.finditer(cell, max(floor, colon - LABEL_LENGTH), colon):
        start = word.start()
        if not is_label(cell[start:colon]):
            continue
        # "Public Health: good news" and "Being born: a study" only end in a label.
        ends_a_phrase = start - floor > 1 and cell[start - 1] == " " and cell[start - 2].isalpha()
        if not (ends_a_phrase and cell[start - 2 : start + 1].isascii() and floor == 0):
            return start
    # 姓名:王明性别:男
    sure = (start for start in range(max(floor, colon - 6), colon - 1) if floor and not cell[start].isascii())
    return next((start for start in sure if is_label(cell[start:colon])), None)


def _next_field(cell: str, floor: int, colon: int) -> int:
    start = _label_start(cell, floor, colon)
    if start is not None:
        return start
    unknown = ANY_LABEL_BEFORE_COLON.search(cell, max(floor, colon - LABEL_LENGTH), colon)
    return unknown.start() if unknown else colon


def _value_length(label: Label, words: str, value: str) -> int:
    ending = (LONG_VALUE_END if label.long else SHORT_VALUE_END).search(value)
    length = ending.start() if ending else len(value)
    if length > VALUE_LENGTH:  # text that lost its line breaks runs on after the value
        length = max(value.rfind(" ", 0, VALUE_LENGTH), VALUE_LENGTH // 2)
    # Chinese addresses hold no commas, so what follows one is the next fact: 籍贯：湖南，教授.
    if (
        label.long
        and not HOUSEHOLD.search(bare_label(words))
        and (clause := CHINESE_CLAUSE.search(value, 0, length))
    ):
        length = clause.start()
    if not label.long and (
        first := re.match(r" *[^ ]*[\u4e00-\u9fff](?= +[\u4e00-\u9fff]{2})", value[:length])
    ):
        length = first.end()  # 性别：男 教授
    if value[length : length + 1] == ")" and "(" in value[:length]:
        length += 1
    return length
