"""Spreads effort away from the folders that yield nothing.

The link model can't: once it expects little of a folder, each miss there teaches it next to nothing.
"""

import math
import zlib
from collections.abc import Iterable
from functools import lru_cache

from shared.fetch import urls
from shared.topic import lists

PATIENCE = 8  # misses in a row, after which a folder's links are worth half
PROMISED_DOUBT = 0.3  # a link to a roster, or from a seed, is worth a try even in a dry folder
GUESS_DECAY = 0.4
DEEPEST = 5
MOST_FOLDERS = 20_000


class DryFolders:
    def __init__(self, streaks: Iterable[tuple[int, int]]) -> None:
        self.streaks = dict(streaks)

    def note(self, url: str, features: list[str], *, has_paid: bool) -> None:
        if len(self.streaks) > MOST_FOLDERS:
            self.streaks = {key: streak // 2 for key, streak in self.streaks.items() if streak > PATIENCE}
        for key in _guesses(url, features) or _folders(url.partition("?")[0].rpartition("/")[0]):
            streak = self.streaks.pop(key, 0)
            if not has_paid:
                self.streaks[key] = streak + 1

    def share(self, url: str, features: list[str], score: float) -> float:
        """Of its score that a link keeps. The likelier it is, the less its neighbours' misses say of it."""
        keys = _guesses(url, features) or _folders(url.partition("?")[0].rpartition("/")[0])
        misses: int = sum(self.streaks.get(key, 0) for key in keys)
        if "above" in features:  # a site's folders have pages or they don't
            return GUESS_DECAY**misses
        doubt = (1 - score) * (PROMISED_DOUBT if {"hub@anchor", "seed's"}.intersection(features) else 1)
        return math.pow(PATIENCE / (PATIENCE + misses), doubt)


def _guesses(url: str, features: list[str]) -> set[int]:
    """A host's guessed home pages count as one folder, and its other guesses as another."""
    return {zlib.crc32(f"{urls.host(url)} {'home' in features}".encode())} if "above" in features else set()


@lru_cache(5000)
def _folders(path: str) -> set[int]:
    """It and those over it, as they are spelt and with their numbers blanked. Hashed: one may be a name."""
    spellings = path.partition("://")[2].lower().split("/"), lists.pattern(path).split("/")
    names = ("/".join(parts[:end]) for parts in spellings for end in range(2, min(len(parts), DEEPEST) + 1))
    return {zlib.crc32(name.encode()) for name in names}
