"""Papers, books, talks and awards, one entry each. A model tells which items are papers."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from shared.extract.people.citations import (
    find_authors,
    find_doi,
    leads_to_a_paper,
    names_a_venue,
    title_and_venue,
    year_of,
)
from shared.extract.people.items import facets_of
from shared.extract.people.layout import ENTRY_KINDS
from shared.extract.people.listing import QUOTED, Listed, read_listed
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import YEAR
from shared.extract.people.weights import Candidate, at_least, flags, score
from shared.extract.profile import Entry

__all__ = ["find_entries", "paper_candidates", "year_of"]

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
    "blurb": (
        r"^[^\s,]{2,40}(?:/\S+| \S+)?: (?:[a-z]|[A-Z][a-z]* [a-z-]+ [a-z])(?!.*\d{4})"
    ),  # a tool, and what it does
    "address": r"\w@\w|\b(?:[Oo]ffice|[Ee]-?mail)\b:?",
    "typed": r"\[[JC]\]",
    "quoted": QUOTED.pattern,
    "dated first": r"^\W{0,2}(?:\d\d?[./] ?|[A-Z][a-z]{2,8}\.? )?(?:19|20)\d\d",
    "span": r"(?:19|20)\d\d(?:[./年]\d\d?月?)? ?[-–—~至] ?(?:(?:19|20)\d\d|今|present)",
    "note": r"^\W*[*†#‡]|[Ee]qual contribution|denotes|indicates",
}
_CUE_PATTERNS = {name: re.compile(expression) for name, expression in _CUES.items()}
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
_CITING = {*_PUBLISHED, "year", "quoted", "named", "linked", "book", "award", "patent"}
_MOST_SUPPORT = 1.5  # log-odds
_LIKELY_IF_LISTED, _LIKELY_ELSEWHERE = -0.7, 0.7  # log-odds; a false paper on a page with none costs most


def find_entries(page: PersonPage) -> dict[str, list[Entry]]:
    found: dict[str, dict[str, Entry]] = {kind: {} for kind in ENTRY_KINDS}
    for _, alike in groupby(paper_candidates(page), lambda each: _list_of(each.value)):
        items = list(alike)
        logits = [score("paper", features) for _, features in items]
        # The items of one list vouch for each other.
        support = min(fmean(logits), _MOST_SUPPORT) if len(items) > 2 else 0.0
        for (listed, features), logit in zip(items, logits, strict=True):
            if kind := _kind(listed, set(features), logit + max(support, 0.0)):
                entry = _entry(listed, kind, page.name)
                is_titled = len(entry.get("title", "")) > 40 and len(listed.item) > 1
                # A paper may be both featured and listed.
                key = f"{entry['title'].lower()} {entry.get('year')}" if is_titled else entry["text"]
                found[kind].setdefault(key, entry)
    found["achievements"] = found["achievements"] or {text: _dated(text) for text in _won_in_prose(page)}
    return {kind: list(entries.values()) for kind, entries in found.items() if entries}


def _list_of(listed: Listed) -> object:
    first = listed.item[0].block
    return listed.section, first.style, first.bullet


def _dated(text: str, year: int | None = None) -> Entry:
    year = year_of(text) or year
    return Entry(text=text, year=year) if year else Entry(text=text)


def _entry(listed: Listed, kind: str, name: str) -> Entry:
    entry = _dated(" ".join(listed.text.split()).rstrip("；;"), listed.year)
    if kind == "papers":
        titles = (line.block.text for line in listed.item if line.block.heading and "title" in line.facets)
        entry |= title_and_venue(listed.text, name, next(titles, "") if len(listed.item) > 1 else "")
        if doi := find_doi(listed.text, listed.links):
            entry["doi"] = doi
    return entry


def _won_in_prose(page: PersonPage) -> list[str]:
    told = (section for section in page.sections if section.kind in ("", "biography", "overview"))
    prose = "\n".join(line for section in told for line in section.lines)
    return [*filter(_HONOUR.search, _WON_IN_CHINESE.findall(prose)), *_WON_IN_ENGLISH.findall(prose)]


def _kind(listed: Listed, has: set[str], logit: float) -> str:
    """One section of 成果 or "Publications" may hold all sorts."""
    section = listed.section
    if "cited" not in has and ("note" in has or "announces" in has):
        return ""
    if section not in ("papers", "books"):
        is_paper = logit > _LIKELY_ELSEWHERE and _is_published(has)
        if section in ENTRY_KINDS:
            return "papers" if is_paper and has & {"authors>=2", "pages"} else section
        return "papers" if is_paper else ""
    is_prose = "tally" in has or ("speaker" in has and not has & {"year", "quoted", "authors>=3"})
    is_prose |= "speaker" in has and len(listed.text) > 250 and not has & {"authors>=1", "quoted", "linked"}
    if is_prose and "pages" not in has and not {"cited", "year"} <= has:
        return ""
    if not has & {"typed", "chapter", "pages"} or "[M]" in listed.text:
        if "book" in has and ("venue" not in has or not listed.text.isascii()):
            return "books"
        if section == "books" and "venue" not in has:
            return "books" if "title" in has or "quoted" in has else ""
    is_other_work = "patent" in has or (
        "award" in has and not has & {"venue", "pages", "typed", "doi"} and "奖" in listed.text
    )
    if logit > _LIKELY_IF_LISTED and has & {"bytes>=25", "cited"} and not is_other_work:
        return "papers"
    return "achievements" if has & {"award", "patent"} else ""


def _is_published(has: set[str]) -> bool:
    """Outside a list of papers, a title is not enough."""
    is_whole = {"cited", "named", "year"} <= has or {"cited", "quoted", "coauthored"} <= has
    if "cited neighbours>=1" not in has and not is_whole:
        return False
    if has & {"blurb", "address", "patent"} or not has & {"year", "named", "coauthored", "leads_to_a_paper"}:
        return False
    return {"cited", "authors>=2", "year", "named"} <= has or (
        "speaker" not in has and bool(has & _PUBLISHED)
    )


def paper_candidates(page: PersonPage) -> Iterator[Candidate[Listed]]:
    surname = page.name.split()[-1] if page.name.isascii() and page.name.strip() else page.name
    for section in page.sections:
        listed = list(read_listed(section, page))
        described = [_features(each, page.name, surname) for each in listed]
        cited = [_is_cited(features) for features in described]
        is_after_authors = False
        for place, (each, features) in enumerate(zip(listed, described, strict=True)):
            if each.text.endswith(".") and _CITING.isdisjoint(features):
                if is_after_authors and section.kind == "papers":
                    continue  # a sentence about the paper above
            else:
                is_after_authors = "authors>=2" in features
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
            doi=find_doi(text, listed.links),
            leads_to_a_paper=leads_to_a_paper(listed.links),
            named=surname and surname in text,
            marked=listed.item[0].is_marked,
            linked=any(line.block.linked > 0.4 for line in listed.item),
            lines=len(listed.item) > 1,
            announces=text.endswith((":", "：")),
            heading=len(listed.item) == 1 and listed.item[0].block.heading,
        ),
    ]
