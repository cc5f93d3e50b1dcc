"""Sends requests to Elasticsearch by its official client, or to OpenSearch by that client's transport."""

import base64
import random
import ssl
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from elastic_transport import (
    ApiResponseMeta,
    NdjsonSerializer,
    NodeConfig,
    TlsError,
    Transport,
    TransportError,
)
from elasticsearch import ApiError, Elasticsearch

from shared.fetch.transport import tls_context
from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.settings import Settings

QUICK_SECONDS = 10
BUSY = 429
LONGEST_PAUSE = 10
_GATEWAY_FAULTS = (502, 503, 504)


def attempts(seconds: float) -> Iterator[None]:
    """The first at once, the rest after growing pauses that add up to at most half of `seconds`."""
    yield
    pause, left = 0.1, seconds / 2
    while pause <= left:
        time.sleep(pause * random.uniform(0.5, 1))  # so that clients turned away together return apart
        yield
        pause, left = min(2 * pause, LONGEST_PAUSE), left - pause


def _reason(answer: Any) -> str:
    """The server's own words for an error."""
    error = answer.get("error", answer) if isinstance(answer, dict) else answer
    words = (error.get("reason") or error) if isinstance(error, dict) else error
    return " ".join(str(words or "").split())[:500]


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    context = tls_context(ca_file)
    if ca_file:
        # Python 3.13 demands keyUsage of an authority, and Elasticsearch long made its own without.
        # Signatures, dates and the host's name are still checked.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


class Cluster:
    def __init__(self, settings: Settings) -> None:
        url = urlsplit(settings.search_url or "")
        secure = url.scheme == "https"
        self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
        node = NodeConfig(
            url.scheme,
            url.hostname or "",
            url.port or (443 if secure else 9200),
            path_prefix=url.path,
            ssl_context=_tls_context(settings.search_ca_file) if secure else None,
        )
        self._headers = {"accept": "application/json"}
        if settings.search_api_key:
            self._headers["authorization"] = f"ApiKey {settings.search_api_key}"
        elif user := settings.search_user or unquote(url.username or ""):
            password = settings.search_password or unquote(url.password or "")
            self._headers["authorization"] = (
                f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}"
            )
        # One retry, for a kept-alive connection that the server closed. The outbox does the rest.
        self._transport = Transport(
            [node],
            max_retries=1,
            retry_on_status=_GATEWAY_FAULTS,
            serializers={NdjsonSerializer.mimetype: NdjsonSerializer()},
        )
        self._official = Elasticsearch([node], max_retries=1, retry_on_status=_GATEWAY_FAULTS)
        self._our_indices = f"/{settings.index_name}-*/_alias"
        self._is_opensearch: bool | None = None

    def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        seconds: float = QUICK_SECONDS,
        missing_ok: bool = False,
    ) -> Any:
        """The answer's JSON; None for a 404 that is `missing_ok`. A list is sent as NDJSON."""
        if self._is_opensearch is None:
            self.identify()
        meta, answer = self._patiently(method, path, body, seconds, official=not self._is_opensearch)
        return None if meta.status == 404 and missing_ok else self._answer(meta, answer)

    def identify(self) -> None:
        """Learn which product answers, and that it lets us in."""
        # Not by `GET /`, for which an Elasticsearch account needs a privilege on the whole cluster.
        meta, answer = self._patiently("GET", self._our_indices)
        if meta.status != 404:
            self._answer(meta, answer)
        if meta.headers.get("x-elastic-product") == "Elasticsearch":
            self._is_opensearch = False
            return
        match self._answer(*self._patiently("GET", "/")):
            case {"version": {"distribution": "opensearch"}}:
                self._is_opensearch = True
            case _other:
                raise self._unavailable(_("it is neither Elasticsearch nor OpenSearch"))

    def close(self) -> None:
        self._transport.close()
        self._official.close()

    def _patiently(
        self,
        method: str,
        path: str,
        body: Any = None,
        seconds: float = QUICK_SECONDS,
        *,
        official: bool = False,
    ) -> tuple[ApiResponseMeta, Any]:
        for _attempt in attempts(seconds):
            meta, answer = self._exchange(method, path, body, seconds, official=official)
            if meta.status != BUSY:
                break
        return meta, answer

    def _exchange(
        self, method: str, path: str, body: Any, seconds: float, *, official: bool
    ) -> tuple[ApiResponseMeta, Any]:
        headers = dict(self._headers)
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if isinstance(body, list) else "application/json"
        try:
            if official:
                client = self._official.options(request_timeout=seconds)
                reply = client.perform_request(method, path, headers=headers, body=body)
                return reply.meta, reply.body
            meta, answer = self._transport.perform_request(
                method, path, headers=headers, body=body, request_timeout=seconds
            )
            return meta, answer
        except ApiError as error:
            return error.meta, error.body
        except TlsError as error:
            cause = _(
                "{cause}. Name its certificate authority in the search_ca_file setting", cause=error.message
            )
            raise self._unavailable(cause) from error
        except TransportError as error:
            raise self._unavailable(_("it does not answer")) from error

    def busy(self, answer: Any) -> SearchUnavailable:
        return self._unavailable(_("it keeps turning work away (429): {reason}", reason=_reason(answer)))

    def _answer(self, meta: ApiResponseMeta, answer: Any) -> Any:
        status = meta.status
        if status == BUSY:
            raise self.busy(answer)
        if status == 403:
            raise self._unavailable(_("it forbids this (403): {reason}", reason=_reason(answer)))
        if status == 401:
            raise self._unavailable(
                _(
                    "it refuses us ({status}). Check search_user and search_password, or search_api_key",
                    status=status,
                )
            )
        if status >= 300:
            raise self._unavailable(f"{status} {str(answer)[:300]}")
        return answer

    def _unavailable(self, cause: str) -> SearchUnavailable:
        return SearchUnavailable(
            _("The search server at {address} can't be used: {cause}.", address=self.address, cause=cause)
        )
