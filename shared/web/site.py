"""What the admin app and the search site add to the base app: accounts, forms, rate limits and health."""

import logging
from datetime import timedelta
from typing import Any, Literal

from flask import Flask, current_app, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_wtf import CSRFProtect

from shared.index.keeper import Index
from shared.store.database import DatabaseUnavailable
from shared.web import signin
from shared.web.app import base_app, error_page

log = logging.getLogger(__name__)


def site_app(service: Literal["frontend", "admin"], index: Index) -> Flask:
    database = index.database
    settings = database.settings
    app = base_app(service, settings)
    app.extensions["bole"] = index
    app.config.update(
        SECRET_KEY=settings.secret("session"),
        # Cookies ignore ports. So the two apps share a sign-in, and two installations must not share a name.
        SESSION_COOKIE_NAME=f"bole_{index.installation_id}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.url_of(service).startswith("https:"),
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
        WTF_CSRF_TIME_LIMIT=None,  # a form that took an afternoon to fill in is still good
    )
    limited = service == "frontend" and settings.rate_limit
    limiter = Limiter(
        get_remote_address,
        app=app,
        storage_uri="memory://",
        application_limits=[f"{settings.rate_limit}/minute"] if limited else [],
    )
    limiter.request_filter(lambda: request.endpoint in ("static", "healthz"))
    app.extensions["bole_limiter"] = limiter  # its decorators hold it only weakly
    CSRFProtect(app)
    signin.install(app, database, limiter)

    @app.get("/healthz")
    def healthz() -> dict[str, Any]:
        return {"service": service, "waiting_for_index": index.waiting()}

    @app.errorhandler(DatabaseUnavailable)
    def database_is_down(error: DatabaseUnavailable) -> tuple[Any, int]:
        log.error("%s", error)
        return error_page(503)

    return app


def current_index() -> Index:
    index: Index = current_app.extensions["bole"]
    return index
