"""Research areas, from a label, a section, or a sentence that names them."""

import re

from shared.extract.people.facts import Found
from shared.extract.people.layout import ENTRY_KINDS, label_kind, unmarked
from shared.extract.people.page import PersonPage
from shared.text.word_lists import pattern

_SENTENCE = pattern(
    r"(?:<chinese.interest_cues>(?!方向|领域|兴趣|成果|内容|项目)|研究(?:方向|领域|兴趣)[:：])"
    r"[:：]?(?P<chinese>[^。\n]{2,200})"
    r"|(?:主要|长期|目前|一直)(?:从事|致力于)(?P<work>[^。；\n]{2,120}?)"
    r"(?:等?(?:方面|领域|方向))?的?(?:教学[与和及、])?(?:研究|科研)"
    r"|(?:[Rr]esearch (?:interests?|areas?)|[Mm]y interests|(?:[Mm]y|[Hh]is|[Hh]er) (?:current )?research)"
    r" (?:\w+ly )?(?:includes?|(?:are|is|lies?)(?: \w+ly)?(?: in)?|focus(?:es)? on|spans?|cent(?:er|re)s? on)"
    r":? (?:the (?:general |broad )?(?:areas?|fields?) of )?(?P<english>[^.\n]{3,300})"
)
_SEPARATOR = re.compile(
    r"(?:[、，,；;\t•|]|\s[*/]\s|(?<=[一-鿿])[ /]+(?=[一-鿿])|(?<!\w)[(（]?\d[.)）、])"
    r"(?![^()（）]{0,60}[)）])"  # not inside brackets
)
_EDGES = re.compile(
    r"^(?:and |about |as well as |at the intersection of |以及|及|和|与|主要|包括|了)+"
    r"|(?:等(?:方面|领域|方向)?(?:的?研究)?(?:工作)?|[。.：:]| etc)+$"
)
_CLAUSE = re.compile(
    r"\b(?:I|we|my|our|is|are|which|that|including|particular|particularly|especially|with|such|how|focused)\b"
    r"|经验|发表|主持|承担|欢迎|招收|曾|现任|获|本人|\d{4}|[:：@]"
)
_MOST = 20


def find_research_areas(page: PersonPage) -> list[Found]:
    areas: list[Found] = []
    for section in page.sections:
        if section.kind == "research":
            for line in section.lines[:_MOST]:
                areas += _from_sentences(line) or _split(unmarked(line), line)
    for pair in [] if areas else page.labelled("research")[:1]:
        areas = _split(re.split(r"。|\. ", pair.value[:300])[0], pair.evidence)
    areas = areas or _from_sentences("\n".join(page.lines))
    return list({area.value.lower(): area for area in reversed(areas)}.values())[::-1][:_MOST]


def _from_sentences(text: str) -> list[Found]:
    for match in _SENTENCE().finditer(text):
        if areas := _split(match[match.lastgroup or 0], match[0]):
            return areas
    return []


def _split(listing: str, evidence: str) -> list[Found]:
    """The items of a list, up to where it turns into prose."""
    areas = []
    for item in _SEPARATOR.split(listing[:600].partition("。")[0]):
        area = _EDGES.sub("", item.strip()).strip()
        if (
            _CLAUSE.search(area)
            or label_kind(area) in ENTRY_KINDS
            or len(area) > (70 if area.isascii() else 30)
        ):
            break
        if len(area) > 1:
            areas.append(Found(area, evidence[:300]))
    return areas
