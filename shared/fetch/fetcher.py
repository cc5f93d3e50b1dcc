"""One request and its reply, within limits of time and size. Safe to share between threads."""

import contextlib
import re
import ssl
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib.metadata import version
from typing import Self
from urllib.parse import quote

from ada_url import join_url
from requests import PreparedRequest, RequestException, Response, Session
from requests.cookies import get_cookie_header
from requests.exceptions import ProxyError

from shared.extract.routes import route_in
from shared.fetch import compression, downloads, urls
from shared.fetch.deadlines import Deadlines
from shared.fetch.failure import FetchFailure
from shared.fetch.guard import Guard
from shared.fetch.site_rules import Rules
from shared.fetch.transport import GuardedAdapter, UnknownIssuer, session_over
from shared.settings import Settings

ROBOT_NAME = "Bole"
MAX_REDIRECTS = 10
CONNECT_SECONDS = 10
_PRINTABLE = bytes(range(33, 127))
# By OpenSSL's codes for a certificate that fails, and its names for a handshake that does.
_TLS_FAULTS: dict[object, str] = {
    **dict.fromkeys([2, 18, 19, 21], "tls_authority"),
    **dict.fromkeys([9, 10], "tls_date"),
    **dict.fromkeys([62, 64], "tls_name"),
    **dict.fromkeys(["UNSUPPORTED_PROTOCOL", "TLSV1_ALERT_PROTOCOL_VERSION"], "tls_old"),
    **dict.fromkeys(["WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"], "tls_absent"),
}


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
        """With its session id, and whatever else `normalise` takes out. A route outlasts a redirect."""
        if self.status not in (301, 302, 303, 307, 308) or "Location" not in self.headers:
            return None
        try:  # escape the header's own bytes, whatever their encoding
            location = quote(self.headers["Location"].strip().encode("latin-1"), safe=_PRINTABLE)
            target, _mark, fragment = join_url(self.url, location).partition("#")
            return target + route_in(f"#{fragment}" if fragment else self.url)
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
    def __init__(self, settings: Settings, rules: Rules | None = None) -> None:
        self._rules = rules or Rules()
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
        self.user_agent = f"Mozilla/5.0 (compatible; {ROBOT_NAME}/{version('bole-search')}{contact})"
        self._headers = {
            "User-Agent": self.user_agent,
            "Accept": "text/html,application/xhtml+xml,application/pdf,*/*;q=0.5",
            "Accept-Encoding": "gzip, deflate",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._adapter.close()
        self._deadlines.close()

    def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        *,
        any_type: bool = False,
        data: bytes | None = None,
    ) -> Reply:
        """Ask once for a normalised address. Unless `any_type`, other downloads are dropped unread.

        `data` makes it a POST, by which a page's script asks for its list.
        """
        try:
            return self._ask(url, headers, any_type, data)
        except UnknownIssuer as unknown:
            from shared.fetch.certificates import complete_chain  # heavy, and seldom needed

            with contextlib.suppress(UnknownIssuer):
                if complete_chain(self._adapter.context, unknown.leaf, self._certificate_at):
                    return self._ask(url, headers, any_type, data)
            raise FetchFailure("tls_authority", urls.host(url)) from None

    def _certificate_at(self, url: str) -> bytes:
        for _ in range(MAX_REDIRECTS):
            reply = self._ask(url, None, True, None)
            if not reply.redirect:
                break
            url = reply.redirect
        if reply.status != 200:
            raise FetchFailure("http_error", reply.status)
        return reply.body

    def _ask(self, url: str, headers: Mapping[str, str] | None, any_type: bool, data: bytes | None) -> Reply:
        seconds = self._settings.fetch_seconds
        with self._deadlines.started() as deadline:
            try:
                reply = self._exchange(url, self._headers | dict(headers or {}), any_type, data)
            except (OSError, ValueError) as error:
                if not deadline.passed:
                    raise _explained(error, url, min(seconds, CONNECT_SECONDS)) from error
            # A reply of no stated length looks whole when the deadline cuts it.
            if deadline.passed:
                raise FetchFailure("timeout", f"{seconds:g}")
        return reply

    def cookies(self, url: str) -> dict[str, str]:
        """Those that a request for the address would carry."""
        request = PreparedRequest()
        request.url = url
        request.prepare_headers({})
        pairs = (get_cookie_header(self._session_of(urls.site(url)).cookies, request) or "").split("; ")
        return dict(pair.split("=", 1) for pair in pairs if "=" in pair)

    def follow(self, url: str, headers: Mapping[str, str] | None = None, *, any_type: bool = False) -> Reply:
        """Ask, and follow redirects at once; the guard and the sites' rules check each."""
        for _ in range(MAX_REDIRECTS):
            if self._rules.of(urls.host(url)).blocked:
                raise FetchFailure("blocked")
            reply = self.get(url, headers, any_type=any_type)
            if not reply.redirect:
                return reply
            url = reply.redirect
        raise FetchFailure("redirect_loop")

    def _exchange(self, url: str, headers: dict[str, str], any_type: bool, data: bytes | None) -> Reply:
        if self._settings.proxy and not self.guard.names(*(target := urls.host_and_port(url))):
            self.guard.resolve(*target)
        session, request = self._session_of(urls.site(url)), PreparedRequest()
        request.method = "GET" if data is None else "POST"
        request.url = url.partition("#")[0]  # `prepare` would respell the address's escapes
        request.prepare_headers(headers)
        if data is not None:
            request.prepare_body(data, None)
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
            except (RequestException, zlib.error) as error:
                raise _BrokenBody from error
            return Reply(url, status, response.raw.headers, body)  # which keep a repeated header's values

    def _body(self, response: Response, any_type: bool) -> Iterator[bytes]:
        headers, limit = response.headers, self._settings.max_file_mb
        if not any_type and downloads.declared_as_other_download(headers):
            raise FetchFailure("not_a_document", headers.get("Content-Type", ""))
        if (response.raw.length_remaining or 0) > limit * 2**20:
            raise FetchFailure("oversized", limit)
        size = 0
        for chunk in _chunks(response):
            if not any_type and not size and downloads.starts_as_other_download(headers, chunk):
                raise FetchFailure("not_a_document", headers["Content-Type"])
            size += len(chunk)
            if size > limit * 2**20:
                raise FetchFailure("oversized", limit)
            yield chunk


class _BrokenBody(OSError):
    """The server did answer, so the host is not to blame."""


def _chunks(response: Response) -> Iterator[bytes]:
    label = response.raw.headers.pop("Content-Encoding", "")  # or urllib3 would believe it
    return filter(None, compression.unpacked(response.iter_content(compression.CHUNK), label))


def _start_of(response: Response) -> bytes:
    """Enough of an error page to recognise a captcha. The status holds even if the body is broken."""
    start = b""
    with contextlib.suppress(RequestException, zlib.error):
        for chunk in _chunks(response):
            if len(start := start + chunk) >= compression.CHUNK:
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
        if reason := _TLS_FAULTS.get(getattr(cause, "verify_code", None) or getattr(cause, "reason", None)):
            return FetchFailure(reason, urls.host(url))
        return FetchFailure("tls", f"{urls.host(url)}: {words.rstrip('.')}")
    return FetchFailure("connection", words)
