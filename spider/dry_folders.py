"""Spreads effort away from the folders that yield nothing.

The link model can't: once it expects little of a folder, each miss there teaches it next to nothing.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

from shared.topic import lists

PATIENCE = 4  # misses in a row, after which a folder's links are worth half
DEEPEST = 5
MOST_FOLDERS = 20_000


class DryFolders:
    def __init__(self, streaks: Iterable[tuple[int, int]]) -> None:
        self.streaks = dict(streaks)

    def note(self, url: str, *, has_paid: bool) -> None:
        if len(self.streaks) > MOST_FOLDERS:
            self.streaks = {key: streak // 2 for key, streak in self.streaks.items() if streak > PATIENCE}
        for key in _folders(url.partition("?")[0].rpartition("/")[0]):
            streak = self.streaks.pop(key, 0)
            if not has_paid:
                self.streaks[key] = streak + 1

    def share(self, url: str) -> float:
        """Of its score that a link keeps. Each dry folder over it takes some."""
        keys = _folders(url.partition("?")[0].rpartition("/")[0])
        return PATIENCE / (PATIENCE + sum(self.streaks.get(key, 0) for key in keys))


@lru_cache(5000)
def _folders(path: str) -> set[int]:
    """It and those over it, as they are spelt and with their numbers blanked. Hashed: one may be a name."""
    spellings = path.partition("://")[2].lower().split("/"), lists.pattern(path).split("/")
    names = ("/".join(parts[:end]) for parts in spellings for end in range(2, min(len(parts), DEEPEST) + 1))
    return {zlib.crc32(name.encode()) for name in names}
