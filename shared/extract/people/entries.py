"""Papers, books, conferences and awards, one entry each."""

import re

from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK, unmarked
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import YEAR

_INLINE_NUMBER = re.compile(
    r"(?<=[\s。；;.])(?=\[\d{1,3}\] ?[^\s.,])|(?<=[。；;])\s?(?=[(（]?\d{1,2}[、.)）]\D)"
)
_NOT_A_YEAR = re.compile(
    r"(?:pp?\.|pages|:|：) ?\d{1,5} ?[-–]+ ?\d{1,5}|arXiv:? ?[\d.]+|10\.\d{4,}/\S+|https?://\S+"
)
_BOOK = re.compile(r"\[M\]|出版社|ISBN")
_PAPER = re.compile(r"\[[JC]\]|学报|Proceedings|Journal")
_AWARD = re.compile(r"(?:[一二三特]等奖|[金银铜]奖|称号)")
_FILLER = re.compile(
    r"(?:暂无.{0,4}|更多\W*|查看更多|more\W*|see .{0,60}|back to top|\W*(?:(?:pdf|bibtex|code|slides)\W*)+)",
    re.I,
)
_WON_IN_CHINESE = re.compile(
    r"(?:^|(?<=[，。；\n]))(?:\d{4}年[\d月]{0,3}，?)?[曾并先后]{0,3}(?:荣获|获得?(?!奖)|入选|被评为)[^，。；\n]{3,80}"
)
_HONOUR = re.compile("奖|称号|计划|人才|杰出|优秀|模范")
_WON_IN_ENGLISH = re.compile(
    r"\b(?:received|won|recipient of|awarded) (?:the |an? )((?:\d{4} )?(?:[A-Z][\w'’-]* ){1,7}"
    r"(?:[Aa]ward|Prize|Medal|Fellowship)(?: in \d{4}| \(\d{4}\))?)"
)
_MOST = 1000
_LONGEST = 600


def find_entries(page: PersonPage) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {kind: [] for kind in ENTRY_KINDS}
    for section in page.sections:
        if section.kind in found:
            for entry in _split(section.lines, section.kind):
                found[_kind(entry, section.kind)].append(entry)
    if not found["achievements"]:
        prose = "\n".join(
            line for section in page.sections if section.kind != "aside" for line in section.lines
        )
        found["achievements"] = [won for won in _WON_IN_CHINESE.findall(prose) if _HONOUR.search(won)]
        found["achievements"] += _WON_IN_ENGLISH.findall(prose)
    return {kind: list(dict.fromkeys(entries))[:_MOST] for kind, entries in found.items() if entries}


def year_of(entry: str) -> int | None:
    years = YEAR.findall(_NOT_A_YEAR.sub("", entry))
    if not years:
        return None
    return int(years[0] if entry.startswith(years[0]) else years[-1])


def _split(lines: list[str], kind: str) -> list[str]:
    entries: list[str] = []
    is_marked = False
    for line in (part for whole in lines for part in _INLINE_NUMBER.split(whole)):
        text = " ".join(unmarked(line).split())
        if len(text) < 5 or _FILLER.fullmatch(text):
            continue
        has_mark = bool(LIST_MARK.match(line))
        if entries and not has_mark and len(entries[-1]) < _LONGEST and _wraps(entries[-1], is_marked, kind):
            entries[-1] += text if text[0] > "\u2e80" and entries[-1][-1] > "\u2e80" else f" {text}"
        else:
            entries.append(text)
            is_marked = has_mark
    shortest = 12 if kind == "papers" else 5
    return [
        entry.rstrip("；;")
        for entry in entries
        if shortest <= len(entry) <= _LONGEST and entry[-1] not in ":："
    ]


def _wraps(entry: str, is_marked: bool, kind: str) -> bool:
    """Does the entry go on in the next line, as in a PDF, or a citation set as title, authors and venue?"""
    if entry.endswith((",", "，", "、", " and")):
        return True
    is_closed = entry.endswith(("。", "；", "：", ":")) or (
        year_of(entry) and (not is_marked or entry[-1] in ".)")
    )
    return not is_closed and (is_marked or (kind == "papers" and entry.isascii()))


def _kind(entry: str, section: str) -> str:
    """One section of 成果 or "Publications" may hold all sorts."""
    if section in ("papers", "books"):
        if _PAPER.search(entry):
            return "papers"
        if _BOOK.search(entry):
            return "books"
        if _AWARD.search(entry):
            return "achievements"
    return section
