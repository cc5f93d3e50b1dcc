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
ROSTER_NAMES = 5  # a page that links this many names is a list of people
_URL_WORD = re.compile(rf"[a-z]{{2,}}|[{words.HAN}]+")
_PERSONAL_ROOT = re.compile(
    r"/(?:~|(?:people|users?|homes?|staff|faculty|persons?|profiles?)/)([\w.-]+?)"
    r"(?:/(?:(?:index|home|homepage|welcome|\1)\.\w+)?|\.html?)?$"
)
_OWNER = re.compile(r"^.*?/(?:~|(?:people|users?|homes?)/)[\w.-]+/")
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
    stems: frozenset[str]


@cache
def _cues(preset: str) -> dict[str, _Cues]:
    """By kind."""
    kinds = tomllib.loads((PRESETS / "cues.toml").read_text("utf-8"))[preset]
    return {
        kind: _Cues(
            re.compile("|".join(cue for cue in cues.split() if not cue.isascii())),
            frozenset(words.stem(cue) for cue in cues.split() if cue.isascii()),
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
        address = " ".join([host.partition(".")[0], *path_words[-3:]])
        signs: list[str] = [lead.relation]
        for place, text in ("anchor", anchor), ("address", address), ("context", link.context):
            signs += [f"{kind}@{place}" for kind in self._kinds(text)]
        if self._seeks_people:
            signs += _personal_signs(parent_url, link.url, is_name)
        features = [
            f"parent={parent}",
            *signs,
            *[f"{sign}&{parent}" for sign in signs if sign != "other"],
            f"body={link.in_body}&{parent}",
            f"host={host}",
            f"shape={shape}",
            f"folder={shape.rstrip('/').rpartition('/')[0]}",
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
        stems = latin_stems(folded)
        kinds = {
            kind
            for kind, cues in self._cues.items()
            if not cues.stems.isdisjoint(stems) or (not folded.isascii() and cues.chinese.search(folded))
        }
        return frozenset(kinds | {"keyword"} if self._keywords.occur_in(folded, stems) else kinds)

    def _looks_like_a_name(self, anchor: str) -> bool:
        if chinese := _CHINESE_NAME.fullmatch(anchor):
            name = fold("".join(chinese[1].split()))
            return bool(_SURNAME_FIRST().fullmatch(name)) and self._kinds(name) <= {"keyword"}
        if _WESTERN_NAME.fullmatch(anchor):
            return self._kinds(anchor.removeprefix("Professor")) <= {"keyword", "target"}
        return False


@lru_cache(CACHED_TEXTS)
def _anchor_words(anchor: str) -> tuple[str, ...]:
    return tuple(f"a={words.stem(word)}" for word in words.content_words(fold(anchor))[:6])


def _personal_signs(parent_url: str, url: str, is_name: bool) -> list[str]:
    owner = _OWNER.match(url.replace("%7E", "~"))
    is_root = bool(_PERSONAL_ROOT.search(url.lower().replace("%7e", "~")))
    signs = {
        "name": is_name,
        "home": is_root,
        "name+home": is_name and is_root,
        "inner": owner and not is_root,
        "own": owner and parent_url.replace("%7E", "~").startswith(owner[0].rstrip("/")),
    }
    return [sign for sign, holds in signs.items() if holds]
