"""Step 3, page analysis: which of a page's or sitemap's links the crawl may follow, and as what.

`shared.extract` finds the links themselves: anchors, frames, meta refresh and embedded PDFs.
"""

import html
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from shared.extract.reading import Content, Link
from shared.fetch import urls
from shared.fetch.downloads import (
    named_as_other_download,
    named_as_picture,
    named_as_sitemap,
    starts_as_sitemap,
)
from shared.fetch.fetcher import Reply
from shared.store.frontier import Role
from shared.topic import lists
from shared.topic.scope import Scope
from shared.topic.topic import Topic

MAX_LINKS = 10_000  # of one page
MAX_SITEMAP_URLS, MAX_SITEMAP_BYTES = 50_000, 50 * 2**20  # the protocol's own limits

_LOCATION = re.compile(rb"<(?:sm:)?loc>\s*(?:<!\[CDATA\[)?\s*([^<\s\]]{1,2000})")
_FEED_LINK = re.compile(
    rb"""<link>\s*(?:<!\[CDATA\[)?\s*([^<\s\]]{1,2000})"""
    rb"""|<link(?![^<>]{0,2000}rel=["'](?!alternate))\s[^<>]{0,200}?href=["']([^"'<>]{1,2000})"""
)
_BARE_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?(https?://\S{1,2000})\r?$", re.MULTILINE)
_REFRESH = re.compile(r"""(?i)[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""")
_SCRIPTED = re.compile(
    rb"""\blocation(?:(?:\.href)?\s*=|\.(?:replace|assign)\()\s*\\?["']([^"'\\]{1,500})\\?["'](?!\s*\+)"""
)
FORWARDING_BYTES, FORWARDING_TEXT = 4000, 100  # a page this small has nothing else to do


@dataclass(slots=True)
class Lead:
    link: Link
    role: Role
    # `same` is more of this very page: its frames, embedded PDF, refresh target or canonical form.
    # `above` is a guess: a folder over a person's page.
    relation: Literal["same", "paging", "above", "other"]


@dataclass(frozen=True, slots=True)
class Sitemap:
    urls: list[str]
    is_index: bool


def read_sitemap(body: bytes, url: str) -> Sitemap:
    """In XML, in plain text, or as an RSS or Atom feed."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            body = b""
    found = _LOCATION.findall(body) or ([] if b"<" in body[:1000] else _BARE_LINE.findall(body))
    if not found and starts_as_sitemap(body):
        found = [in_rss or in_atom for in_rss, in_atom in _FEED_LINK.findall(body)]
    # Only XML's own entities: html.unescape would also turn a bare "&copy=1" into a sign.
    written = (
        re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), each.decode(errors="replace"))
        for each in found[:MAX_SITEMAP_URLS]
    )
    named = (urls.joined(url, each) for each in written)
    return Sitemap(list(filter(None, named)), b"<sitemapindex" in body[:2000])


def of_sitemap(sitemap: Sitemap, scope: Scope) -> Iterator[Lead]:
    role: Role = "sitemap" if sitemap.is_index else "page"
    for url in sitemap.urls:
        is_wanted = sitemap.is_index or not named_as_other_download(url)
        if is_wanted and scope.is_on_site(url) and not scope.refusal(url, by_patterns=not sitemap.is_index):
            yield Lead(Link(url), role, "other")


def forwardings(reply: Reply, content: Content) -> list[Link]:
    """Where a browser would be sent by a Refresh header, or by the script of a page with nothing else."""
    written = _REFRESH.findall(reply.headers.get("Refresh", ""))[:1]
    if len(reply.body) <= FORWARDING_BYTES and len(content.text) <= FORWARDING_TEXT and content.has_scripts:
        written += (each.decode(errors="replace") for each in _SCRIPTED.findall(reply.body))
    targets = (urls.joined(reply.url, each.strip()) for each in written)
    return [Link(target, kind="refresh") for target in targets if target]


def links_of(content: Content, topic: Topic) -> list[Link]:
    """Its canonical address counts as one, except in index mode, which fetches only what lists name."""
    links = content.links[:MAX_LINKS]
    if content.canonical and topic.mode != "index":
        links.append(Link(content.canonical, kind="refresh"))
    return [link._replace(nofollow=True) for link in links] if content.nofollow else links


def has_entries(content: Content, topic: Topic) -> bool:
    return bool(lists.entries(content.url, lists.normalised(content.links), by_selector=bool(topic.selector)))


def of_page(url: str, role: Role, written: list[Link], topic: Topic, scope: Scope) -> Iterator[Lead]:
    links = lists.normalised(written)
    turns = lists.paging(url, links)
    is_index = topic.mode == "index"
    is_list = is_index and role != "page"
    entries = set(lists.entries(url, links, by_selector=bool(topic.selector))) if is_list else set()
    for link in links:
        if link.url == url:
            continue
        if link.kind == "feed":
            if is_index or role != "seed":  # further in, every tag and author has one
                continue
            lead = Lead(link, "page", "same")
        elif not is_index and named_as_sitemap(link.url):
            lead = Lead(link, "sitemap", "other")
        elif named_as_other_download(link.url) and not (link.anchor and named_as_picture(link.url)):
            continue
        elif link.kind != "anchor" and not link.rel_next:
            # A frame from another site is an advertisement or a video, not a part of the page.
            is_own = link.kind != "frame" or urls.site(link.url) == urls.site(url)
            if is_index and not is_own:
                continue
            is_more_of_list = is_list and link.kind != "embed"
            lead = Lead(link, "list" if is_more_of_list else "page", "same" if is_own else "other")
        elif link.url in turns and (is_list or not is_index):
            lead = Lead(link, "list" if is_list else "page", "paging")
        elif not is_index or link in entries:
            lead = Lead(link, "page", "other")
        else:
            continue
        if not scope.refusal(link.url, by_patterns=lead.role == "page"):
            yield lead
