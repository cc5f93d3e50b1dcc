"""Sends requests to Elasticsearch by its official client, or to OpenSearch by that client's transport."""

import base64
from typing import Any
from urllib.parse import unquote, urlsplit

from elastic_transport import NdjsonSerializer, NodeConfig, TlsError, Transport, TransportError
from elasticsearch import ApiError, Elasticsearch

from shared.fetch.transport import tls_context
from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.settings import Settings

QUICK_SECONDS = 10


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
            ssl_context=tls_context(settings.search_ca_file) if secure else None,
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
            [node], max_retries=1, serializers={NdjsonSerializer.mimetype: NdjsonSerializer()}
        )
        self._official = Elasticsearch([node], max_retries=1)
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
            about = self._answer(*self._exchange("GET", "/", None, QUICK_SECONDS, official=False))
            if not isinstance(about, dict) or not isinstance(about.get("version"), dict):
                raise self._unavailable(_("it is neither Elasticsearch nor OpenSearch"))
            self._is_opensearch = about["version"].get("distribution") == "opensearch"
        status, answer = self._exchange(method, path, body, seconds, official=not self._is_opensearch)
        return None if status == 404 and missing_ok else self._answer(status, answer)

    def close(self) -> None:
        self._transport.close()
        self._official.close()

    def _exchange(
        self, method: str, path: str, body: Any, seconds: float, *, official: bool
    ) -> tuple[int, Any]:
        headers = dict(self._headers)
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if isinstance(body, list) else "application/json"
        try:
            if official:
                client = self._official.options(request_timeout=seconds)
                reply = client.perform_request(method, path, headers=headers, body=body)
                return reply.meta.status, reply.body
            meta, answer = self._transport.perform_request(
                method, path, headers=headers, body=body, request_timeout=seconds
            )
            return meta.status, answer
        except ApiError as error:
            return error.meta.status, error.body
        except TlsError as error:
            cause = _(
                "{cause}. Name its certificate authority in the search_ca_file setting", cause=error.message
            )
            raise self._unavailable(cause) from error
        except TransportError as error:
            raise self._unavailable(_("it does not answer")) from error

    def _answer(self, status: int, answer: Any) -> Any:
        if status in (401, 403):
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
