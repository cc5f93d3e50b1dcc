"""Fetches one address that an admin typed, outside any crawl."""

from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher, Reply
from shared.fetch.urls import typed_url
from shared.settings import Settings


def fetch_named(url: str, settings: Settings, *, trusted: bool = True) -> Reply:
    """Naming an address opens its host and port, as a seed does; its redirects get no such pass."""
    url = typed_url(url)
    with Fetcher(settings) as fetcher:
        fetcher.guard.grant([url] if trusted else [])
        reply = fetcher.follow(url)
    if reply.status != 200:
        raise FetchFailure("http_error", reply.status)
    return reply
