"""Reads a list page: which links turn its pages, and which are its entries."""

import re
from collections import Counter
from collections.abc import Sequence

from shared.extract.reading import Link
from shared.fetch import urls
from shared.fetch.downloads import named_as_other_download
from shared.text.fold import fold

_TURNS = re.compile(
    r"[\W_]*(?:[下上后前]一?页|[尾末]页|最后一?页"
    r"|(?:next|previous|prev|last)(?: page| \d+)?|older(?: posts| entries)?)[\W_]*"
)
_ARROWS = re.compile(r"[>»›→<«‹←|]{1,3}")
_PAGE_NUMBER = re.compile(r"[\[(]?(?:第|page )?\d{1,4}页?[\])]?")
_DIGITS = re.compile(r"\d+")
_TOKEN = re.compile(r"[a-z]*\d[\w-]*|[\w-]{16,}|(?:%[0-9a-f]{2})+")


def pattern(url: str) -> str:
    """What addresses that one template made have in common: numbers, ids and query values are blanked."""
    path, _, query = url.partition("://")[2].lower().partition("?")
    host, *segments = path.split("/")
    names = sorted({_TOKEN.sub("#", pair.partition("=")[0]) for pair in query.split("&")})
    return "/".join(
        [host, *(_TOKEN.sub("#", segment) for segment in segments)]
    ) + f"?{'&'.join(names)}" * bool(query)


def normalised(links: Sequence[Link]) -> list[Link]:
    """The links that a crawl can use, with their addresses spelt as the frontier spells them."""
    respelt = ((link, urls.normalise(link.url)) for link in links)
    return [link if url == link.url else link._replace(url=url) for link, url in respelt if url]


def paging(page_url: str, links: Sequence[Link]) -> set[str]:
    """The addresses of the list's other pages. Their numbers may count up or down, so only words count."""
    host = urls.host(page_url)
    found, numbered = set(), []
    for link in links:
        if len(link.anchor) <= 20 or link.rel_next:
            anchor = fold(link.anchor).strip()
            if urls.host(link.url) != host or link.url == page_url:
                continue
            if link.rel_next or _TURNS.fullmatch(anchor):
                found.add(link.url)
            elif _PAGE_NUMBER.fullmatch(anchor) or _ARROWS.fullmatch(anchor):
                numbered.append(link.url)
    # A bare number or arrow may as well be an entry's, so its address must look like the list's own.
    known = {_DIGITS.sub("#", url) for url in (page_url, *found)}
    stem = re.sub(r"(\.\w+)?(\?.*)?$", "", page_url)
    for url in numbered:
        if _DIGITS.sub("#", url) in known or (
            url.startswith(stem)
            and re.fullmatch(
                r"(\.\w+)?([/_-]?(index|list|page|p)?[/_-]?\d+/?(\.\w+)?|\?(.*&)?\w*(p|page|pg|num|no|start|offset)\w*=\d+.*)",
                url[len(stem) :],
                re.IGNORECASE,
            )
        ):
            found.add(url)
    return found


def entries(page_url: str, links: Sequence[Link], *, by_selector: bool) -> list[Link]:
    """Those that the selector picked; without one, the links of the page's own content."""
    turns = paging(page_url, links)
    others = [
        link
        for link in links
        if link.kind == "anchor"
        and link.url not in turns
        and link.url != page_url
        and not named_as_other_download(link.url)
    ]
    if by_selector:
        return [link for link in others if link.selected]
    others = [
        link for link in others if not page_url.startswith(link.url.rpartition("/index.")[0] or link.url)
    ]
    if in_body := [link for link in others if link.in_body]:
        # Entries that the body text left out still look like those it kept.
        alike = {
            shape for shape, count in Counter(pattern(link.url) for link in in_body).items() if count > 1
        }
        return [link for link in others if link.in_body or pattern(link.url) in alike]
    shapes = Counter(pattern(link.url) for link in others).most_common(1)
    return [link for link in others if shapes[0][1] < 2 or pattern(link.url) == shapes[0][0]]
