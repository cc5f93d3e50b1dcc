"""Cuts labelled facts: `label: value`, a label's cell and the next, a label's line and the next, columns."""

import re
from collections.abc import Iterator
from itertools import pairwise

from shared.privacy.erasing import erase
from shared.privacy.inline_fields import inline_fields
from shared.privacy.labels import (
    LABEL_LENGTH,
    VALUE_LENGTH,
    Label,
    bare_label,
    is_label,
    listed,
    private_label,
)
from shared.text.simplified import fold_with_punctuation

Place = tuple[int, int]  # row and column

CELL = "\t"
ADDRESS_LINES = 3
SUBJECT_LINES = 10

MAY_HOLD_FIELD = re.compile(r"[:】]|[\u4e00-\u9fff] ")
ADDRESS = re.compile(r"address|home|residence", re.IGNORECASE)
BROKEN_LABEL = re.compile(r"\n(?<=([\u4e00-\u9fff]{2})\n)(?=([\u4e00-\u9fff]{2,3})[\t\n])")
BARE_DATE = re.compile(r"\n(?:19[4-9]|200)\d[./年-]\d\d?[./月-]\d\d?日?(?=\n.{0,12}(?:\d{8}|\w@))")
CARD_LENGTH = 200  # characters at the top of a CV
RELATIVES_HEADER = re.compile(r"称谓|与本人关系|relationship", re.IGNORECASE)


def cut_fields(text: str) -> str:
    text = _without_bare_birth_date(BROKEN_LABEL.sub(_fixed, text))
    lines = text.split("\n")
    rows = [line.split(CELL) for line in lines]
    folded_lines = fold_with_punctuation(text).split("\n")
    folded = [line.split(CELL) for line in folded_lines]
    gone: set[Place] = set()
    for number, cells in enumerate(folded):
        if len(cells) == 1 and not private_label(cells[0].partition(":")[0]):
            continue
        if len(cells) == 1 and _is_subject(folded_lines, number):
            continue
        if _is_header(cells):
            gone.update(_columns(folded, number))
        gone.update(_labelled_cells(folded, number), _rest_of_address(folded, number))

    touched = {number for number, _ in gone}
    kept_lines = []
    for number, (row, cells) in enumerate(zip(rows, folded, strict=True)):
        if number not in touched and not MAY_HOLD_FIELD.search(folded_lines[number]):
            kept_lines.append(lines[number])
            continue
        kept = [
            erase(cell, inline_fields(cells[column]))
            for column, cell in enumerate(row)
            if (number, column) not in gone
        ]
        if kept == row:
            kept_lines.append(lines[number])
        elif any(cell.strip() for cell in kept):
            kept_lines.append(CELL.join(kept).strip(CELL))
    return "\n".join(kept_lines)


def _fixed(gap: re.Match[str]) -> str:
    """A narrow cell sets 出生 above 年月."""
    label = private_label(gap[1] + gap[2])
    return "" if label and label.value is None else gap[0]


def _without_bare_birth_date(text: str) -> str:
    """A CV's card marks it with an icon alone, above the phone number or e-mail address."""
    date = BARE_DATE.search(text, 0, CARD_LENGTH)
    return text[: date.start()] + text[date.end() :] if date else text


def _is_subject(lines: list[str], number: int) -> bool:
    """宗教信仰 in a list of research areas, with no answer below it."""
    below = "".join(lines[number + 1 : number + 2]).strip()
    may_be_subject = listed("subjects", "labels").fullmatch(lines[number].strip("• "))
    if not may_be_subject or listed("subjects", "answers").fullmatch(below):
        return False
    above = lines[max(0, number - SUBJECT_LINES) : number]
    return any(listed("subjects", "headings").fullmatch(line.strip(" :")) for line in above)


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2:
        return False
    if any(RELATIVES_HEADER.fullmatch(bare_label(cell)) for cell in cells):
        return any(map(is_label, cells))
    # In a form, labels and values take turns; in a header, labels stand side by side.
    labels = [is_label(cell) for cell in cells]
    side_by_side = any(a and b for a, b in pairwise(labels))
    return side_by_side and 3 * sum(labels) >= 2 * len(cells) and any(map(private_label, cells))


def _columns(rows: list[list[str]], header: int) -> Iterator[Place]:
    """The private columns of the table under a header; all of them, if it is a table of relatives."""
    labels = rows[header]
    relatives = any(RELATIVES_HEADER.fullmatch(bare_label(cell)) for cell in labels)
    private = {column: label for column, cell in enumerate(labels) if (label := private_label(cell))}
    for number in range(header + 1, len(rows)):
        cells = rows[number]
        if len(cells) < 2 or _is_header(cells):
            return
        if relatives and not listed("labels", "other").fullmatch(bare_label(cells[0])):
            yield from ((number, column) for column in range(len(cells)))
            if number == header + 1:
                yield from ((header, column) for column in range(len(labels)))
        elif len(cells) == len(labels) and not is_label(cells[0]):
            for column, label in private.items():
                if label.fits(cells[column], colon=True):
                    yield from ((header, column), (number, column))
        else:
            return


def _labelled_cells(rows: list[list[str]], number: int) -> Iterator[Place]:
    """Cells that hold a private label and nothing else, and the cells or lines with their values."""
    cells = rows[number]
    for column, cell in enumerate(cells):
        if (label := private_label(cell)) is None:
            continue
        place = _place_of_value(rows, number, column)
        value = rows[place[0]][place[1]] if place else ""
        if place and _is_value(label, value) and label.fits(value, colon=len(cells) > 1 or ":" in cell):
            if place[0] == number or len(value) <= VALUE_LENGTH:
                yield place
            yield number, column
            if label.whole_row:
                yield from ((number, later) for later in range(column, len(cells)))
        elif label.value is None:
            yield number, column
            if place and bare_label(value) == "健康":
                yield place


def _place_of_value(rows: list[list[str]], number: int, column: int) -> Place | None:
    """The next cell, or outside a table the next line."""
    if column + 1 < len(rows[number]):
        return number, column + 1
    if len(rows[number]) == 1 and number + 1 < len(rows) and len(rows[number + 1]) == 1:
        return number + 1, 0
    return None


def _is_value(label: Label, words: str) -> bool:
    if label.is_whole_value(words):  # 健康 is both a label and a value
        return True
    return bool(words.strip()) and not is_label(words) and not is_label(words.partition(":")[0])


def _rest_of_address(rows: list[list[str]], number: int) -> Iterator[Place]:
    """The lines that a home address in this row runs on to."""
    cells = rows[number]
    if len(cells) > 2 or not ADDRESS.search(cells[0], 0, LABEL_LENGTH):
        return
    words, _, value = cells[0].partition(":") if len(cells) == 1 else (cells[0], "", cells[1])
    first = number + 1
    if not value.strip() and first < len(rows):
        value, first = rows[first][0], first + 1
    if (label := private_label(words)) and label.fits(value, colon=True) and not is_label(value):
        yield from _address_lines(rows, first)


def _address_lines(rows: list[list[str]], first: int) -> Iterator[Place]:
    for number in range(first, min(first + ADDRESS_LINES, len(rows))):
        if len(rows[number]) > 1 or not listed("addresses", "continuation").fullmatch(
            rows[number][0].strip()
        ):
            return
        yield number, 0
