"""What the profiles of one site have in common: the lines of its template, and mostly an employer."""

import re
from collections import Counter, deque
from typing import NamedTuple
from urllib.parse import urlsplit

from shared.extract.reading import Known, Reading

_REMEMBERED, _FEWEST = 8, 3  # people of a site
_MOST_SITES = 2000
_AGREEMENT = 0.75  # the share of them that an owner employs


class _Seen(NamedTuple):
    name: str
    employer: str
    lines: frozenset[int]


def _site(url: str) -> tuple[str, str]:
    """A host may serve many departments, each in a folder of its own, and home pages that share nothing."""
    parts = urlsplit(url)
    folder = re.match(r"/[^/]*(?=/.)", parts.path)
    return parts.netloc, folder[0] if folder else ""


class SiteMemory:
    """Only one thread visits a host at a time. It lasts as long as the crawl, and is never stored."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str], deque[_Seen]] = {}

    def note(self, url: str, reading: Reading) -> None:
        if not (reading.is_profile and reading.person and reading.edge_lines):
            return
        if len(self._seen) >= _MOST_SITES:
            self._seen = {}
        profile, seen = reading.person.profile, self._seen.setdefault(_site(url), deque(maxlen=_REMEMBERED))
        if (name := profile.get("name")) and all(name != each.name for each in seen):
            seen.append(_Seen(name, profile.get("organization", ""), reading.edge_lines))

    def known(self, url: str) -> Known:
        seen = list(self._seen.get(_site(url), ()))
        if len(seen) < _FEWEST:
            return Known()
        template = frozenset.intersection(*(each.lines for each in seen))
        employers = Counter(each.employer for each in seen if each.employer)
        owner, count = next(iter(employers.most_common(1)), ("", 0))
        is_owner = count >= max(_FEWEST - 1, _AGREEMENT * employers.total())
        return Known(template=template, owner=owner if is_owner else "")
