"""Says which cells of a sheet are terms, and which are decisions, definitions and notes."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shared.errors import BoleError
from shared.i18n import _
from shared.lexicon.keys import MAX_LENGTH
from shared.text.fold import fold
from shared.text.words import HAN

Rows = list[tuple[int, list[str]]]  # each with its line number

ABOVE_HEADER = 20  # rows, in a table
_TITLE_LINES = 3  # above the heading of a single column

_HEADINGS = {
    "term": "term terms word words phrase keyword 术语 词 词语 词条 词汇 关键词 术语名称",
    "status": "status decision approved 状态 审定 审定结果 审核状态 审核结果 是否通过 是否采纳",
    "definition": "definition meaning description explanation 定义 释义 解释 含义 说明",
    "note": "note notes comment comments remark remarks 备注 注释 批注",
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_TOTALS = ("total", "subtotal", "合计", "总计", "小计")

_TAG = "(?:n[a-z]{0,3}|v[dn]?|a[dn]?|[bdijlmstx]|eng)"  # jieba's parts of speech
_COUNT_OR_TAG = re.compile(rf"[\d., ]*|{_TAG}")
# "Section 230" is no word with its frequency, so without Chinese it takes both a frequency and a tag.
_JIEBA_LINE = re.compile(rf"(.*[{HAN}]\S*)(?: \d+)?(?: {_TAG})?|(.+) \d+ {_TAG}")
_COUNT_AND_TAG = re.compile(rf" \d+ {_TAG}$")
_LIST_MARK = re.compile(r"^(?:(?:(\d{1,6})[.．、)）]|[(（](\d{1,6})[)）])(?!\d)|[•●]|[-*] ) ?")
_MARKED = 0.8  # of a numbered list's lines; the others are titles
# 抵押权：… and "lien: …", but not "ISO 9001:2015".
_DEFINED = re.compile(rf"([^:：,，;|\t]{{1,{MAX_LENGTH}}})(?:：|: |(?<=[{HAN}]):)(.*)", re.DOTALL)


class Entry(NamedTuple):
    line: int
    cells: dict[str, str]  # by the keys of `_HEADINGS`; none is empty


def plain(cell: str) -> str:
    return fold(cell).strip(" \t*:.。?")


def known_headings(cells: Sequence[str]) -> int:
    return sum(_column(cell) is not None for cell in cells)


def is_glossary(lines: list[str]) -> bool:
    """Most lines define a term of their own. In any other file, a colon is part of its term."""
    written = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    parted = (_DEFINED.match(line) for line in written if not _COUNT_AND_TAG.search(line))
    defined = {each[1] for each in parted if each and not _is_subtitle(each[2])}
    return 2 * len(defined) > len(written) > 1


def without_comments(rows: Rows) -> Rows:
    """Beside other cells, "#MeToo" is a term and "#1" a row's number."""
    return [
        (line, cells)
        for line, cells in rows
        if any(cells) and not cells[0].startswith("# " if any(cells[1:]) else "#")
    ]


def header_of(rows: Rows) -> int | None:
    """Its place among the rows. A heading may also be a term, so in one column only a title goes above it."""
    is_table = any(_width(cells) > 1 for _line, cells in rows)
    for place, (line, cells) in enumerate(rows[:ABOVE_HEADER]):
        opens_the_list = place == 0 or (place <= _TITLE_LINES and line > rows[place - 1][0] + 1)
        if "term" in map(_column, cells) and (_width(cells) > 1 if is_table else opens_the_list):
            return place
    return None


def of_table(rows: Rows, header: int, leave_out: Callable[[int, str], None]) -> Iterator[Entry]:
    """`leave_out` is given the line and the words of each title and total."""
    for line, cells in rows[:header]:
        leave_out(line, next(filter(None, cells)))
    headings = rows[header][1]
    columns = list(map(_column, headings))
    for line, cells in rows[header + 1 :]:
        named = _named(columns, cells)
        if _is_total(cells, named):
            leave_out(line, next(filter(None, cells)))
        elif cells != headings:
            yield Entry(line, named)


def of_list(rows: Rows) -> Iterator[Entry]:
    """A term a line, maybe with a number, a count, a part of speech or a definition."""
    lines = list(_written(rows))
    is_numbered, has_definitions = _is_numbered(lines), is_glossary([text for _line, text in lines])
    for line, text in lines:
        unmarked = _LIST_MARK.sub("", text) if is_numbered else text
        yield Entry(line, _parts_of(unmarked, has_definitions))


def _written(rows: Rows) -> Iterator[tuple[int, str]]:
    """The one cell of each line that is no count or tag."""
    for line, cells in rows:
        if cells[0].startswith("#"):
            continue
        texts = [cell for cell in cells if not _COUNT_OR_TAG.fullmatch(cell)]
        if len(texts) > 1:
            raise BoleError(
                _(
                    "Line {line} has several columns. Put one term on each line, or name the columns "
                    "in a first line: term, status, definition, note.",
                    line=line,
                )
            )
        text = texts[0] if texts else next(filter(str.isalpha, cells), cells[0])  # "net" looks like a tag
        yield line, " ".join(text.split())


def _is_numbered(lines: list[tuple[int, str]]) -> bool:
    """Nearly all lines have a bullet, or a number that counts up. Elsewhere, "1. FC Köln" is a term."""
    has_title = len(lines) > 1 and lines[1][0] > lines[0][0] + 1 and not _LIST_MARK.match(lines[0][1])
    marks = [mark for _line, text in lines if (mark := _LIST_MARK.match(text))]
    numbers = [int(number) for mark in marks if (number := mark[1] or mark[2])]
    counts_up = not numbers or 2 * sum(one < other for one, other in pairwise(numbers)) >= len(numbers)
    return counts_up and len(marks) >= max(2, _MARKED * (len(lines) - has_title))


def _is_subtitle(text: str) -> bool:
    """As in "Star Trek: The Next Generation"."""
    return text.istitle() and text.isascii() and not text.endswith(".")


def _parts_of(written: str, has_definitions: bool) -> dict[str, str]:
    if has_definitions and (defined := _DEFINED.fullmatch(written)):
        definition = defined[2].strip()
        return {"term": defined[1], "definition": definition} if definition else {"term": defined[1]}
    counted = _JIEBA_LINE.fullmatch(written[: 2 * MAX_LENGTH])
    return {"term": counted[1] or counted[2] if counted else written}


def _column(heading: str) -> str | None:
    return _COLUMN_OF.get(plain(heading[:40]))


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _named(columns: list[str | None], cells: list[str]) -> dict[str, str]:
    """Two columns of definitions or notes are joined. Of two others with one meaning, the first counts."""
    named: dict[str, str] = {}
    for name, cell in zip(columns, cells, strict=False):
        if name in ("definition", "note") and name in named and cell:
            named[name] += f"\n{cell}"
        elif name and cell:
            named.setdefault(name, cell)
    return named


def _is_total(cells: list[str], named: dict[str, str]) -> bool:
    """With a decision or a definition beside it, 合计 is a term."""
    first, *others = filter(None, cells)
    return plain(first[:40]) in _TOTALS and bool(others) and named.keys() <= {"term"}
