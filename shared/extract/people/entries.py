"""Papers, books, talks and awards, one entry each. A model tells which items are papers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from shared.extract.people.citations import (
    find_authors,
    find_doi,
    leads_to_a_paper,
    names_a_venue,
    title_and_venue,
    year_of,
)
from shared.extract.people.items import Item, Line, facets_of, read_items
from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK, unmarked
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import YEAR
from shared.extract.people.sections import Section
from shared.extract.people.weights import Candidate, at_least, flags, score
from shared.extract.profile import Entry
from shared.extract.reading import Block
from shared.text.word_lists import pattern

__all__ = ["find_entries", "paper_candidates", "year_of"]

_INLINE_NUMBER = re.compile(
    r"(?<=[\s。；;.])(?=\[\d{1,3}\] ?[^\s.,])|(?<=[。；;])\s?(?=[(（]?\d{1,2}[、.)）]\D)"
)
_BUTTONS = pattern(r"(?:\W*<english.buttons>\b)+\W*", re.IGNORECASE)
_FILLER = re.compile(
    r"暂无.{0,4}|更多\W*|查看更多|more\W*|see .{0,60}|back to top|https?://\S+|@\w+\{.*|\w+ ?= ?[{\"].*", re.I
)
_CUES = {
    "book": r"\[M\]|出版社|ISBN|\bPress\b|[主参]编|编著|译著|专著|教材",
    "chapter": (
        r"\b[Ii]n:? .{0,80}\b[Ee]ds?\b|\([Ee]ds?\.?\)|[Cc]hapter|载于?《|^[^《]{9,}[，,]《.*》.*出版"
        r"|^[“\"].{8,}[”\"]"
    ),
    "award": r"[一二三特]等奖|[金银铜]奖|称号|荣获|奖学金|\b(?:Award|Prize|Fellowship|Scholarship|Medal)\b",
    "patent": r"专利|[Pp]atent|\b(?:ZL|CN) ?\d|著作权|\[P\]",
    "grant": r"基金|项目|课题|万元|主持|计划|\b(?:Grant|PI|NSF|NIH|Investigator|[Ff]unded)\b|\$\d",
    "course": (
        r"课程|学时|本科|\b(?:Spring|Fall|Autumn|[Ss]emester|[Cc]ourses?|Instructor|Teaching"
        r"|Lecturer?)\b|^[A-Z]{2,4} ?\d{3}\b"
    ),
    "service": (
        r"审稿|编委|委员|主席|\b(?:[Rr]eviewer|[Cc]hair|[Cc]ommittee|Editor|[Mm]ember|PC|TPC"
        r"|[Oo]rganizer)\b"
    ),
    "talk": r"报告|\b(?:[Tt]alks?|[Kk]eynote|Invited|[Ss]eminar|[Pp]oster|[Pp]resented|Colloquium)\b",
    "news": (
        r"接收|录用|祝贺|恭喜|\b(?:papers?|work) (?:\w+ ){0,4}(?:accepted|published)|\b(?:is|was|were|are"
        r"|been|got) accepted|Congrat|!"
    ),
    "speaker": r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b(?![.,*])|我|本人",
    "tally": (
        r"\d+ ?[余多]?[篇项部次]|[十百]余|\b(?:over|more than) \d+|^\d+\+|\b\d{1,3} (?:\w+ )?(?:papers"
        r"|books|articles|chapters)|full list|filtering|Google Scholar|完整|详见|参见"
    ),
    "person": r"教授|博士|硕士|导师|\b(?:Professor|Ph\.?D|[Ss]tudents?|[Aa]dvis[eo]|[Tt]hesis|Intern)",
    "pages": r"\d ?[(（]\d{1,3}[)）]|\d{1,5} ?[-–]+ ?\d{1,5}\.?$|\bpp?\. ?\d|\b[Vv]ol\b|第\d+期|\d+期",
    "coauthored": r"(?:[\n(]|[Jj]oint(?: work)? )[Ww]ith [A-Z]",
    "typed": r"\[[JC]\]",
    "quoted": r"[“\"‘《][^”\"’》]{8,}[”\"’》]",
    "dated first": r"^\W{0,2}(?:\d\d?[./] ?|[A-Z][a-z]{2,8}\.? )?(?:19|20)\d\d",
    "span": r"(?:19|20)\d\d(?:[./年]\d\d?月?)? ?[-–—~至] ?(?:(?:19|20)\d\d|今|present)",
    "note": r"^\W*[*†#‡]|[Ee]qual contribution|denotes|indicates",
}
_CUE_PATTERNS = {name: re.compile(expression) for name, expression in _CUES.items()}
_TITLE_WORDS = re.compile(r"(?:[^\W\d_][\w'’-]*[:,?]? ){3}[^\W\d_]|[一-鿿]{7}")
_VENUE_FIRST = re.compile(
    r"\W*(?:[Ii]n:? |[Aa]ccepted|[Tt]o appear|[Ff]orthcoming|[Pp]ublished|(?:19|20)\d\d|[A-Z][a-z]+ \d{4})"
)
_WON_IN_CHINESE = re.compile(
    r"(?:^|(?<=[，。；\n]))(?:\d{4}年[\d月]{0,3}，?)?[曾并先后]{0,3}(?:荣获|获得?(?!奖)|入选"
    r"|被评为)[^，。；\n]{3,80}"
)
_HONOUR = re.compile("奖|称号|计划|人才|杰出|优秀|模范")
_WON_IN_ENGLISH = re.compile(
    r"\b(?:received|won|recipient of|awarded) (?:the |an? )((?:\d{4} )?(?:[A-Z][\w'’-]* ){1,7}"
    r"(?:[Aa]ward|Prize|Medal|Fellowship)(?: in \d{4}| \(\d{4}\))?)"
)
_PUBLISHED = {"authors>=1", "venue", "doi", "pages", "coauthored", "cited", "leads_to_a_paper"}
_LIKELY_IF_LISTED, _LIKELY_ELSEWHERE = -0.7, 0.7  # log-odds; a false paper on a page with none costs most
_LONGEST = 1500  # characters of an entry; a consortium's paper has hundreds of authors
_LONGEST_PART = 350  # of a line beside a citation that is not its abstract


class Listed(NamedTuple):
    """One item of a section."""

    text: str  # with a line break between its parts
    section: str
    item: Item
    year: int | None  # of the heading above it


def find_entries(page: PersonPage) -> dict[str, list[Entry]]:
    found: dict[str, dict[str, Entry]] = {kind: {} for kind in ENTRY_KINDS}
    for listed, features in paper_candidates(page):
        text = " ".join(listed.text.split()).rstrip("；;")
        if not (kind := _kind(listed, features)):
            continue
        entry = Entry(text=text)
        if year := year_of(text) or listed.year:
            entry["year"] = year
        if kind == "papers":
            headings = (
                line.block.text for line in listed.item if line.block.heading and "title" in line.facets
            )
            entry |= title_and_venue(
                listed.text, page.name, next(headings, "") if len(listed.item) > 1 else ""
            )
            if doi := find_doi(text, (link for line in listed.item for link in line.block.links)):
                entry["doi"] = doi
        # A paper may be both featured and listed.
        title = entry.get("title", "")
        found[kind].setdefault(
            f"{title.lower()} {year}" if len(title) > 40 and len(listed.item) > 1 else text, entry
        )
    if not found["achievements"]:
        prose = "\n".join(
            line
            for each in page.sections
            if each.kind in ("", "biography", "overview")
            for line in each.lines
        )
        won = [*filter(_HONOUR.search, _WON_IN_CHINESE.findall(prose)), *_WON_IN_ENGLISH.findall(prose)]
        for text in won:
            found["achievements"][text] = (
                Entry(text=text, year=year) if (year := year_of(text)) else Entry(text=text)
            )
    return {kind: list(entries.values()) for kind, entries in found.items() if entries}


def _kind(listed: Listed, features: list[str]) -> str:
    """One section of 成果 or "Publications" may hold all sorts."""
    if listed.section not in ("papers", "books"):
        is_citation = ("cited" in features and "authors>=2" in features) or (
            "speaker" not in features and not _PUBLISHED.isdisjoint(features)
        )
        if not is_citation and listed.section not in ENTRY_KINDS:
            return ""
        if listed.section in ENTRY_KINDS and "authors>=2" not in features:
            return listed.section if listed.text[-1] not in ":：" else ""
        return (
            "papers"
            if score("paper", features) > _LIKELY_ELSEWHERE
            else listed.section * (listed.section in ENTRY_KINDS)
        )
    is_article = not {"typed", "chapter", "pages"}.isdisjoint(features) and "[M]" not in listed.text
    if not is_article and "tally" not in features:
        if "book" in features and ("venue" not in features or not listed.text.isascii()):
            return "books"
        if listed.section == "books" and "venue" not in features:
            return "books" if "title" in features else ""
    if (
        "note" in features or "announces" in features or "bytes>=25" not in features
    ) and "cited" not in features:
        return ""
    if score("paper", features) > _LIKELY_IF_LISTED and not (
        "tally" in features and "cited" not in features and "pages" not in features
    ):
        return "papers"
    return "achievements" if ("award" in features or "patent" in features) and "tally" not in features else ""


def paper_candidates(page: PersonPage) -> Iterator[Candidate[Listed]]:
    surname = page.name.split()[-1] if page.name.isascii() and page.name.strip() else page.name
    for section in page.sections:
        listed = list(_listed(section, page))
        described = [_features(each, page.name, surname) for each in listed]
        cited = [_is_cited(features) for features in described]
        for place, (each, features) in enumerate(zip(listed, described, strict=True)):
            near = sum(cited[max(0, place - 2) : place]) + sum(cited[place + 1 : place + 3])
            where = "listed" if section.kind in ("papers", "books") else "elsewhere"
            features += [
                f"in {section.kind}",
                *at_least("cited neighbours", near, 1, 2),
                *flags(cited=cited[place]),
            ]
            yield Candidate(each, features + [f"{where} {feature}" for feature in features])


def _is_cited(features: list[str]) -> bool:
    """It has the parts of a citation, in one of the usual styles."""
    has = set(features)
    if "authors>=1" in has and ("doi" in has or ("title" in has and not has.isdisjoint({"year", "venue"}))):
        return True
    is_placed = {"quoted", "year"} <= has or {"venue", "year", "pages"} <= has or "leads_to_a_paper" in has
    return (
        "title" in has
        and is_placed
        and has.isdisjoint({"speaker", "news", "grant", "award", "course", "talk", "service"})
    )


def _features(listed: Listed, name: str, surname: str) -> list[str]:
    text = listed.text
    facets = facets_of(listed.item)
    authors = max(find_authors(line, name).number for line in text.split("\n")) if facets["authors"] else 0
    return [
        "bias",
        *(cue for cue, expression in _CUE_PATTERNS.items() if expression.search(text)),
        *at_least("authors", authors, 1, 2, 3),
        *at_least("bytes", len(text.encode()), 25, 50, 80, 500, 900),
        *at_least("clauses", text.count("，") + text.count("。"), 8),
        *flags(
            title=facets["title"],
            year=YEAR.search(text),
            venue=names_a_venue(text),
            doi=find_doi(text, (link for line in listed.item for link in line.block.links)),
            leads_to_a_paper=leads_to_a_paper(link for line in listed.item for link in line.block.links),
            named=surname and surname in text,
            marked=listed.item[0].is_marked,
            linked=any(line.block.linked > 0.4 for line in listed.item),
            lines=len(listed.item) > 1,
            announces=text.endswith((":", "：")),
            heading=len(listed.item) == 1 and listed.item[0].block.heading,
        ),
    ]


def _listed(section: Section, page: PersonPage) -> Iterator[Listed]:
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


def _parted(blocks: list[Block], is_listing: bool) -> Iterator[Block]:
    """Without rows of buttons, and with entries that share a paragraph each on a line."""
    links: tuple[str, ...] = ()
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
    return iter(kept)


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
        has_title |= bool(_CUE_PATTERNS["quoted"].search(rest))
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
