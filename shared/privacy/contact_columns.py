"""Finds contact details that only the header of their column gives away."""

import re
from collections.abc import Iterator

from shared.privacy.labels import kind_of
from shared.privacy.messengers import ID, SERVICE, is_odd
from shared.privacy.phones import DIGITS, LABEL_WORDS, SHORT_LABEL_WORDS, is_date
from shared.privacy.tokens import Span

_CELL = re.compile(r"([^\t]*)(?:\t|$)")
_TYPED_CELL = re.compile(r"(.*?)(?: *\| *| {2,}|$)")
_PHONE = re.compile(LABEL_WORDS, re.IGNORECASE | re.ASCII)
_PHONE_OF_PEOPLE = re.compile(rf"{LABEL_WORDS}|{SHORT_LABEL_WORDS}", re.IGNORECASE | re.ASCII)
_VAGUE = re.compile(
    r"contacts?(?: \w+)?|number|office|direct|home|work|[号號][码碼]|[办辦]公室?", re.IGNORECASE
)
_MAILBOX = re.compile(r"mail|[邮郵]箱|信箱", re.IGNORECASE)
_SERVICE_LABEL = re.compile(r"\S+(?: (?:id|name|handle|username|number|no\.|号码?))?", re.IGNORECASE)
_SHORT_NUMBER = re.compile(r"\d(?:[ ()./-]{0,3}\d){2,}")
_ID = re.compile(rf"(?<![\w@./-])(?![A-Z][a-z]+\b|(?i:none|same|null|yes)\b){ID}(?![\w@:/]| [a-z])", re.ASCII)
_LONGEST_HEADER, _LONGEST_ROW = 40, 2000


def column_spans(text: str) -> Iterator[Span]:
    """Of half-width text. A short line between rows may name a group, and does not end the table."""
    if "\n" not in text or not any(gap in text for gap in ("\t", "|", "  ")):
        return
    columns: dict[int, re.Pattern[str]] = {}
    end, width, is_of_people = -1, 0, False
    for line in text.split("\n"):
        start, end = end + 1, end + 1 + len(line)
        if not ("\t" in line or "|" in line or "  " in line.strip()) or len(line) > _LONGEST_ROW:
            columns = columns if len(line) < _LONGEST_HEADER else {}
            continue
        cells = list((_CELL if "\t" in line else _TYPED_CELL).finditer(line))
        if not DIGITS.search(line) and (header := _header([cell[1] for cell in cells])):
            (columns, is_of_people), width = header, len(cells)
            continue
        for column, pattern in columns.items() if abs(len(cells) - width) < 3 else ():
            for found in pattern.finditer(line, *cells[column].span(1)) if column < len(cells) else ():
                if not is_date(found[0]) and (is_of_people or is_odd(found[0])):
                    yield start + found.start(), start + found.end()


def _header(cells: list[str]) -> tuple[dict[int, re.Pattern[str]], bool] | None:
    """What each column of contacts holds, and whether the table lists people."""
    labels = {column: cell for column, cell in enumerate(cells) if 0 < len(cell) < _LONGEST_HEADER}
    is_of_people = any(kind_of(label) == "name" for label in list(labels.values())[:3])
    columns = {}
    for column, label in labels.items():
        service = SERVICE.match(label) if _SERVICE_LABEL.fullmatch(label) else None
        is_service = service and not service["common"] and (is_of_people or not service["word"])
        if is_of_people and _PHONE_OF_PEOPLE.search(label):
            columns[column] = _SHORT_NUMBER
        elif _PHONE.search(label) or (is_of_people and _VAGUE.fullmatch(label)):
            columns[column] = DIGITS
        elif (column and is_service) or (is_of_people and _MAILBOX.search(label)):
            columns[column] = _ID
    return (columns, is_of_people) if columns or is_of_people else None
