"""Finds labelled facts inside one cell or line: 姓名：王明　性别：男."""

import re
from collections.abc import Iterator

from shared.privacy.labels import (
    LABEL_LENGTH,
    VALUE_LENGTH,
    Label,
    bare_label,
    is_label,
    listed,
    private_label,
)
from shared.privacy.vocabulary import Span

WORD_START = re.compile(r"(?<![^\W\d])[^\W\d]|(?<=[A-Za-z])[\u4e00-\u9fff]")
LABEL_END = re.compile(r":(?!//)|】")
LABEL_AND_SPACE = re.compile(r"(?<![^ ,;])([\u4e00-\u9fff]{2,6}) +(?=([^ ,;。:]{1,40}+)(?!:))")
SHORT_VALUE_END = re.compile(r"[,;。|)]|\.(?= |$)|$")
LONG_VALUE_END = re.compile(r"[;。|]|(?<=[a-z\d]{4})\.(?= [A-Z]|$)|$")
CHINESE_CLAUSE = re.compile(r",(?= ?[\u4e00-\u9fff\d]+[\u4e00-\u9fff])")
HOUSEHOLD = re.compile(r"家庭(?!住址|地址)|配偶|子女|[父母]|妻|夫|儿|身体|健康")
ANY_LABEL_BEFORE_COLON = re.compile(r"(?<=[ ,;])(?:[\u4e00-\u9fff] +[\u4e00-\u9fff]|[^\W\d][\w-]{1,11}) ?$")
FIRST_CHINESE_WORD = re.compile(r" *[^ ]*[\u4e00-\u9fff](?= +[\u4e00-\u9fff]{2})")


def inline_fields(cell: str) -> list[Span]:
    return [*_fields_with_colons(cell), *_spaced_fields(cell)]


def _fields_with_colons(cell: str) -> Iterator[Span]:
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
        if label.fits(value, colon=True):
            end = colon + 1 + _value_length(label, cell[start:colon], value)
            yield (start - 1 if cell[start - 1 : start] == "【" else start), end


def _spaced_fields(cell: str) -> Iterator[Span]:
    """籍贯 湖南 职称 教授: a form whose cells have become spaces."""
    for field in LABEL_AND_SPACE.finditer(cell):
        label = private_label(field[1])
        if label and not label.whole_row and label.fits(field[2], colon=False):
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
    if label.long and not HOUSEHOLD.search(bare_label(words)):
        # Chinese addresses hold no commas, so what follows one is the next fact: 籍贯：湖南，教授.
        clause = CHINESE_CLAUSE.search(value, 0, length)
        length = clause.start() if clause else length
    if not label.long and (first := FIRST_CHINESE_WORD.match(value, 0, length)):
        length = first.end()  # 性别：男 教授
    if value[length : length + 1] == ";" and listed("births", "labels").fullmatch(words):
        place = listed("births", "place").match(value, length)
        length = place.end() if place else length
    if value[length : length + 1] == ")" and "(" in value[:length]:
        length += 1
    return length
