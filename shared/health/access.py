"""Who may see a process's inner state: someone on its machine, or the holder of a token."""

import hmac
from urllib.parse import urlsplit

from werkzeug import Request

from shared.settings import SERVICES, Settings

PROBE_HEADER = "Bole-Probe"  # turns /healthz from a sign of life into a test of the work; holds the token

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def probe_token(settings: Settings) -> str:
    return settings.metrics_token or settings.secret("monitor")


def holds_token(sent: str | None, token: str) -> bool:
    return hmac.compare_digest((sent or "").encode(), token.encode())


def is_local(request: Request, settings: Settings) -> bool:
    """A proxy on this machine makes everyone look local. So with any sign of one, nobody is."""
    hosts = [urlsplit(settings.url_of(each)).hostname for each in SERVICES]
    hosts += [request.remote_addr, urlsplit(f"//{request.host}").hostname]
    return (
        all(host in _LOOPBACK for host in hosts)
        and not settings.trusted_proxy
        and not any(name in request.headers for name in _PROXY_HEADERS)
        and request.environ.get("SERVER_PROTOCOL") != "HTTP/1.0"  # as a bare nginx proxy_pass speaks
    )
