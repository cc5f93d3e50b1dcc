"""A page's label-and-value pairs and its sections."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from shared.extract.people.periods import YEAR
from shared.extract.reading import BULLET, CELL
from shared.text.word_lists import lists

ENTRY_KINDS = ("achievements", "conferences", "papers", "books")
SECTION_KINDS = {*ENTRY_KINDS, "research", "education", "career", "service", "biography", "contact", "aside"}
LIST_MARK = re.compile(
    r"\s*(?:[•·●◆■▪◦*➢►\-–]\s*|[\[【(（][A-Z]?\d{1,3}[\]】)）][.、]?\s*|\d{1,3}(?:[、)）．\t]|\.(?!\d))\s*|[①-⑳]\s*)+"
)
_LONGEST_LABEL = 48
_ORNAMENT = re.compile(
    r"^\W*(?:[一二三四五六七八九十]{1,2}|\d{1,2}|[IVX]{1,4})[、.．)）]|[(（][^()（）]+[)）]\W*$|[\W_]"
)
_QUALIFIER = re.compile(
    r"^(?:selected|recent|representative|some|my|current|other|主要|部分|代表性?|近[几三五]?年来?|近期|承担的?|主持的?|在研)+"
    r"|(?<=..)(?:情况|介绍|简介|列表|一览|选录)$"
)
_BILINGUAL = re.compile(r"([一-鿿]+)[a-z]+")
_LABEL_START = re.compile(r"(?:^|(?<=[\s，,；;。|]))\S")
_LEADING_LABEL = re.compile(r"(?:^|\t)([^\n\t:：]{2,30})(?=[:：\t]|$)", re.MULTILINE)
_CV_DATE = re.compile(rf"{YEAR.pattern}|\b\d\d\.[01]\d(?= ?[-–~])")  # 17.01-17.12
_COLON = re.compile(r"[:：](?!//)")


@dataclass(slots=True)
class Pair:
    kind: str
    value: str
    evidence: str
    line: int


@dataclass(slots=True)
class Section:
    kind: str  # empty outside any known section
    lines: list[str] = field(default_factory=list)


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
    kinds, key = _kinds(), _ORNAMENT.sub("", label).lower()
    if bilingual := _BILINGUAL.fullmatch(key):
        key = bilingual[1]
    return kinds.get(key) or kinds.get(_QUALIFIER.sub("", key), "")


def short_line_kinds(text: str) -> Counter[str]:
    """How often each kind of label fills a line, or opens one. Cheaper than reading the pairs."""
    return Counter(filter(None, map(label_kind, _LEADING_LABEL.findall(text))))


def is_laid_out_as_cv(kinds: Counter[str], text: str) -> bool:
    """One section of schooling and one career, with dates. A roster repeats them, and a form has no dates."""
    return kinds["education"] == 1 and 1 <= kinds["career"] <= 3 and len(_CV_DATE.findall(text)) >= 3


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


def read_sections(lines: list[str], headings: Collection[str]) -> list[Section]:
    sections = [Section("")]
    opened_inline = False
    bare_labels = 0
    for line in lines:
        kind = label_kind(line)
        if kind in SECTION_KINDS:
            bare_labels += 1
            # Labels in a row are a bar of tabs, and the last doesn't head what follows.
            is_tab = bare_labels >= 3 and line not in headings
            sections.append(Section("" if is_tab or line.startswith(BULLET) else kind))
            opened_inline = False
            continue
        bare_labels = 0
        is_label = kind or (len(line) <= 12 and line.endswith(("：", ":")) and not LIST_MARK.match(line))
        is_next_field = is_label and sections[-1].kind == "research" and sections[-1].lines
        label, *value = re.split(r"[:：\t】]", line, maxsplit=1)
        kind = label_kind(label) if value else ""
        if kind in SECTION_KINDS and (kind != "aside" or len(line) < 300):
            sections.append(Section(kind, [value[0].strip()]))
            opened_inline = True
            continue
        ends_list = kind and sections[-1].kind in (*ENTRY_KINDS, "research", "aside")
        is_heading = line in headings and not line[:4].isdigit() and not _is_subheading(sections[-1])
        if ends_list or is_next_field or is_heading or (opened_inline and not _continues(line, sections[-1])):
            sections.append(Section(""))
            opened_inline = False
        sections[-1].lines.append(line)
    return sections


def _is_subheading(section: Section) -> bool:
    """A CV heads each job and each school."""
    return section.kind in ("career", "education")


def _continues(line: str, section: Section) -> bool:
    return bool(LIST_MARK.match(line)) or (section.kind != "research" and line[:4].isdigit())


def unmarked(line: str) -> str:
    """A line without its bullet or number."""
    mark = LIST_MARK.match(line)
    return line[mark.end() if mark else 0 :].strip()
