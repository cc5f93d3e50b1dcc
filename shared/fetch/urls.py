"""One spelling for each web address."""

import re
from functools import cache, lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from ada_url import URL, join_url
from publicsuffixlist import PublicSuffixList

from shared.errors import BoleError
from shared.extract.routes import route_in
from shared.i18n import _

MAX_LENGTH = 2000  # PostgreSQL can't index much more

# Parameters that name the visitor or the campaign, never the page.
_NOISE = re.compile(
    r"(?i)(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|spm|[aj]sessionid|phpsessid|aspsessionid\w*)="
    r"|session_?id=.{12}"  # a short one numbers a conference's or a parliament's sessions
)
_SESSION_IN_PATH = re.compile(r"(?i);jsessionid=[^/?]*")
_START = (
    r"(?:https?://|(?:[\w-]+\.)+(?!s?html?\b|php|aspx?|jsp|pdf|docx?)[a-z]{2,}"
    r"(?:[:/\s,;、，；]|$)|(?:\d+\.){3}\d|localhost)"
)
_NUMBER = r"(?:[(（]?\d{1,3}(?:[)）、．]|\.(?=\s|http|www))|[-*•])\s*"
# A space or comma may be part of an address, so it parts two only where another plainly starts.
_BETWEEN = re.compile(
    rf"(?i)^[\s,;、，；]*(?:{_NUMBER})?|[\s,;、，；。]+$"
    rf"|(?:[\s、，；][\s,;、，；]*(?:{_NUMBER}|(?:和|及|与|and) )?(?={_START}))"
    rf"|[,;]\s*(?=https?://|www\.)|[,;]\s+(?={_START})"
)


@lru_cache(maxsize=20_000)  # a site's menus repeat on every page
def normalise(url: str) -> str | None:
    """Without password, tracking parameters or any fragment but a route; None if it is no web address."""
    try:
        parsed = URL(url)
    except ValueError:
        return None
    if parsed.protocol not in ("http:", "https:"):
        return None
    query = "&".join(pair for pair in parsed.search[1:].split("&") if pair and not _NOISE.match(pair))
    clean = parsed.origin + _SESSION_IN_PATH.sub("", parsed.pathname) + (f"?{query}" if query else "")
    clean += route_in(parsed.hash) if "#" in url else ""
    return clean if len(clean) <= MAX_LENGTH else None


def split_addresses(text: str) -> list[str]:
    """As people list them: on lines, numbered or not, or between spaces, commas and 、."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [each for line in lines for each in _BETWEEN.split(line) if each]


def joined(base: str, written: str) -> str | None:
    """Normalised."""
    try:
        return normalise(join_url(base, written))
    except ValueError:
        return None


def typed_url(text: str) -> str:
    """The address that a person typed, who may have left out the scheme."""
    text = text.strip()
    if "://" not in text and re.match(r"[\w.-]+\.\w+(:\d+)?(/|$)|localhost\b", text):
        text = ("http://" if re.match(r"localhost\b|[\d.]+(:|/|$)", text) else "https://") + text
    if url := normalise(text):
        return url
    raise BoleError(
        _("{text} is not a web address. It should start with http:// or https://.", text=text[:200])
    )


def referer(source: str, target: str) -> dict[str, str]:
    """The header that a browser sends, but only within a site."""
    if origin(source) == origin(target):
        return {"Referer": source.partition("#")[0]}
    is_downgrade = source.startswith("https:") and target.startswith("http:")
    return {} if is_downgrade or site(source) != site(target) else {"Referer": f"{origin(source)}/"}


def origin(url: str) -> str:
    """Scheme, host and port of a normalised address."""
    return url[: url.index("/", 8)]


def host(url: str) -> str:
    """Host, with its port if that is unusual, of a normalised address: the unit of politeness."""
    return url.split("/", 3)[2]


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


@cache
def _suffixes(in_punycode: bool) -> PublicSuffixList:
    return PublicSuffixList(accept_encoded_idn=in_punycode)  # which is most of the time that it takes


def site(url: str) -> str:
    return registrable_domain(host(url))


@lru_cache(maxsize=20_000)
def registrable_domain(host_with_port: str) -> str:
    """x.edu.cn for faculty.x.edu.cn. An IP address or a bare name is its own domain."""
    name = urlsplit(f"//{host_with_port}").hostname or ""
    try:
        return str(ip_address(name))
    except ValueError:
        return str(_suffixes("xn--" in name).privatesuffix(name) or name)
