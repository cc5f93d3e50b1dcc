"""Which addresses a topic's mode and patterns let in, and how near to a seed each lies."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from shared.fetch import urls
from shared.topic.topic import Topic

# What a link's score is multiplied by, so that a seed's own folder and host go first.
IN_FOLDER, ON_HOST, ELSEWHERE = 1.0, 0.6, 0.5


def _matcher(patterns: Iterable[str]) -> re.Pattern[str] | None:
    """A pattern matches anywhere in an address. * stands for any text, and a final $ for the end."""
    parts = []
    for pattern in patterns:
        *leading, last = map(re.escape, pattern.removesuffix("$").split("*"))
        # Atomic groups take each piece's first occurrence, so no pattern can make matching slow.
        parts.append(
            "".join(f"(?>.*?{piece})" for piece in leading) + f".*{last}" + "$" * pattern.endswith("$")
        )
    return re.compile("|".join(parts), re.IGNORECASE) if parts else None


def _without_scheme(url: str) -> str:
    return url.partition("://")[2]


class Scope:
    def __init__(self, topic: Topic) -> None:
        self._mode = topic.mode
        self._starts = {url for seed in topic.seeds for url in (seed.url, seed.landing) if url}
        self.hosts = {urls.host(url) for url in self._starts}
        self.sites = set(map(urls.site, self._starts))
        paths = (_without_scheme(url).partition("?")[0] for url in self._starts)
        # /cs is a folder too, though it has no slash yet; /cs/index.html is not.
        self._folders = tuple(re.sub(r"/[^/]*\.[^/]*$", "/", path) for path in paths)
        self._include, self._exclude = _matcher(topic.include), _matcher(topic.exclude)

    def is_on_site(self, url: str) -> bool:
        return urls.site(url) in self.sites

    def refusal(self, url: str, *, by_patterns: bool = True) -> str | None:
        """Why the address is out of scope, or None."""
        if url in self._starts:
            return None
        if self._mode == "vertical" and not self.is_on_site(url):
            return "other_site"
        if by_patterns and (self._include or self._exclude):
            spellings = {url, unquote(url)}
            if self._exclude and any(map(self._exclude.match, spellings)):
                return "excluded"
            if self._include and not any(map(self._include.match, spellings)):
                return "not_included"
        return None

    def nearness(self, url: str) -> float:
        if self._mode != "vertical" or _without_scheme(url).startswith(self._folders):
            return IN_FOLDER
        return ON_HOST if urls.host(url) in self.hosts else ELSEWHERE
