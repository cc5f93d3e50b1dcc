"""The page's own title, without the name of its site."""

import re

from shared.extract.html import hints
from shared.extract.html.page import FlatPage, Line

# A bare hyphen or underscore parts a title only beside Chinese: "Jean-Luc" and "os_path" are whole.
_SEPARATOR = re.compile(
    r"\s+(?:[-–—·•»«>/~_]+|::)\s+|\s*[|｜]+\s*|(?<=[\u3400-\u9fff）》”？！】])\s?(?:[-_－]+|—(?!—)(?<!——))\s?"
    r"|(?<![\d_-])[-_－]+(?=[\u3400-\u9fff])|(?<=\d)_(?=[\u3400-\u9fff])"
)
_SITE_WORDS = re.compile(
    r"(?:大学|学院|研究院|研究所|学校|中心|政府|[网系报站])$|主页|首页|官网|^home(?: ?page)?$|^welcome$"
    r"|\b(?:university|college|institute|department|school|documentation|docs)\b",
    re.IGNORECASE,
)
_SITE_NAME = re.compile(r"(?:大学|学院|研究院|研究所|人民政府|官网|新闻网|教师主页)$")
_NOT_TITLES = frozenset(["", "untitled", "untitled document", "无标题文档", "无标题", "document"])
_LONGEST = 300


def read_window_title(page: FlatPage) -> str:
    return " ".join(page.notes["title"][0].text().split())[: 2 * _LONGEST] if page.notes["title"] else ""


def read_title(page: FlatPage, window_title: str, meta: dict[str, str]) -> str:
    site = (meta.get("og:site_name") or meta.get("sitename") or "").casefold()
    declared = " ".join((meta.get("articletitle") or meta.get("og:title") or "").split())[:_LONGEST]
    whole = declared if window_title.casefold() in _NOT_TITLES else window_title
    parts = [part for part in _SEPARATOR.split(whole) if part.strip()]
    own = [part for part in parts if part.casefold() != site and not _SITE_WORDS.search(part)]
    headings = [line for line in page.lines if _is_heading(line) and line.text.casefold() != site]
    first = (own or parts or [""])[0]

    # The surest title is one that the page both shows and declares.
    folded = f"{whole}\n{declared}".casefold()
    site_names = {part.casefold() for part in parts if own and part not in own}
    shown = [
        line
        for line in headings
        if len(line.text) > 1 and line.text.casefold() in folded and line.text.casefold() not in site_names
    ]
    for line in sorted(shown, key=lambda line: -len(line.text)):
        if (line.text != whole or len(own) == len(parts)) and first.casefold() in line.text.casefold():
            return line.text
    for line in sorted(shown, key=lambda line: line.heading or 7):
        if line.text == whole or (line.linked > 0.5 and line.heading != 1):
            continue
        if 2 * len(line.text) < len(first):
            continue
        if line.text in first or (
            (line.heading == 1 or line.text in own) and not _is_in_masthead(page, line)
        ):
            return line.text
    if not own:  # the window names the site alone, or nothing
        if declared and declared != whole and declared.casefold() != site:
            return declared
        for line in sorted(headings, key=lambda line: line.heading or 7):
            is_top = line.heading == 1 or (line.heading and not whole)
            if is_top and line.text not in parts and not _is_in_masthead(page, line):
                return line.text
        return first[:_LONGEST]
    if len(own) > 1 and declared and declared != whole and declared in whole and declared not in parts[-1:]:
        return declared
    if len(own) > 1 and len(own[-1]) > 2.5 * len(first) and len(own[-1].encode()) > 40:
        return own[-1][:_LONGEST]  # "Site: a long headline"
    return first[:_LONGEST]


def title_from_body(page: FlatPage, body: list[bool], title: str) -> str:
    """The heading that opens the body, where the best title so far is only the site's name."""
    if title and not _SITE_NAME.search(title):
        return title
    lines = [line for line, kept in zip(page.lines, body, strict=True) if kept]
    if not lines or any(line.text == title for line in lines):
        return title
    return lines[0].text if _is_heading(lines[0]) and "\n" not in lines[0].text else title


def _is_heading(line: Line) -> bool:
    return bool(line.heading or line.hints & hints.TITLE) and len(line.text) <= _LONGEST


def _is_in_masthead(page: FlatPage, line: Line) -> bool:
    found = line.hints | page.boxes[line.box].hints
    return bool(found & hints.FURNITURE) or (line.linked > 0.5 and line.heading == 1) or (
        bool(found & hints.HEADER) and not found & (hints.ARTICLE | hints.CONTENT | hints.CARD | hints.TITLE)
    )  # fmt: skip
