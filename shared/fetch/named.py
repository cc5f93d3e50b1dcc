"""Fetches one address that an admin typed, outside any crawl."""

from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher, Reply
from shared.fetch.urls import typed_url
from shared.settings import Settings


def fetch_named(url: str, settings: Settings, *, trusted: bool = True) -> Reply:
    with Fetcher(settings) as fetcher:
        return fetch_named_by(fetcher, url, trusted=trusted)


def fetch_named_by(fetcher: Fetcher, url: str, *, trusted: bool) -> Reply:
    """Naming an address opens its host and port, as a seed does; its redirects get no such pass."""
    url = typed_url(url)
    fetcher.guard.grant([url] if trusted else [])
    reply = fetcher.follow(url)
    if reply.status != 200:
        raise FetchFailure("http_error", reply.status)
    return reply
