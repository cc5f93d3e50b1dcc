"""Remembers which links have been put to the frontier. Most of a page's are its site's menus over again."""

from collections.abc import Hashable, Iterable, Mapping

from shared.extract.reading import Link
from shared.fetch import urls

MEMORY = 100_000  # links; then all are forgotten, which costs only time


class DupeFilter:
    """Unless `by_words`, one address is one link, however it is worded."""

    def __init__(self, *, by_words: bool) -> None:
        self._by_words = by_words
        self._ids: dict[int, int] = {}  # of the address, by the link's hash; 0 if it has none

    def sift(self, links: Iterable[Link], page_worth: Hashable) -> tuple[dict[int, Link], list[int]]:
        """The new links by their keys, and the others' addresses.

        `page_worth` is all that their page adds to their worth: a link from a better page is a new one.
        """
        fresh: dict[int, Link] = {}
        targets: list[int] = []
        ids, page, by_words = self._ids, hash(page_worth), self._by_words
        for link in links:
            key = hash((page, link.url, link.nofollow, by_words and (link.anchor, link.kind, link.rel_next)))
            if (target := ids.get(key)) is None:
                fresh.setdefault(key, link)
            elif target:
                targets.append(target)
        return fresh, targets

    def note(self, fresh: Mapping[int, Link], ids: Mapping[str, int]) -> None:
        """`ids` go by normalised addresses."""
        if len(self._ids) > MEMORY:
            self.clear()
        for key, link in fresh.items():
            self._ids[key] = 0 if link.nofollow else ids.get(urls.normalise(link.url) or "", 0)

    def clear(self) -> None:
        self._ids = {}
