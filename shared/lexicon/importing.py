"""Reads terms from plain text, a jieba user dictionary, CSV, a workbook or an HTML page."""

import re
from collections.abc import Callable, Iterator, Sequence

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.exchange.files import read_cells
from shared.i18n import N_, _
from shared.lexicon import builds, decisions, html_rows, keys
from shared.lexicon.decisions import Decision
from shared.lexicon.html_rows import Rows
from shared.lexicon.terms import Status
from shared.store import audit
from shared.store.database import Database, batches
from shared.text.fold import fold
from shared.text.words import HAN

MAX_MEGABYTES, MAX_TERMS = 20, 100_000
MAX_BYTES = MAX_MEGABYTES * 2**20
_ABOVE_HEADER = 20  # rows

_HEADINGS = {
    "term": "term terms word words phrase keyword 术语 词 词语 词条 词汇 关键词 术语名称",
    "status": "status decision 状态 审定 审定结果",
    "definition": "definition meaning 定义 释义 解释 含义",
    "note": "note notes comment comments remark remarks 备注 注释 批注",
}
_STATUSES: dict[Status, str] = {
    "approved": "approved approve accepted yes y true 已通过 通过 已批准 批准 已采纳 采纳 是",
    "rejected": "rejected reject no n false 已否决 否决 已拒绝 拒绝 已驳回 驳回 否",
    "undecided": "undecided new pending 待定 待审 待审定",
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_STATUS_OF = {word: status for status, words in _STATUSES.items() for word in words.split()}
_TAG = "(?:n[a-z]{0,3}|v[dn]?|a[dn]?|[bdijlmstx]|eng)"
_COUNT_OR_TAG = re.compile(rf"[\d., ]*|{_TAG}")
# "Section 230" is no word with its frequency, so without Chinese it takes both a frequency and a tag.
_JIEBA_LINE = re.compile(rf"(.*[{HAN}]\S*)(?: \d+)?(?: {_TAG})?|(.+) \d+ {_TAG}")


def read(data: bytes) -> list[Decision]:
    """Every term of the file, or the first fault in it. A term is approved unless the file says otherwise."""
    if len(data) > MAX_BYTES:
        raise BoleError(_("A file of terms may have {most} MB at most.", most=MAX_MEGABYTES))
    text = html_to_unicode(None, data)[1]
    rows = html_rows.read(text) if text.lstrip().startswith("<") else read_cells(data, _known_headings)
    rows = [(line, cells) for line, cells in rows if any(cells) and not _is_comment(cells)]
    if len(rows) > MAX_TERMS + _ABOVE_HEADER:
        raise BoleError(_("A file may hold {most} terms at most.", most=f"{MAX_TERMS:,}"))
    found = []
    for line, said in _by_heading(rows) or _as_list(rows):
        try:
            found.append(_decision(said))
        except BoleError as error:
            raise BoleError(_("line {line}: {cause}", line=line, cause=error)) from None
    if not found:
        raise BoleError(_("The file holds no terms."))
    return found


def store(
    database: Database,
    found: Sequence[Decision],
    author: str,
    advance: Callable[[int], None] = lambda _count: None,
) -> int:
    """Returns how many different terms there were."""
    for batch in batches(found):
        with database.write() as connection:
            decisions.decide(connection, batch, author)
        advance(len(batch))
        builds.let_others_write()
    count = len({keys.key_of(each.text) for each in found})
    with database.write() as connection:
        audit.log(connection, "terms", author, N_("Terms imported: {count}."), count=count)
    return count


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and "term" not in map(_column, cells[1:])


def _plain(cell: str) -> str:
    return fold(cell).strip(" \t*:.。")


def _column(heading: str) -> str | None:
    return _COLUMN_OF.get(_plain(heading[:40]))


def _known_headings(cells: Sequence[str]) -> int:
    return sum(_column(cell) is not None for cell in cells)


def _by_heading(rows: Rows) -> list[tuple[int, dict[str, str]]]:
    """Empty if the file has no header. In a single column, only the first line can be one."""
    widths = [sum(map(bool, cells)) for _line, cells in rows]
    is_table = max(widths, default=0) > 1
    for at, (_line, header) in enumerate(rows[: _ABOVE_HEADER if is_table else 1]):
        columns = [_column(cell) for cell in header]
        if "term" in columns and (widths[at] > 1 or not is_table):
            found = [(line, _named(columns, cells)) for line, cells in rows[at + 1 :] if cells != header]
            if not found:
                raise BoleError(_("The file holds no terms."))
            return found
    return []


def _named(columns: list[str | None], cells: list[str]) -> dict[str, str]:
    """Two columns of definitions or notes are joined. Of two others with one meaning, the first counts."""
    said: dict[str, str] = {}
    for name, cell in zip(columns, cells, strict=False):
        if name in ("definition", "note") and name in said and cell:
            said[name] += f"\n{cell}"
        elif name and cell:
            said.setdefault(name, cell)
    return said


def _as_list(rows: Rows) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in rows:
        texts = [cell for cell in cells if not _COUNT_OR_TAG.fullmatch(cell)] or cells[:1]
        if len(texts) > 1:
            raise BoleError(
                _(
                    "Line {line} has several columns. Put one term on each line, or name the columns "
                    "in a first line: term, status, definition, note.",
                    line=line,
                )
            )
        yield line, {"term": _without_frequency(texts[0])}


def _without_frequency(line: str) -> str:
    line = " ".join(line.split())
    match = _JIEBA_LINE.fullmatch(line[: 2 * keys.MAX_LENGTH])
    return match[1] or match[2] if match else line


def _decision(said: dict[str, str]) -> Decision:
    """An empty cell leaves a definition or a note as it is."""
    status = _STATUS_OF.get(_plain(said.get("status", "approved")))
    if status is None:
        raise BoleError(
            _("“{text}” is no decision. Write approved, rejected or undecided.", text=said["status"][:40])
        )
    decision = Decision(said.get("term", ""), status, said.get("definition"), said.get("note"))
    decision.check()
    return decision
