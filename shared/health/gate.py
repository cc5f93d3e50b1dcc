"""Answers /metrics and the monitor's probe in front of an app, whose sign-in and rate limit don't apply."""

import contextlib
import time
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from prometheus_client import make_wsgi_app
from prometheus_client.registry import Collector
from werkzeug import Request, Response

from shared.health import access, metrics
from shared.health.report import Disk, Report
from shared.i18n import _
from shared.settings import Settings

SelfTest = Callable[[float], Report]  # within this many seconds
SHARE_OF_DEADLINE = 0.8  # the rest is for the reply to arrive


class Gate:
    def __init__(
        self, app: Flask, settings: Settings, figures: Collector, self_test: SelfTest | None
    ) -> None:
        registry = metrics.registry_of(app, settings.home)
        registry.register(figures)
        self._metrics = make_wsgi_app(registry)
        self._app = app.wsgi_app
        self._settings = settings
        self._self_test = self_test
        self._token = access.probe_token(settings)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ[metrics.STARTED] = time.monotonic()
        request, answer = Request(environ, populate_request=False, shallow=True), self._app
        if request.path == "/metrics":
            bearer = request.authorization.token if request.authorization else None
            answer = self._refusal(request, bearer) or self._metrics
        elif request.path == "/healthz" and self._self_test and access.PROBE_HEADER in request.headers:
            token = request.headers[access.PROBE_HEADER]
            answer = self._refusal(request, token) or self._probe(self._self_test)
        return answer(environ, start_response)

    def _refusal(self, request: Request, token: str | None) -> Response | None:
        if access.holds_token(token, self._token) or access.is_local(request, self._settings):
            return None
        return Response(_("This needs the token in the metrics_token setting."), 403)

    def _probe(self, self_test: SelfTest) -> Response:
        report = self_test(self._settings.probe_deadline_seconds * SHARE_OF_DEADLINE)
        with contextlib.suppress(OSError):
            report.disk = Disk.of(self._settings.home)
        status = 200 if report.state in ("working", "idle") else 503
        return Response(report.model_dump_json(), status, {"Cache-Control": "no-store"}, "application/json")


def install(app: Flask, settings: Settings, figures: Collector, self_test: SelfTest | None = None) -> None:
    app.wsgi_app = Gate(app, settings, figures, self_test)  # type: ignore[method-assign]
