"""What a page says about itself: meta tags, robots rules, date, language, and walls before its content."""

import re
from datetime import date
from typing import Any

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from shared.extract.html.page import FlatPage
from shared.text.character_map import code_points

_ROBOT_NAMES = ("robots", "bole")
_DATE_KEYS = (
    "article:published_time", "datepublished", "pubdate", "publishdate", "publish_date", "publish-date",
    "citation_publication_date", "citation_date", "dc.date.issued", "dcterms.issued", "dc.date",
    "dcterms.date", "og:release_date", "firstpublishedtime", "date",
)  # fmt: skip
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERIC_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_WRITTEN_DATE = re.compile(
    rf"\b(?:(\d\d?) )?({'|'.join(_MONTHS)})[a-z]*\.?(?: (\d\d?)(?:st|nd|rd|th)?)?,? ((?:19|20)\d\d)\b", re.I
)
_DATE_LABEL = re.compile(r"(?:发布|发表|发文|公布)(?:时间|日期|于)|^(?:时间|日期)[:：]")
_ENGLISH_DATE_LABEL = re.compile(r"(?:Published|Posted)\b")
_BIRTH = re.compile(r"生|\b(?:born|birth)", re.IGNORECASE)
_DATELINE = re.compile(r"来源|作者|\d\d:\d\d|^By |^[^，。]{8,20}$")
_CAPTCHA = re.compile(
    r"captcha|turnstile|geetest|cf-chl|challenge-form|(?:verify|check|valid|auth)_?code|yzm", re.I
)
_CAPTCHA_ELEMENTS = ", ".join(
    f"[{key}*={word} i]"
    for key in ("class", "id")
    for word in ("captcha", "turnstile", "geetest", "challenge-form")
)
_KANA, _HAN, _HANGUL = (0x3040, 0x3100), (0x4E00, 0xA000), (0xAC00, 0xD7B0)
_ENGLISH = frozenset(["the", "of", "and", "to", "is", "for", "with", "at"])
_SHORT_PAGE = 200  # pieces of text


def read_meta(page: FlatPage) -> dict[str, str]:
    meta: dict[str, str] = {}
    for node in page.notes["meta"]:
        attributes = node.attributes
        value = (attributes.get("content") or "").strip()
        for key in ("name", "property", "http-equiv", "itemprop"):
            if value and (name := (attributes.get(key) or "").strip().lower()):
                if name in _ROBOT_NAMES and name in meta:  # every robots tag counts
                    meta[name] += f", {value}"
                meta.setdefault(name, value)
    return meta


def robots_forbid(meta: dict[str, str], rule: str) -> bool:
    """Whether the page asks for `rule`, "noindex" or "nofollow", of all robots or of Bole."""
    rules = ",".join(meta.get(name, "") for name in _ROBOT_NAMES).lower()
    rules = re.sub(r"max-[\w-]+\s*:\s*\S+?\b", "", rules)  # "max-image-preview: none" forbids neither
    return not {rule, "none"}.isdisjoint(re.split(r"[\s,;]+", rules))


def read_date(
    page: FlatPage, meta: dict[str, str], structured: list[dict[str, Any]], title: str
) -> str | None:
    """The declared date, or else one that is labelled as such or stands in a dateline under the title."""
    declared = [meta.get(key) for key in _DATE_KEYS] + [item.get("datePublished") for item in structured]
    for value in declared:
        if isinstance(value, str) and (found := _date_in(value)):
            return found
    texts = [line.text for line in page.lines[:300] if line.linked < 0.8 and len(line.text) < 160]
    for number, text in enumerate(texts):
        label = (_ENGLISH_DATE_LABEL.match if text.isascii() else _DATE_LABEL.search)(text)
        if label and (found := _date_in(" ".join(texts[number : number + 2])[label.end() :][:32])):
            return found
    if title in texts:
        for text in texts[texts.index(title) + 1 :][:3]:
            if _DATELINE.search(text) and not _BIRTH.search(text) and (found := _date_in(text)):
                return found
    return None


def _date_in(text: str) -> str | None:
    if match := _NUMERIC_DATE.search(text):
        year, month, day = map(int, match.groups())
    elif match := _WRITTEN_DATE.search(text):
        year, day = int(match[4]), int(match[1] or match[3] or 0)
        month = _MONTHS.index(name) + 1 if (name := match[2].lower()) in _MONTHS else 0
    else:
        return None
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def read_language(tree: LexborHTMLParser, meta: dict[str, str], text: str) -> str | None:
    """The script outranks the declaration, since templates say lang="en" whatever fills them."""
    sample = text[:1500]
    if not sample.isascii():
        codes = code_points(sample)
        kana, han, hangul = (
            np.count_nonzero((codes >= first) & (codes < end)) for first, end in (_KANA, _HAN, _HANGUL)
        )
        if han + kana + hangul > 0.12 * len(sample):
            return "ko" if hangul > han else "ja" if kana > 0.2 * han else "zh"
    attributes = tree.root.attributes if tree.root is not None else {}
    declared = attributes.get("lang") or attributes.get("xml:lang") or meta.get("content-language", "")
    code = re.split(r"[^a-z]", declared.strip().lower())[0]
    if len(code) == 2 and (code not in ("zh", "ja", "ko") or not sample):
        return code
    words = sample.lower().split()
    if sum(word in _ENGLISH for word in words) > 0.015 * len(words):
        return "en"
    return None


def has_password_field(page: FlatPage) -> bool:
    return any((node.attributes.get("type") or "").lower() == "password" for node in page.notes["input"])


def has_captcha(tree: LexborHTMLParser, page: FlatPage) -> bool:
    """A field or frame for one. A short page, which may be only a wall, is searched for widgets too."""
    names = [node.attributes.get(key) or "" for node in page.notes["input"] for key in ("name", "id")]
    names += [frame.attributes.get("src") or "" for frame in page.notes["iframe"]]
    if _CAPTCHA.search(" ".join(names)):
        return True
    if len(page.pieces) > _SHORT_PAGE:
        return False
    return tree.css_first(f'{_CAPTCHA_ELEMENTS}, img[src*="captcha" i]') is not None
