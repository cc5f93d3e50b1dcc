"""What is known of a link before it is fetched: its anchor, the words around it, its address, its parent."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from urllib.parse import unquote

from shared.extract.people.vocabulary import pattern
from shared.extract.reading import Link
from shared.fetch import urls
from shared.text import words
from shared.text.fold import fold
from shared.topic import lists
from shared.topic.keywords import PRESETS
from shared.topic.relevance import Keywords
from shared.topic.topic import Topic
from spider.page_analysis import Lead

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


@cache
def _cues(preset: str) -> dict[str, tuple[list[str], set[str]]]:
    """For each kind of cue, its Chinese words and the stems of its others."""
    kinds = tomllib.loads((PRESETS / "cues.toml").read_text("utf-8"))[preset]
    return {
        kind: (
            [cue for cue in cues.split() if not cue.isascii()],
            {words.stem(cue) for cue in cues.split() if cue.isascii()},
        )
        for kind, cues in kinds.items()
    }


class LinkFeatures:
    def __init__(self, topic: Topic) -> None:
        self._seeks_people = topic.preset == "talent"
        self._cues = _cues(topic.preset or "any")
        self._keywords = Keywords(topic.keywords)

    def of(
        self, parent_url: str, parent_id: int, parent_on_topic: bool, leads: Sequence[Lead]
    ) -> list[list[str]]:
        named = [self._seeks_people and self._is_name(lead.link.anchor) for lead in leads]
        parent = "on" if parent_on_topic else "roster" if sum(named) >= ROSTER_NAMES else "off"
        return [
            self._of_link(parent_url, parent_id, parent, lead, is_name)
            for lead, is_name in zip(leads, named, strict=True)
        ]

    def _of_link(self, parent_url: str, parent_id: int, parent: str, lead: Lead, is_name: bool) -> list[str]:
        link = lead.link
        anchor, path = fold(link.anchor[:100]), fold(unquote(link.url[link.url.index("/", 8) :]))
        path_words = _URL_WORD.findall(path)
        shape = lists.pattern(link.url)
        signs = [f"{lead.relation}", *self._signs(link, anchor, path_words)]
        if self._seeks_people:
            signs += _personal_signs(parent_url, link.url, is_name)
        features = [
            f"parent={parent}",
            *signs,
            *(f"{sign}&{parent}" for sign in signs if sign != "other"),
            f"body={link.in_body}&{parent}",
            f"host={urls.host(link.url)}",
            f"shape={shape}",
            f"folder={shape.rstrip('/').rpartition('/')[0]}",
            f"from={parent_id}&{is_name}",
            f"depth={min(path.rstrip('/').count('/'), 6)}",
            *(f"u={word}" for word in path_words[-4:]),
        ]
        if not is_name:  # what was learnt is stored, and must hold no names
            features += (f"a={words.stem(word)}" for word in words.content_words(anchor)[:6])
        return list(dict.fromkeys(feature.replace(" ", "_") for feature in features))

    def _signs(self, link: Link, anchor: str, path_words: list[str]) -> list[str]:
        """The cues and keywords in the anchor, in the end of the address, and around the link."""
        signs: list[str] = []
        host_word = urls.host(link.url).partition(".")[0]
        places = {
            "anchor": anchor,
            "address": " ".join([host_word, *path_words[-3:]]),
            "context": fold(link.context),
        }
        for place, text in places.items():
            signs += (f"{kind}@{place}" for kind in self._kinds(text))
            if self._keywords.occur_in(text):
                signs.append(f"keyword@{place}")
        return signs

    def _kinds(self, folded: str) -> list[str]:
        stems = set(words.units(folded))
        return [
            kind
            for kind, (chinese, others) in self._cues.items()
            if stems & others or any(cue in folded for cue in chinese)
        ]

    def _is_name(self, anchor: str) -> bool:
        if chinese := _CHINESE_NAME.fullmatch(anchor):
            name = fold("".join(chinese[1].split()))
            return bool(_SURNAME_FIRST().fullmatch(name)) and not self._kinds(name)
        return bool(_WESTERN_NAME.fullmatch(anchor)) and not set(
            self._kinds(fold(anchor.removeprefix("Professor")))
        ) - {"target"}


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
