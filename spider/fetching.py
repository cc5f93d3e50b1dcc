"""One visit to one address, on a thread of the downloader. It reads and judges, and writes nothing."""

import contextlib
import logging
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import sqlalchemy as sql

from shared.extract.ocr.scan import NeedsOcr
from shared.extract.reader import Reader, ReaderUnavailable
from shared.extract.reading import LinkNeeds, Reading
from shared.extract.unreadable import Unreadable
from shared.fetch import urls
from shared.fetch.downloads import named_as_picture, named_as_sitemap, starts_as_sitemap
from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher, Reply
from shared.fetch.robots import Robots, fetch_robots, header_directives
from shared.fetch.site_rules import Rule
from shared.topic.classifier import HOLD_BELOW
from shared.topic.relevance import Verdict
from spider import page_analysis, soft_errors
from spider.link_prediction import promises_a_document
from spider.rendering import Rendering
from spider.topic_crawl import TopicCrawl

log = logging.getLogger(__name__)

LONGEST_WAIT = 30  # seconds that a visit may sleep between two requests
MAX_ATTEMPTS = 5  # only an address on which spiders keep dying gets this far


@dataclass(slots=True)
class Visit:
    crawl: TopicCrawl
    address: sql.Row[Any]
    rule: Rule
    robots: Robots | None  # None: this visit fetches robots.txt instead, and the address keeps its turn
    validators: dict[str, str] = field(default_factory=dict)
    referer: dict[str, str] = field(default_factory=dict)
    part_of: str | None = None  # the address of the person whose sub-page it is
    person: str = ""

    requested_at: float | None = None  # when the request ended; None if none was made
    failure: FetchFailure | None = None
    fetched_robots: Robots | None = None
    reply: Reply | None = None
    reading: Reading | None = None
    verdict: Verdict | None = None
    chance: float = 1.0  # that a curator would keep a page on topic
    sitemap: page_analysis.Sitemap | None = None
    reason: str | None = None  # why it gave nothing to store
    detail: str = ""
    rendering: str | None = None  # as the frontier keeps it
    to_render: Collection[str] = ()  # earlier pages that this one shows to need a browser too
    is_put_off: bool = True  # until it has an outcome; if its run ends first, the address waits again
    fatal: Exception | None = None  # a fault of the spider's own, not of this address

    @property
    def delay(self) -> float:
        robots = self.fetched_robots or self.robots
        return max(self.crawl.delay, self.rule.delay or 0, robots.delay if robots else 0)

    @property
    def lets_run_go_on(self) -> bool:
        is_well = not self.failure and (not self.reply or self.reply.status < 400 or self.reason == "gone")
        return bool(is_well and self.robots)

    @property
    def is_sitemap(self) -> bool:
        role = self.address.role
        if self.reply and starts_as_sitemap(self.reply.body):
            return True
        return bool(role == "sitemap" or (role == "seed" and named_as_sitemap(self.address.url)))

    @property
    def is_worth_ocr(self) -> bool:
        """An admin or a list named it, everything is on topic, or its link promises what is."""
        is_named = self.address.role == "seed" or self.crawl.model.is_idle
        return is_named or promises_a_document(self.address.features.split())

    @property
    def takes_any_type(self) -> bool:
        return self.is_sitemap or named_as_picture(self.address.url)

    @property
    def is_doubted(self) -> bool:
        return self.chance < HOLD_BELOW


def fetch(visit: Visit, fetcher: Fetcher) -> None:
    with _faults_noted(visit):
        _fetch(visit, fetcher)


def read(visit: Visit, reader: Reader, rendering: Rendering) -> None:
    with _faults_noted(visit):
        _read(visit, reader, rendering, "ask" if visit.is_worth_ocr else "never")


def read_scan(visit: Visit, reader: Reader, rendering: Rendering) -> None:
    """Ends a visit that awaits OCR."""
    visit.reason = None
    with _faults_noted(visit):
        _read(visit, reader, rendering, "now")


@contextlib.contextmanager
def _faults_noted(visit: Visit) -> Iterator[None]:
    try:
        yield
    except FetchFailure as failure:
        visit.failure = failure
    except NeedsOcr:
        visit.reason = "awaits_ocr"
    except Unreadable as unreadable:
        is_passed_over = unreadable.reason in ("image_only", "garbled") and not visit.is_worth_ocr
        visit.reason = "unpromising_scan" if is_passed_over else unreadable.reason
    except ReaderUnavailable as error:
        visit.fatal = error
    except Exception as error:  # one page must never stop a crawl
        log.exception("%s", visit.address.url)
        visit.reason, visit.detail = "fault", repr(error)[:200]


def _refusal(visit: Visit) -> str | None:
    """Why the address is not to be asked for."""
    address, crawl = visit.address, visit.crawl
    if visit.rule.blocked:
        return "blocked"
    if address.attempts >= MAX_ATTEMPTS:
        return "interrupted"
    if address.stale and not address.visited_at and crawl.traps.has_run_dry(address.url):
        return "trap"
    if address.role != "seed" and (
        refusal := crawl.scope.refusal(address.url, by_patterns=address.role == "page")
    ):
        return refusal
    return "robots" if visit.robots and not visit.robots.allow(address.url) else None


def _fetch(visit: Visit, fetcher: Fetcher) -> None:
    url = visit.address.url
    visit.reason = _refusal(visit)
    if visit.reason:
        return
    try:
        if visit.robots is None:
            visit.fetched_robots = fetch_robots(fetcher, urls.origin(url), visit.delay)
            return
        reply = visit.reply = fetcher.get(
            url, visit.validators | visit.referer, any_type=visit.takes_any_type
        )
        if reply.redirect == url:
            reply = visit.reply = _with_session(visit, visit.robots, reply, fetcher)
    finally:
        visit.requested_at = time.time()

    if reply.redirect:
        visit.reason, visit.detail = "redirected", reply.redirect
    elif reply.status == 304 and visit.validators:
        visit.reason = "unchanged"
    elif 200 <= reply.status < 300:
        return
    elif visit.address.role == "sitemap" and not reply.retry_after:
        visit.reason = "no_sitemap"
    elif wall := soft_errors.of_refusal(reply):
        visit.reason = wall
    elif reply.status in (404, 410):
        visit.reason, visit.detail = "gone", str(reply.status)
    elif reply.status in (408, 429) or reply.status >= 500:
        raise FetchFailure("server_error", reply.status, retry_after=reply.retry_after)
    else:
        raise FetchFailure("http_error", reply.status)


def _with_session(visit: Visit, robots: Robots, reply: Reply, fetcher: Fetcher) -> Reply:
    """Some sites serve a page only under a session id in its address, which the frontier never holds."""
    exact, delay = reply.exact_redirect or reply.url, visit.delay
    is_usable = exact != reply.url and urls.host(exact) == urls.host(reply.url) and robots.allow(exact)
    if not is_usable or delay > LONGEST_WAIT:
        return reply
    time.sleep(delay)
    return replace(
        fetcher.get(exact, visit.validators | visit.referer, any_type=visit.takes_any_type), url=reply.url
    )


def _read(visit: Visit, reader: Reader, rendering: Rendering, ocr: Literal["now", "ask", "never"]) -> None:
    crawl, reply = visit.crawl, visit.reply
    assert reply
    if visit.is_sitemap:
        visit.sitemap = page_analysis.read_sitemap(reply.body, reply.url)
        visit.reason = "sitemap" if visit.sitemap.urls else "no_sitemap"
        return
    is_list = crawl.topic.mode == "index" and visit.address.role != "page"
    needs = LinkNeeds(
        crawl.topic.selector if is_list else None,
        context=not crawl.model.is_idle,
        doubtful_signs=rendering.is_possible_on(visit.address.host) or "#" in reply.url,
    )

    known = crawl.sites.known(reply.url)._replace(link_mark=visit.address.link_mark, person=visit.person)

    def read(body: bytes, content_type: str | None) -> Reading:
        return reader.read(
            body, url=reply.url, content_type=content_type, link_needs=needs, ocr=ocr, known=known
        )

    reading = rendering.improved(visit, read(reply.body, reply.content_type), read)
    content, directives = reading.content, header_directives(reply.headers)
    content.nofollow |= "nofollow" in directives
    content.links += page_analysis.forwardings(reply, content)
    soft_error = visit.reason or soft_errors.of_page(reading)
    if soft_error == "maintenance":
        raise FetchFailure("maintenance")
    visit.reading = reading
    if not visit.part_of:
        crawl.sites.note(reply.url, reading)
    if soft_error not in (None, "no_text", "forwards"):  # a wall's noindex is not about the page behind it
        visit.reason = soft_error
    elif content.noindex or "noindex" in directives:
        visit.reason = "noindex"
    elif is_list and soft_error != "forwards":
        visit.reason = "list" if page_analysis.has_entries(content, crawl.topic) else "no_entries"
    else:
        visit.reason = soft_error
    if not visit.reason:
        visit.verdict = crawl.relevance.judge(reading)
        if visit.verdict.on_topic and crawl.classifier:
            visit.chance = crawl.classifier.chance(reply.url, content.title, content.text)
