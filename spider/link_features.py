"""What is known of a link before it is fetched: its anchor, the words around it, its address, its parent."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal
from urllib.parse import unquote

from shared.extract.reading import Link
from shared.fetch import urls
from shared.text import words
from shared.text.fold import fold
from shared.text.word_lists import pattern
from shared.topic import lists
from shared.topic.keywords import PRESETS
from shared.topic.relevance import Keywords, latin_stems
from shared.topic.topic import Topic
from spider.page_analysis import Lead

ParentKind = Literal["on", "off", "roster"]  # the page that a link is on

CACHED_TEXTS = 5000
LONGEST_LABEL = 24  # bytes of an anchor that is a menu's label rather than a title
ROSTER_NAMES = 5  # a page that links this many names is a list of people
_URL_WORD = re.compile(rf"[a-z]{{2,}}|[{words.HAN}]+")
_HOMES = r"/(?:~|(?:people|users?|homes?|staff|faculty|persons?|profiles?)/)"
_PERSONAL_ROOT = re.compile(rf"{_HOMES}([\w.-]+?)(?:/(?:(?:index|home|homepage|welcome|\1)\.\w+)?|\.html?)?$")
_OWNER = re.compile(rf"^.*?{_HOMES}([\w.-]+)/")
_COURSE = re.compile(r"(?<![a-z])[a-z]{2,4}[ _-]?\d{3}(?!\d)")
# Capitals make any title look like a name. These give it away.
_COMMON_NOUN = pattern(
    r"\b(?:<english.not_names>|<english.subjects>|<english.units>|<english.institutions>|<english.group_titles>"
    r"|\w{3,}(?:tions?|sions?|ments?|ics|ity|ities|ures?|ogy|ware|ence|ical|ional|ming|cing|ting|ism|ems?)"
    r"|the|of|and|for|my|our|new|info\w*|project|group|center|club|list|index|guide|web|www|links?)s?\b|\d"
)
_WESTERN_NAME = re.compile(
    r"(?:(?:Prof(?:essor)?|Dr)\.? )?[A-ZÀ-Þ][\w'’.-]*,?"
    r"(?: (?:[A-ZÀ-Þ(][\w'’.()-]*,?|van|von|de|der|da|di)){1,3}"
)
_SURNAME_FIRST = pattern(r"<chinese.surnames>\w{1,2}")
_CHINESE_NAME = re.compile(
    rf"([{words.HAN}](?:\s*[{words.HAN}]){{1,3}}?)\s*(?:[（(].*|副?教授.*|副?研究员.*|讲师|博士|院士)?"
)


@dataclass(frozen=True, slots=True)
class _Cues:
    chinese: re.Pattern[str]
    others: frozenset[str]  # with their plurals; a stem would take "research" for "researcher"


@cache
def _cues(preset: str) -> dict[str, _Cues]:
    """By kind."""
    kinds = tomllib.loads((PRESETS / "cues.toml").read_text("utf-8"))[preset]
    return {
        kind: _Cues(
            re.compile("|".join(cue for cue in cues.split() if not cue.isascii())),
            frozenset(
                form
                for cue in cues.split()
                if cue.isascii()
                for form in (cue, f"{cue}s", f"{cue}es", f"{cue[:-1]}ies")
            ),
        )
        for kind, cues in kinds.items()
    }


class LinkFeatures:
    def __init__(self, topic: Topic) -> None:
        self._seeks_people = topic.preset == "talent"
        self._cues = _cues(topic.preset or "any")
        self._keywords = Keywords(topic.keywords)
        self._kinds = lru_cache(CACHED_TEXTS)(self._find_kinds)
        self._is_name = lru_cache(CACHED_TEXTS)(self._looks_like_a_name)

    def parent_kind(self, on_topic: bool, links: Sequence[Link]) -> ParentKind:
        if on_topic:
            return "on"
        names = sum(self._is_name(link.anchor) for link in links) if self._seeks_people else 0
        return "roster" if names >= ROSTER_NAMES else "off"

    def of(self, parent_url: str, parent_id: int, parent: ParentKind, lead: Lead) -> list[str]:
        link, host = lead.link, urls.host(lead.link.url)
        is_name = self._seeks_people and self._is_name(link.anchor)
        anchor, path = link.anchor[:100], fold(unquote(link.url[link.url.index("/", 8) :]))
        path_words = _URL_WORD.findall(path)
        shape = lists.pattern(link.url).replace(" ", "_")
        folder, _slash, leaf = path.rstrip("/").rpartition("/")
        signs: list[str] = [lead.relation]
        kinds = self._kinds(anchor)
        signs += [f"{kind}@anchor" for kind in kinds]
        signs += [f"{kind}@context" for kind in self._kinds(link.context) - kinds]
        signs += [f"{kind}@address" for kind in self._kinds(leaf or host.partition(".")[0])]
        signs += [f"{kind}@folder" for kind in self._kinds(f"{host.partition('.')[0]} {folder}")]
        if self._seeks_people:
            is_plain_hub = "hub" in kinds and len(anchor.encode()) <= LONGEST_LABEL and "away" not in kinds
            signs += ["label"] * is_plain_hub + _personal_signs(
                parent_url, link, is_name, "hub" in self._kinds(leaf)
            )
        features = [
            f"parent={parent}",
            *signs,
            *[f"{sign}&{parent}" for sign in signs if sign != "other"],
            f"body={link.in_body}&{parent}",
            f"host={host}",
            f"shape={shape}",
            f"folder={shape.rstrip('/').rpartition('/')[0]}",
            f"in={host}{folder}".replace(" ", "_"),
            f"from={parent_id}&{is_name}",
            f"depth={min(path.rstrip('/').count('/'), 6)}",
            *[f"u={word}" for word in path_words[-4:]],
        ]
        if not is_name:  # one person's name says nothing of the next link
            features += _anchor_words(anchor)
        return list(dict.fromkeys(features))

    def _find_kinds(self, text: str) -> frozenset[str]:
        """The kinds of cue in the text, and `keyword` if it holds one of the topic's."""
        folded = fold(text)
        stems, latin = latin_stems(folded), re.findall("[a-z]+", folded)
        kinds = {
            kind
            for kind, cues in self._cues.items()
            if not cues.others.isdisjoint(latin) or (not folded.isascii() and cues.chinese.search(folded))
        }
        return frozenset(kinds | {"keyword"} if self._keywords.occur_in(folded, stems) else kinds)

    def _looks_like_a_name(self, anchor: str) -> bool:
        if chinese := _CHINESE_NAME.fullmatch(anchor):
            name = fold("".join(chinese[1].split()))
            return bool(_SURNAME_FIRST().fullmatch(name)) and self._kinds(name) <= {"keyword"}
        if _WESTERN_NAME.fullmatch(anchor) and not _COMMON_NOUN().search(anchor.lower()):
            return self._kinds(anchor.removeprefix("Professor")) <= {"keyword", "target"}
        return False


@lru_cache(CACHED_TEXTS)
def _anchor_words(anchor: str) -> tuple[str, ...]:
    return tuple(f"a={words.stem(word)}" for word in words.content_words(fold(anchor))[:6])


def _personal_signs(parent_url: str, link: Link, is_name: bool, is_hub: bool) -> list[str]:
    url, parent_url = (each.lower().replace("%7e", "~") for each in (link.url, parent_url))
    owner, root = _OWNER.match(url), _PERSONAL_ROOT.search(url)
    is_course = bool(_COURSE.search(f"{link.anchor[:100].lower()} {url[url.index('/', 8) :]}"))
    is_root = root and not is_hub and not is_course
    signs = {
        "name": is_name,
        "home": is_root,
        "name+home": is_name and is_root,
        "inner": owner and not root,
        "own": owner and parent_url.startswith(owner[0].rstrip("/")),
        "course": is_course,
    }
    return [sign for sign, holds in signs.items() if holds]


def home_over(url: str) -> str | None:
    """The folder of the person among whose files the address lies."""
    owner = _OWNER.match(url.lower().replace("%7e", "~"))
    return "/".join(url.split("/")[: owner[0].count("/")]) + "/" if owner else None


def folders_above(url: str) -> list[str]:
    """The two nearest that hold a person's page, their own aside. One of them may well list the others."""
    path = url.partition("#")[0].partition("?")[0]
    path = home_over(path) or path
    parts = re.sub(r"/(index|default)\.\w+$", "", path).rstrip("/").split("/")
    return ["/".join(parts[:end]) + "/" for end in range(len(parts) - 1, 2, -1)[:2]]
