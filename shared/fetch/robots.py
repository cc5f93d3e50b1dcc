"""robots.txt, as RFC 9309 has it."""

import re
import time
from collections.abc import Mapping

from protego import Protego
from urllib3 import HTTPHeaderDict

from shared.fetch import urls
from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import ROBOT_NAME, Fetcher

FRESH_SECONDS = 24 * 3600
MAX_BYTES = 512 * 1024
MAX_REDIRECTS = 5
MAX_CRAWL_DELAY = 24 * 3600


class Robots:
    def __init__(self, rules: str, fetched_at: float) -> None:
        self.rules = rules
        self.fetched_at = fetched_at
        self._parsed = Protego.parse(rules)

    @property
    def is_fresh(self) -> bool:
        return abs(time.time() - self.fetched_at) < FRESH_SECONDS

    @property
    def delay(self) -> float:
        return min(self._parsed.crawl_delay(ROBOT_NAME) or 0.0, MAX_CRAWL_DELAY)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._parsed.sitemaps)

    def allow(self, url: str) -> bool:
        return bool(self._parsed.can_fetch(url.partition("#")[0], ROBOT_NAME))


def fetch_robots(fetcher: Fetcher, origin: str, delay: float) -> Robots:
    """A missing file allows everything. A server that can't say raises, for then nothing may be fetched."""
    url = f"{origin}/robots.txt"
    for hop in range(MAX_REDIRECTS + 1):
        try:
            reply = fetcher.get(url, any_type=True)
        except FetchFailure as failure:
            if failure.reason == "oversized" or (hop and failure.reason == "private_address"):
                break
            raise
        if reply.status >= 500 or reply.status == 429:
            raise FetchFailure("robots_unreachable", reply.status, retry_after=reply.retry_after)
        if not reply.redirect:
            rules = reply.body[:MAX_BYTES].decode("utf-8-sig", "replace") if reply.status < 300 else ""
            return Robots(rules.replace("\x00", ""), time.time())
        if urls.host(reply.redirect) == urls.host(url):
            time.sleep(delay)
        url = reply.redirect
    return Robots("", time.time())


def header_directives(headers: Mapping[str, str]) -> set[str]:
    """What X-Robots-Tag asks of us. Another robot's name holds to the end of its own header."""
    name, directives = "X-Robots-Tag", set()
    for header in headers.getlist(name) if isinstance(headers, HTTPHeaderDict) else [headers.get(name, "")]:
        ours = True
        for part in header.lower().split(","):
            if addressed := re.match(r"\s*(?!unavailable_after|max-)([a-z][\w-]*)\s*:(.*)", part):
                ours, part = addressed[1] == ROBOT_NAME.lower(), addressed[2]
            if ours and ":" not in part:  # "max-image-preview: none" forbids nothing
                directives.update(part.split())
    return directives | {"noindex", "nofollow"} if "none" in directives else directives
