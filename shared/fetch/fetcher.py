"""One request and its reply, within limits of time and size. Safe to share between threads."""

import contextlib
import re
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib.metadata import version
from typing import Self
from urllib.parse import quote

from ada_url import join_url
from requests import PreparedRequest, RequestException, Response, Session
from requests.exceptions import ProxyError

from shared.fetch import downloads, urls
from shared.fetch.deadlines import Deadlines
from shared.fetch.failure import FetchFailure
from shared.fetch.guard import Guard
from shared.fetch.transport import GuardedAdapter, session_over
from shared.settings import Settings

ROBOT_NAME = "Bole"
MAX_REDIRECTS = 10
CONNECT_SECONDS = 10
_CHUNK = 64 * 1024
_PRINTABLE = bytes(range(33, 127))


@dataclass(frozen=True, slots=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes = b""

    @property
    def content_type(self) -> str | None:
        return self.headers.get("Content-Type")

    @property
    def redirect(self) -> str | None:
        return self.exact_redirect and urls.normalise(self.exact_redirect)

    @property
    def exact_redirect(self) -> str | None:
        """With its session id, and whatever else `normalise` takes out."""
        if self.status not in (301, 302, 303, 307, 308) or "Location" not in self.headers:
            return None
        try:  # escape the header's own bytes, whatever their encoding
            location = quote(self.headers["Location"].strip().encode("latin-1"), safe=_PRINTABLE)
            return join_url(self.url, location).partition("#")[0]
        except ValueError:
            return None

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to stay away."""
        value = self.headers.get("Retry-After", "").strip()
        if re.fullmatch(r"\d{1,12}(\.\d+)?", value, re.ASCII):
            return float(value)
        until = _moment(value)
        # Counted on the server's own clock, which may be wrong.
        return until and max(0.0, until - (_moment(self.headers.get("Date", "")) or time.time()))


def _moment(written: str) -> float | None:
    try:
        return parsedate_to_datetime(written).timestamp()
    except (ValueError, OverflowError):
        return None


class _SiteSession(Session):
    """Holds one site's cookies."""

    def get_redirect_target(self, resp: Response) -> None:
        """The caller follows redirects. Here, requests would read the body of one with no limit."""


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self.guard = Guard(settings.allow_private)
        self._settings = settings
        self._deadlines = Deadlines(settings.fetch_seconds)
        self._adapter = GuardedAdapter(self.guard, self._deadlines, settings.ca_file)
        self._timeout = min(settings.fetch_seconds, CONNECT_SECONDS), settings.fetch_seconds
        self._proxies = {"all": settings.proxy} if settings.proxy else {}
        self._session_of: Callable[[str], Session] = lru_cache(2000)(
            lambda _site: session_over(self._adapter, _SiteSession)
        )
        contact = f"; +{settings.crawl_contact}" if settings.crawl_contact else ""
        self._headers = {
            "User-Agent": f"Mozilla/5.0 (compatible; {ROBOT_NAME}/{version('bole-search')}{contact})",
            "Accept": "text/html,application/xhtml+xml,application/pdf,*/*;q=0.5",
            "Accept-Encoding": "gzip, deflate",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._adapter.close()
        self._deadlines.close()

    def get(self, url: str, headers: Mapping[str, str] | None = None, *, any_type: bool = False) -> Reply:
        """Ask once for a normalised address. Unless `any_type`, other downloads are dropped unread."""
        seconds = self._settings.fetch_seconds
        with self._deadlines.started() as deadline:
            try:
                reply = self._exchange(url, self._headers | dict(headers or {}), any_type)
            except (OSError, ValueError) as error:
                if not deadline.passed:
                    raise _explained(error, url, min(seconds, CONNECT_SECONDS)) from error
            # A reply of no stated length looks whole when the deadline cuts it.
            if deadline.passed:
                raise FetchFailure("timeout", f"{seconds:g}")
        return reply

    def follow(self, url: str, *, any_type: bool = False) -> Reply:
        """Ask, and follow redirects at once; the guard checks each."""
        for _ in range(MAX_REDIRECTS):
            reply = self.get(url, any_type=any_type)
            if not reply.redirect:
                return reply
            url = reply.redirect
        raise FetchFailure("redirect_loop")

    def _exchange(self, url: str, headers: dict[str, str], any_type: bool) -> Reply:
        if self._settings.proxy and not self.guard.names(*(target := urls.host_and_port(url))):
            self.guard.resolve(*target)
        session, request = self._session_of(urls.site(url)), PreparedRequest()
        request.method, request.url = "GET", url  # `prepare` would respell the address's escapes
        request.prepare_headers(headers)
        if len(session.cookies):
            request.prepare_cookies(session.cookies)
        with session.send(
            request, stream=True, allow_redirects=False, proxies=self._proxies, timeout=self._timeout
        ) as response:
            status = response.status_code
            try:
                body = (
                    b"".join(self._body(response, any_type)) if 200 <= status < 300 else _start_of(response)
                )
            except RequestException as error:
                raise _BrokenBody from error
            return Reply(url, status, response.raw.headers, body)  # which keep a repeated header's values

    def _body(self, response: Response, any_type: bool) -> Iterator[bytes]:
        headers, limit = response.headers, self._settings.max_file_mb
        if not any_type and downloads.declared_as_other_download(headers):
            raise FetchFailure("not_a_document", headers.get("Content-Type", ""))
        if (response.raw.length_remaining or 0) > limit * 2**20:
            raise FetchFailure("oversized", limit)
        size = 0
        for chunk in response.iter_content(_CHUNK):  # decompressed a chunk at a time
            if not any_type and not size and downloads.starts_as_other_download(headers, chunk):
                raise FetchFailure("not_a_document", headers["Content-Type"])
            size += len(chunk)
            if size > limit * 2**20:
                raise FetchFailure("oversized", limit)
            yield chunk


class _BrokenBody(OSError):
    """The server did answer, so the host is not to blame."""


def _start_of(response: Response) -> bytes:
    """Enough of an error page to recognise a captcha. The status holds even if the body is broken."""
    start = b""
    with contextlib.suppress(RequestException):
        for chunk in response.iter_content(_CHUNK):
            if len(start := start + chunk) >= _CHUNK:
                break
    return start


def _explained(error: BaseException, url: str, connect_seconds: float) -> FetchFailure:
    cause = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    words = getattr(cause, "verify_message", None) or getattr(cause, "strerror", None) or str(cause)[:200]
    if isinstance(error, ProxyError):
        return FetchFailure("proxy", words)
    if isinstance(cause, TimeoutError):
        return FetchFailure("timeout", f"{connect_seconds:g}")
    if isinstance(error, _BrokenBody | ValueError):
        return FetchFailure("broken_reply", words)
    if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
        return FetchFailure("tls", f"{urls.host(url)}: {words.rstrip('.')}")
    return FetchFailure("connection", words)
