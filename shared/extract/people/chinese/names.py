"""Whose page a Chinese page is."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from shared.extract.people.facts import Found, around
from shared.extract.people.page import PersonPage
from shared.text.word_lists import pattern

_NAME = r"<chinese.surnames>[ \u3000]{0,2}[一-鿿]{1,2}?"
_TRANSLITERATED = r"[一-鿿]{1,8}(?:[·•・][一-鿿]{1,8}?){1,3}"
_POST = r"<chinese.post_modifiers>{0,3}(?:<chinese.ranks>|<chinese.posts>)"
_ASIDE = r"(?: ?[（(][^（()）\n]{1,30}[)）])?"
_SEX = r"[男女](?:[，,。；、\s\d]|$)"

_NOT_NAME = pattern("<chinese.not_names>")
_NAME_LABEL = re.compile(r"名[ \u3000]?[:：\t\n]")  # far quicker to rule out than the whole
_LABELLED = pattern(
    r"(?:^|[\s，；]|教师|导师)(?:姓[ \u3000\xa0]{0,8}名|中文名)[ \u3000]?[:：\t\n]\s{0,3}"
    rf"({_TRANSLITERATED}|[一-鿿][ \u3000]{{0,2}}[一-鿿]{{1,3}})(?![一-鿿])"
)
# 王明 / 王明 教授 / 王明的个人主页 / 王明 Ming Wang
_HEADING = pattern(
    rf"(?:{_POST}[ ：:]?)?({_NAME}|{_TRANSLITERATED}){_ASIDE}"
    rf"(?:[\s，,/、]{{0,3}}(?:{_POST}|<chinese.honorifics>)){{0,4}}"
    r"(?: ?的?(?:个人|教师|中文)?(?:主页|简介|简历|网站|介绍|信息|履历))?(?: ?[A-Z][A-Za-z ,.-]{2,30})?"
)
# 王明，男 and 王明先生， are sure enough for any name; 王明，教授 needs a known surname.
_INTRODUCTION = pattern(
    rf"(?:^|(?<=简介[:：]))[• ]{{0,2}}(?:({_TRANSLITERATED}|[一-鿿]{{2,5}}?|[A-Z][A-Za-z .]{{3,30}})"
    rf"(?:先生|女士|同志|博士|教授)?{_ASIDE}[，,：:；。 \u3000]{{0,3}}(?={_SEX})"
    rf"|({_TRANSLITERATED}|<chinese.surnames>[ \u3000]{{0,2}}[一-鿿]{{0,3}}?|[一-鿿]{{2,3}}(?=..[，：]))"
    r"(?:先生|女士|小姐)"
    rf"|({_NAME}|<chinese.surnames>(?=教授|博士))(?:<chinese.honorifics>|{_POST})?{_ASIDE}"
    r"(?=[，,：:是系为]|现任|现为|曾任|毕业于|兼| ?(?:19|20)\d\d ?年)"
    r"(?=.{0,60}(?:<chinese.biography_cues>|<chinese.posts>|<chinese.ranks>)))",
    re.MULTILINE,
)
_RELATIVE = pattern(
    r"(?<![^\s，。；：的])<chinese.relatives>[^。；\n]*?(?=[。；\n]|，(?:本人|[他她现]|\d{4})|$)"
)
_TITLE_PARTS = re.compile(r"\s*[-_|–—－·>]+\s*")
_OPENING = 1500


class Subject(NamedTuple):
    name: Found
    sources: frozenset[str]  # of "label", "title", "heading", "opening", "introduction"


_WEIGHTS = {"label": 4, "title": 3, "opening": 3, "heading": 2, "introduction": 1}


def find_subject(page: PersonPage) -> Subject | None:
    sources: dict[str, dict[str, Found]] = {}
    for source, found in _candidates(page):
        if not _NOT_NAME().search(found.value):
            sources.setdefault(squeezed(found.value), {}).setdefault(source, found)
    if not sources:
        return None
    scores = Counter({name: sum(_WEIGHTS[source] for source in found) for name, found in sources.items()})
    best = sources[scores.most_common(1)[0][0]]
    return Subject(next(iter(best.values())), frozenset(best))


def _candidates(page: PersonPage) -> Iterator[tuple[str, Found]]:
    for text in page.text, page.visible_text:
        if _NAME_LABEL.search(text, 0, 2 * _OPENING) and (label := _LABELLED().search(text, 0, 2 * _OPENING)):
            yield "label", Found(label[1], label[0].strip())
            break
    for title in page.title, page.window_title:
        for part in _TITLE_PARTS.split(title[:200]):
            if heading := _HEADING().fullmatch(part) or _last_word(part):
                yield "title", Found(heading[1], title)
            elif len(part) > 10 and not re.search("大学|学院|主页", part):
                break  # a headline, followed by the site's tags
    for line in (*page.headings[:4], *page.text[:300].split("\n")[:4]):
        if heading := _HEADING().fullmatch(line):
            yield "heading", Found(heading[1], line)
    for match in _INTRODUCTION().finditer(page.text, 0, _OPENING):
        name = Found(match[match.lastindex or 0].strip(), around(page.text, *match.span(), margin=0))
        yield "opening" if match.start() < 12 else "introduction", name


def _last_word(title: str) -> re.Match[str] | None:
    """Faculty systems write 某大学教师主页 王明."""
    site, _, last = title.rpartition(" ")
    return _HEADING().fullmatch(last) if "主页" in site else None


def introduced_names(text: str) -> set[str]:
    """Everybody who has a paragraph or a labelled name of their own."""
    matches = (*_INTRODUCTION().finditer(text), *_LABELLED().finditer(text))
    names = {squeezed(match[match.lastindex or 0]) for match in matches if _introduces(text, match)}
    return {name for name in names if len(name) > 1 and not _NOT_NAME().search(name)}


_DESCRIPTION = pattern(rf"{_SEX}|<chinese.ranks>|博士|现任")


def _introduces(text: str, match: re.Match[str]) -> bool:
    """A paper's first author also opens a line and is followed by a comma."""
    return match.re is _LABELLED() or bool(_DESCRIPTION().search(text, match.start(), match.end() + 14))


def listed_names(text: str) -> set[str]:
    """Names that fill a line or a cell, alone or with a post."""
    cells = (cell.strip("• ") for cell in re.split(r"[\n\t]", text) if len(cell) < 30)
    names = {squeezed(match[1]) for cell in cells if (match := _HEADING().fullmatch(cell))}
    return {name for name in names if not _NOT_NAME().search(name)}


def without_relatives(text: str) -> str:
    return _RELATIVE().sub("", text)


def squeezed(name: str) -> str:
    return "".join(name.split())
