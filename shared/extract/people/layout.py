"""The labels of a page, and the values that follow them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from shared.extract.reading import BULLET, CELL
from shared.text.simplified import fold_words
from shared.text.word_lists import lists, pattern

ENTRY_KINDS = ("achievements", "conferences", "papers", "books")
FIELD_KINDS = {
    "name", "other_names", "title", "organization", "email", "phone", "homepage", "degree", "school", "major",
    "personal", "research",
}  # fmt: skip
LISTING_KINDS = {*ENTRY_KINDS, "research", "pastimes", "education", "career"}
ASIDE_KINDS = {"aside", "projects", "news"}  # whose posts and degrees are other people's, or not wanted
SECTION_KINDS = {*LISTING_KINDS, *ASIDE_KINDS, "overview", "service", "biography", "contact"}
LIST_MARK = re.compile(
    r"\s*(?:[•·●◆■▪◦*➢►\-–－★☆◇○□▶▸✓✅]\s*|[\[【(（][A-Z]?\d{1,3}[\]】)）][.、]?\s*"
    r"|\d{1,3}(?:[、)）．\t]|\.(?!\d))\s*|[①-⑳]\s*)+"
)
_LONGEST_LABEL = 48
_ORNAMENT = re.compile(
    r"^\W*(?:[一二三四五六七八九十]{1,2}|\d{1,2}|[IVX]{1,4})[、.．)）]|[(（][^()（）]+[)）]\W*$|[\W_]"
)
_QUALIFIER = re.compile(
    r"^(?:selected?|recent|representative|some|my|current|other|main|key|primary|featured|latest|主要"
    r"|目前|核心|个人|部分|代表性?|近[几三五]?年来?|近期|承担的?|主持的?|在研)+"
    r"|(?<=..)(?:情况|介绍|简介|列表|一览|选录)$"
)
_BILINGUAL = re.compile(r"([一-鿿]+)[a-z]{4,}|[a-z]{4,}([一-鿿]+)")
_LABEL_START = re.compile(r"(?:^|(?<=[\s，,；;。|]))\S")
_LEADING_LABEL = re.compile(r"(?:^|\t)([^\n\t:：]{2,30})(?=[:：\t]|$)", re.MULTILINE)
_SITE_ADDRESS = re.compile("(?:学院|学校)?(?:地址|校址)[:：]|联系我们|Contact [Uu]s")
_FOOTER = pattern(r"<contacts.footer>", re.IGNORECASE)
_FOOTER_LINES = 8
_LONGEST_FOOTER_LINE = 250
_COLON = re.compile(r"[:：](?!//)")


@dataclass(slots=True)
class Pair:
    kind: str
    value: str
    evidence: str
    line: int


@cache
def _kinds() -> dict[str, str]:
    return {re.sub(r"\W", "", term): kind for kind, terms in lists("labels").items() for term in terms}


def label_kind(label: str) -> str:
    """The list in labels.txt that holds this label, whatever its numbering, spacing and case."""
    return _short_label_kind(label) if len(label) <= _LONGEST_LABEL else ""


@lru_cache(maxsize=4096)  # a site's menus and labels come back on every page
def _short_label_kind(label: str) -> str:
    if _COLON.search(label.rstrip(":： ")):
        return ""
    kinds, key = _kinds(), _ORNAMENT.sub("", fold_words(label).replace("&", "and")).lower()
    if bilingual := _BILINGUAL.fullmatch(key):
        key = bilingual[1] or bilingual[2]
    return kinds.get(key) or kinds.get(_QUALIFIER.sub("", key), "")


def short_line_kinds(text: str) -> Counter[str]:
    """How often each kind of label fills a line, or opens one. Cheaper than reading the pairs."""
    return Counter(filter(None, map(label_kind, _LEADING_LABEL.findall(text))))


def read_pairs(lines: list[str]) -> list[Pair]:
    """Values that follow a known label: after a colon, in the next cell, or on the next line."""
    pairs = []
    for number, line in enumerate(lines):
        cells = line.split(CELL)
        for place, cell in enumerate(cells):
            for kind, label, value in _labelled(cell):
                if not value and cell.startswith(BULLET) and not _COLON.search(cell) and len(cells) == 1:
                    continue  # an item of a menu
                if not value:
                    following = cells[place + 1 : place + 2] or lines[number + 1 : number + 2] * (place == 0)
                    value = following[0].partition(CELL)[0].strip() if following else ""
                    if any(_labelled(value[:_LONGEST_LABEL])):
                        continue
                if value:
                    pairs.append(Pair(kind, value, f"{label} {value[:160]}", number))
    return pairs


def _labelled(cell: str) -> Iterator[tuple[str, str, str]]:
    if kind := label_kind(cell):
        yield kind, cell, ""
        return
    labels, floor = [], 0
    for colon in _COLON.finditer(cell):
        for start in _LABEL_START.finditer(cell, max(floor, colon.start() - 30), colon.start()):
            if kind := label_kind(cell[start.start() : colon.start()]):
                labels.append((kind, start.start(), colon.end()))
                break
        floor = colon.end()
    for place, (kind, begin, end) in enumerate(labels, 1):
        stop = labels[place][1] if place < len(labels) else len(cell)
        yield kind, cell[begin:end], cell[end:stop].strip(" \u3000，,；;|")


def footer_start(lines: list[str]) -> int:
    """The copyright line near the end, or the site's own address just above it."""
    for number in range(max(1, len(lines) - _FOOTER_LINES), len(lines)):
        if len(lines[number]) < _LONGEST_FOOTER_LINE and _FOOTER().search(lines[number]):
            above = range(max(1, number - 3), number)
            return next((line for line in above if _SITE_ADDRESS.match(lines[line])), number)
    return len(lines)


def unmarked(line: str) -> str:
    """A line without its bullet or number."""
    mark = LIST_MARK.match(line)
    return line[mark.end() if mark else 0 :].strip()
