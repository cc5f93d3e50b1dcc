"""Answers a page's requests in the browser's stead, by the rules that the spider itself obeys."""

import re
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from shared.fetch import urls
from shared.fetch.failure import PASSING, FetchFailure
from shared.fetch.fetcher import MAX_REDIRECTS, Fetcher, Reply
from shared.fetch.robots import Robots, fetch_robots
from shared.fetch.site_rules import Rules

MOST_REQUESTS = 150  # to draw a page; each press earns some more
REQUESTS_A_PRESS = 10
MOST_BYTES = 100 * 2**20
KEPT_BYTES, KEPT_SECONDS = 50 * 2**20, 3600  # of scripts, which a site's pages share
KEPT_SITES = 500

_DATA = ("xhr", "fetch")
_TRACKER = re.compile(
    r"(?i)analytics|googletag|doubleclick|googlesyndication|adservice|hm\.baidu|zz\.bdstatic|cnzz|umeng|51\.la"
    r"|facebook\.|hotjar|clarity\.ms|sentry|matomo|piwik|plausible|disqus|addthis|bshare|jiathis|captcha"
    r"|[/.](?:collect|track(?:er|ing)?|beacon|pixel|telemetry|metrics|stats?|ads?)\b"
)
_UNMASKER = re.compile(r"/cdn-cgi/")  # it would decode the addresses that a site hid from robots
_NOT_PASSED_ON = re.compile(
    r"host|user-agent|accept-encoding|connection|content-length|referer|sec-.*|proxy-.*"
)


@dataclass(frozen=True, slots=True)
class Order:
    """A page to draw, and the spider's rules for it."""

    document: Reply
    robots: Robots | None = None  # of its origin, if they are at hand
    delay: float = 0.0  # before the requests of each press
    rules: Rules = field(default_factory=Rules)
    is_glance: bool = False  # no page is turned, and no tab opened


class Part(NamedTuple):
    """A request that a page makes."""

    url: str
    kind: str  # as Playwright names resource types
    method: str
    headers: Mapping[str, str]
    data: bytes | None


@dataclass(slots=True)
class Memory:
    """What outlasts a page."""

    robots: dict[str, Robots] = field(default_factory=dict)  # by origin
    scripts: OrderedDict[str, tuple[float, Reply]] = field(default_factory=OrderedDict)
    led_to: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # by host and a control's label
    pressed_at: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def script(self, url: str) -> Reply | None:
        kept_at, reply = self.scripts.get(url, (0.0, None))
        return reply if time.time() - kept_at < KEPT_SECONDS else None

    def keep_script(self, url: str, reply: Reply) -> None:
        with self.lock:
            self.scripts[url] = time.time(), reply
            size = sum(len(each.body) + 10_000 for _at, each in self.scripts.values())
            while size > KEPT_BYTES:
                size -= len(self.scripts.popitem(last=False)[1][1].body) + 10_000


# Whether data comes from the site, from what the page was told before if it can, or from nowhere else.
# `queries` is the site, for requests that only ask.
Source = Literal["site", "queries", "memory_first", "memory"]


class Gateway:
    """For one page. `answer` may be called from many threads."""

    def __init__(self, fetcher: Fetcher, order: Order, memory: Memory) -> None:
        self.order = order
        self.memory = memory
        self.fetcher = fetcher
        self.bodies = [order.document.body]
        self.refused: list[str] = []
        self.trouble: FetchFailure | None = None
        self.is_spent = False
        self.has_asked = False  # whether the last press wanted data, by a request that only asks
        self._url = order.document.url
        self._source: Source = "site"
        self._told: dict[tuple[str, bytes | None], Reply] = {}
        self._requests, self._bytes = MOST_REQUESTS, MOST_BYTES
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._answered_at = self._open_at = time.monotonic()
        self._closed = threading.Event()

    def before_press(self, source: Source) -> None:
        """A press is a new page to the site, so its requests wait out the delay."""
        self._source, self._open_at = source, self._answered_at + self.order.delay
        self._requests += REQUESTS_A_PRESS
        self.has_asked = False
        self.memory.pressed_at = time.monotonic()

    def close(self) -> None:
        self._closed.set()

    def admits(self, part: Part) -> bool:
        """Whether the page may need it to be drawn, and has not had too much."""
        if not self._is_needed(part, part.url):
            return False
        self._requests -= 1
        self.is_spent |= self._requests < 0 or self._bytes < 0
        return not self.is_spent

    def answer(self, part: Part) -> Reply | None:
        """None for a refusal. Redirects are followed here, since the browser would follow them unseen."""
        key, is_data = (part.url, part.data), part.kind in _DATA
        is_query = self._only_asks(part)
        self.has_asked |= is_data and is_query
        is_closed = self._source == "memory" or (self._source == "queries" and not is_query)
        if is_data and (is_closed or (self._source == "memory_first" and key in self._told)):
            return self._told.get(key)
        try:
            reply = self._followed(part)
        except FetchFailure as failure:
            self._note(part, failure)
            return None
        if reply and (reply.status >= 500 or reply.status == 429):
            self._note(part, FetchFailure("server_error", reply.status, retry_after=reply.retry_after))
        elif reply:
            self.bodies.append(reply.body)
            self._bytes -= len(reply.body)
            self._told[key] = reply
        return reply

    def _only_asks(self, part: Part) -> bool:
        """A GET, or a POST to where the page has had its data from."""
        path = part.url.partition("?")[0]
        return part.method == "GET" or any(url.partition("?")[0] == path for url, _data in [*self._told])

    def _is_own(self, url: str) -> bool:
        return urls.site(url) == urls.site(self._url)

    def _is_needed(self, part: Part, url: str) -> bool:
        if part.kind not in ("script", *_DATA) or part.method not in ("GET", "POST"):
            return False
        if not url.startswith(("http://", "https://")) or "@" in urls.host(url) or _UNMASKER.search(url):
            return False
        is_query = part.method == "GET" or "json" in part.headers.get("content-type", "")
        return self._is_own(url) or (is_query and not _TRACKER.search(url.partition("?")[0]))

    def _followed(self, part: Part) -> Reply | None:
        url, data = part.url, (part.data or b"") if part.method == "POST" else None
        headers = {name: value for name, value in part.headers.items() if not _NOT_PASSED_ON.fullmatch(name)}
        for _ in range(MAX_REDIRECTS):
            with self._turns[urls.host(url)]:
                if self._closed.is_set() or not self._is_needed(part, url):
                    return None
                if not self._is_allowed(url):
                    self.refused.append(url)
                    return None
                reply = self._fetch(url, headers, data, is_script=part.kind == "script")
            if not (reply and reply.redirect and (target := reply.exact_redirect)):
                return reply
            if urls.origin(target) != urls.origin(url):
                headers = {
                    name: value for name, value in headers.items() if name in ("accept", "content-type")
                }
            url, data = target, data if reply.status in (307, 308) else None
        raise FetchFailure("redirect_loop")

    def _fetch(
        self, url: str, headers: dict[str, str], data: bytes | None, *, is_script: bool
    ) -> Reply | None:
        if is_script and (kept := self.memory.script(url)):
            return kept
        if self._closed.wait(self._open_at - time.monotonic()):
            return None
        try:
            reply = self.fetcher.get(url, headers | urls.referer(self._url, url), any_type=True, data=data)
        finally:
            self._answered_at = time.monotonic()
        if is_script and reply.status == 200:
            self.memory.keep_script(url, reply)
        return reply

    def _is_allowed(self, url: str) -> bool:
        origin, guard = urls.origin(url), self.fetcher.guard
        if self.order.rules.of(urls.host(url)).blocked:
            return False
        is_home = origin == urls.origin(self._url)
        # What an admin opened to the spider is not thereby open to a public page's scripts.
        if not (is_home or guard.is_public(url) or not guard.is_public(self._url)):
            return False
        robots = (is_home and self.order.robots) or self.memory.robots.get(origin)
        if not (robots and robots.is_fresh):
            if len(self.memory.robots) > KEPT_SITES:
                self.memory.robots.clear()
            robots = self.memory.robots[origin] = fetch_robots(self.fetcher, origin, 0)
        return robots.allow(url)

    def _note(self, part: Part, failure: FetchFailure) -> None:
        if failure.reason not in PASSING or not self._is_own(part.url):
            self.refused.append(part.url)
            return
        self.trouble = failure
        if failure.retry_after or failure.detail == "429":
            self.close()
