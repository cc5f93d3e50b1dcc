"""Ends calendars, growing paths and session ids by what they have in common: they bring nothing new.

No rule counts pages or depth, so a long roster, or thousands of pages under one pattern, finish.
"""

import re
from collections import Counter

from shared.extract.reading import Content
from shared.fetch import urls
from shared.topic import lists

PATTERN_PATIENCE = 70  # pages in a row with nothing new, under one address pattern
HOST_PATIENCE = 300  # ... and on one host, for traps that never repeat a pattern
REPEAT_COST = 5  # an exact repeat tries that patience faster
NUMBERED_LINES = 3  # this many unseen lines are news even if only their numbers are: a list of case numbers
PLENTY = 5  # new lines, after which the rest of a page needs no closer look
FOLDER_REPEATS = 5
MEMORY = 500_000  # lines; half are forgotten at a time

_DATE = re.compile(
    r"\b(?:(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b"
    r"\.?(?: \d{1,2}\b)?,?(?: \d{4}\b)?"
    r"|(?:星期|周)[一二三四五六日天]|[\d一二三四五六七八九十〇]+ ?[年月日]|\d+(?:[-/.:]\d+)+"
)
_ECHO = re.compile(r"(?:/[\w.~-]+){2,}/?|[a-z0-9_-]{16,}", re.ASCII)  # its own path, or a session id
_NUMBER = re.compile(r"\d+")
_LETTERS = re.compile(r"[^\W\d]{2}")


class Traps:
    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._seen_before: set[int] = set()
        self._streaks: Counter[str] = Counter()

    def observe(self, url: str, content: Content) -> bool:
        """Note a fetched page, and say whether it brought anything new."""
        lines = [content.title, *content.text[:20_000].split("\n"), *[link.anchor for link in content.links]]
        is_new = self._hold_news(self._unseen(lines))
        cost = 1 if self._unseen([str(hash(tuple(lines)))]) else REPEAT_COST
        if len(self._streaks) > MEMORY // 10:
            self._streaks.clear()
        for key in _family(url), urls.host(url):
            if is_new:
                self._streaks.pop(key, None)
            else:
                self._streaks[key] += cost
        return is_new

    def has_run_dry(self, url: str) -> bool:
        return (
            self._streaks[_family(url)] >= PATTERN_PATIENCE or self._streaks[urls.host(url)] >= HOST_PATIENCE
        )

    def _hold_news(self, lines: list[str]) -> bool:
        """Whether they differ from all before in more than dates, numbers and their own address."""
        worded = numbered = 0
        for line in sorted(lines, key=len):
            dateless = _DATE.sub("", _ECHO.sub("", line.lower()))
            worded += len(self._unseen([f"={_NUMBER.sub('', dateless)}"]))
            numbered += len(self._unseen([f"#{dateless}"] if _LETTERS.search(dateless) else []))
            if worded >= PLENTY:
                break
        return worded > 0 or numbered >= NUMBERED_LINES

    def _unseen(self, lines: list[str]) -> list[str]:
        by_hash = dict(zip(map(hash, lines), lines, strict=True))
        lately_unseen = set(by_hash) - self._seen
        self._seen |= lately_unseen
        unseen = lately_unseen - self._seen_before
        if len(self._seen) > MEMORY // 2:
            self._seen_before, self._seen = self._seen, set()
        return [by_hash[each] for each in unseen]


def repeats_itself(url: str) -> bool:
    """A relative link that is wrong adds the same folder again and again, whatever the pages then say."""
    if url.count("/") < 2 + FOLDER_REPEATS:
        return False
    folders = Counter(name for name in url.partition("?")[0].split("/")[3:] if name and not name.isdigit())
    return max(folders.values(), default=0) >= FOLDER_REPEATS


def _family(url: str) -> str:
    """The address's pattern, in which a path that repeats its own segments has not grown."""
    return "/".join(sorted(set(lists.pattern(url).split("/"))))
