"""The links from a person's page to more of their own: publications, a CV, the other language."""

import re
from urllib.parse import urlsplit

from shared.extract.people.layout import LISTING_KINDS, label_kind
from shared.extract.reading import Content

_LANGUAGE = re.compile(
    r"\W*(?:en|eng|english|cn|zh|chinese|中文|英文|简体中文|繁體中文)(?:版|主页|简历| version| page| cv)?\W*",
    re.I,
)
_CV = re.compile(r"\b(?:cv|curriculum vitae|r[eé]sum[eé])\b|简历|簡歷", re.IGNORECASE)
_INDEX = re.compile(r"(?:^|(?<=/))(?:index|default|home|main)(?:[._-]\w+)*$")
_LANGUAGE_IN_PATH = re.compile(
    r"(?<=/)(?:en|english|cn|zh(?:[_-]\w\w)?|en[_-]\w\w)(?:/|$)|[._-](?:en|cn|zh)(?=\.\w+$|$)", re.I
)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?)$", re.IGNORECASE)
_MOST = 12


def find_sub_pages(content: Content) -> list[str]:
    """A department's menu also says "Publications", so a link must stay within the person's own addresses."""
    page = urlsplit(content.url)
    own, found = _place(page.path), []
    for link in content.links:
        is_cv = len(link.anchor) < 40 and bool(_CV.search(link.anchor))
        is_translation = len(link.anchor) < 20 and bool(_LANGUAGE.fullmatch(link.anchor))
        is_section = label_kind(link.anchor) in (*LISTING_KINDS, "overview", "biography")
        if not (is_cv or is_translation or is_section) or link.url == content.url or link.nofollow:
            continue
        target = urlsplit(link.url)
        if target.netloc != page.netloc:
            continue
        if is_cv and link.in_body and _DOCUMENT.search(target.path):
            found.append(link.url)
        elif page.query:  # the query says whose page it is
            found += [link.url] * (set(page.query.split("&")) < set(target.query.split("&")))
        elif re.match(rf"{re.escape(own)}(?:[/_-]|$)", _place(target.path)):
            found.append(link.url)
    return list(dict.fromkeys(found))[:_MOST]


def _place(path: str) -> str:
    """The same for /wang/, /wang.html, /en/wang/index.html and /wang/zh_CN/index.htm."""
    return re.sub(r"\.\w{2,5}$", "", _INDEX.sub("", _LANGUAGE_IN_PATH.sub("", path))).rstrip("/")
