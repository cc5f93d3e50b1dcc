"""An organisation's country, from its name or its domain. Never the person's nationality."""

import re
from functools import cache
from urllib.parse import urlsplit

from shared.extract.people.facts import Found
from shared.text.word_lists import any_of, lists

_SUFFIXES = {"edu": "US", "gov": "US", "mil": "US", "uk": "GB"}
_ACADEMIC = re.compile(r"\.(?:edu|ac|gov)\.[a-z]{2}$|\.(?:edu|gov|mil)$")
# Sold to anybody, or not a country's.
_PLACELESS = {
    "io", "ai", "me", "co", "tv", "cc", "ly", "fm", "to", "eu", "sh", "gg", "ws", "is", "im", "so", "tk",
}  # fmt: skip


@cache
def _places() -> tuple[re.Pattern[str], dict[str, str]]:
    codes = {place: code for code, places in lists("places").items() for place in places}
    return re.compile(rf"(?<![a-z]){any_of(codes)}(?![a-z])"), codes


def find_country(organization: str, email: str, url: str) -> Found | None:
    expression, codes = _places()
    named = {codes[place] for place in expression.findall(organization.lower())}
    named -= {"CN"} if named & {"HK", "MO", "TW"} and len(named) > 1 else set()
    try:
        site = urlsplit(url).hostname or ""
    except ValueError:
        site = ""
    # A mailbox at a free provider says nothing about the employer.
    mail_host = email.partition("@")[2].lower()
    academic = [host for host in (mail_host, site) if _ACADEMIC.search(host)]
    if academic and (not named or _code(academic[0]) in named or len(named) > 1):
        return Found(_code(academic[0]), academic[0])
    if len(named) == 1:
        return Found(named.pop(), organization)
    return Found(_code(site), site) if organization and _code(site) else None


def _code(host: str) -> str:
    suffix = host.rpartition(".")[2]
    is_national = len(suffix) == 2 and suffix.isalpha() and suffix not in _PLACELESS
    return _SUFFIXES.get(suffix) or (suffix.upper() if is_national else "")
