"""Parts a section into works: an entry may be a line, a numbered paragraph, a card or a table's row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from shared.extract.people.citations import find_authors, names_a_venue, year_of
from shared.extract.people.items import Item, Line, facets_of, read_items
from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK, unmarked
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import YEAR
from shared.extract.people.sections import Section
from shared.extract.people.weights import flags
from shared.extract.reading import Block
from shared.text.word_lists import pattern

QUOTED = re.compile(r"[“\"‘《][^”\"’》]{8,300}[”\"’》]")
_INLINE_NUMBER = re.compile(
    r"(?<=[\s。；;.])(?=\[\d{1,3}\] ?[^\s.,])|(?<=[。；;])\s?(?=[(（]?\d{1,2}[、.)）]\D)"
)
_BUTTONS = pattern(r"(?:\W*<english.buttons>\b)+\W*", re.IGNORECASE)
_FILLER = re.compile(
    r"暂无.{0,4}|更多\W*|查看更多|more\W*|see .{0,60}|back to top|https?://\S+|@\w+\{.*|\w+ ?= ?[{\"].*", re.I
)
_TITLE_WORDS = re.compile(r"(?:[^\W\d_][\w'’-]*[:,?]? ){3}[^\W\d_]|[一-鿿]{7}")
_VENUE_FIRST = re.compile(
    r"\W*(?:[Ii]n:? |[Aa]ccepted|[Tt]o appear|[Ff]orthcoming|[Pp]ublished|(?:19|20)\d\d|[A-Z][a-z]+ \d{4})"
)
_LONGEST = 1500  # characters of an entry; a consortium's paper has hundreds of authors
_LONGEST_PART = 350  # of a line beside a citation that is not its abstract


class Listed(NamedTuple):
    """One item of a section."""

    text: str  # with a line break between its parts
    section: str
    item: Item
    year: int | None  # of the heading above it

    @property
    def links(self) -> list[str]:
        return [link for line in self.item for link in line.block.links]


def read_listed(section: Section, page: PersonPage) -> Iterator[Listed]:
    is_plain = section.kind in ("achievements", "conferences")
    lines = [
        Line(block, _facets(unmarked(block.text), page.name))
        for block in _parted(section.blocks, section.kind in ENTRY_KINDS)
        if len(block.text) > 1
    ]
    wraps = page.content.file_type != "html"
    year = None
    for item in read_items(lines, _is_one, _plain_goes_on if is_plain else _goes_on):
        first = item[0].block
        if len(item) == 1 and len(first.text) < 12 and YEAR.search(first.text):
            year = year_of(first.text)
            continue
        if section.kind == "papers" and facets_of(item).keys() == {"authors"}:
            continue
        has_title = bool(facets_of(item)["title"])
        is_entry = section.kind in ENTRY_KINDS and (len(item) > 1 or not first.heading)
        if (has_title or is_entry) and 5 <= len(text := _joined(item, wraps)) <= _LONGEST:
            yield Listed(text, section.kind, item, year)


def _parted(blocks: list[Block], is_listing: bool) -> list[Block]:
    """Without rows of buttons, and with entries that share a paragraph each on a line."""
    kept: list[Block] = []
    for block in blocks:
        if len(block.text) < 120 and (_BUTTONS().fullmatch(block.text) or _FILLER.fullmatch(block.text)):
            links = block.links or (block.text,)
            if kept:
                kept[-1] = replace(kept[-1], links=kept[-1].links + links)
        elif is_listing and len(parts := _INLINE_NUMBER.split(block.text)) > 1:
            kept += (replace(block, text=part.strip(), links=()) for part in parts)
        else:
            kept.append(block)
    return kept


def _facets(text: str, name: str) -> frozenset[str]:
    authors = find_authors(text, name)
    if not authors.number and len(text) > 100 and text.endswith(("…", "...")):
        return frozenset()  # the opening of an abstract
    rest = f"{text[: authors.start]} {text[authors.end :]}".strip()
    is_placed = bool(YEAR.search(rest)) or names_a_venue(rest)
    has_title = bool(_TITLE_WORDS.search(rest))
    has_title |= bool(authors.number and is_placed and len(rest) > 25 and re.search(r"\w \w+\. \w", rest))
    if has_title and is_placed and not authors.number and len(rest) < 200:  # a venue's name may be as long
        opens = re.split(r"[,.，。“\"(]", rest.lstrip("[("), maxsplit=1)[0]
        has_title = not (_VENUE_FIRST.match(rest) and names_a_venue(rest)) and not names_a_venue(
            re.sub(r".*\]", "", opens)
        )
        has_title |= bool(QUOTED.search(rest)) or rest.count("\t") > 1
    return frozenset(flags(authors=authors.number, title=has_title, place=is_placed))


def _is_one(lines: Item, tag: str) -> bool:
    facets = facets_of(lines)
    whole = sum({"title", "place"} <= line.facets for line in lines)
    marked = sum(line.is_marked for line in lines[1:])
    if tag in ("li", "tr", "article") and not marked:
        return facets["authors"] <= 2 and whole <= 2
    if (
        facets["authors"] > 1
        or (marked and tag != "li")
        or (lines[0].block.heading and not lines[0].facets & {"title"})
    ):
        return False
    return whole <= 1 and facets["title"] <= 1 + 2 * facets["authors"]


def _goes_on(item: Item, unit: Item) -> bool:
    had, new = facets_of(item), facets_of(unit)
    last, first = item[-1].block, unit[0].block
    if unit[0].is_marked or not had or (len(item) == 1 and last.text.endswith((":", "："))):
        return False
    if len(item) == 1 and len(last.text) < 12 and had.keys() == {"place"}:  # a year heads the list
        return False
    if had["authors"] and new["authors"] and had["place"]:
        return False
    if not new:
        return (not first.heading and not had["place"]) or (
            len(unit) == 1 and _is_wrapped(last.text, first.text)
        )
    if first.heading and new.keys() == {"place"} and len(first.text) < 12:
        return False
    if item[0].block.bullet:
        return False if last.boxes != first.boxes or last.boxes else not had["place"]
    if LIST_MARK.match(item[0].block.text):
        return not (had["authors"] and new["authors"] and new["title"] and had["place"]) and not first.heading
    if had["authors"] and new["authors"]:
        return not had["title"] and _is_wrapped(last.text, first.text)
    if had["title"] and new["title"]:
        return not had["place"] and _is_wrapped(last.text, first.text)
    if had["title"] and had["place"] and new["authors"] and not new["title"]:
        return len(item) == 1
    return not (had["place"] and new["place"] and len(item) > 2)


def _plain_goes_on(item: Item, unit: Item) -> bool:
    """An award or a talk is a line, unless its date has another."""
    last, text = item[-1].block.text, unit[0].block.text
    if unit[0].is_marked or item[0].block.bullet:
        return False
    is_dated = [bool(YEAR.search(each)) for each in (" ".join(line.block.text for line in item), text)]
    if is_dated[0] != is_dated[1] and len(last if is_dated[0] else text) < 18 and len(item) == 1:
        return True
    return _is_wrapped(last, text) or (
        item[0].is_marked and not last.endswith(("。", "；", ".")) and not unit[0].block.heading
    )


def _is_wrapped(last: str, text: str) -> bool:
    return last.endswith((",", "，", "、", " and", "-")) or (
        text[0].islower() and not text.startswith(("in ", "with ", "arXiv"))
    )


def _joined(item: Item, wraps: bool) -> str:
    parts = [unmarked(item[0].block.text)]
    for line in item[1:]:
        text = line.block.text
        if (len(text) > _LONGEST_PART and "authors" not in line.facets) or (
            len(text) > 100 and not line.facets
        ):
            continue
        if wraps or _is_wrapped(parts[-1] or " ", text):
            parts[-1] += text if text[0] > "\u2e80" and parts[-1][-1:] > "\u2e80" else f" {text}"
        else:
            parts.append(text)
    return "\n".join(parts)
