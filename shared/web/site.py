"""What the admin app and the search site add to the base app: accounts, forms, rate limits and health."""

import logging
from typing import Any, Literal

from flask import Flask, current_app, request
from flask_limiter import Limiter
from flask_wtf import CSRFProtect

from shared.index.keeper import Index
from shared.store import sessions
from shared.store.accounts import MIN_PASSWORD
from shared.store.database import DatabaseUnavailable
from shared.web import signin, throttle
from shared.web.app import base_app, error_page

log = logging.getLogger(__name__)


def site_app(service: Literal["frontend", "admin"], index: Index) -> Flask:
    database = index.database
    settings = database.settings
    app = base_app(service, settings)
    app.extensions["bole"] = index
    app.config.update(
        SECRET_KEY=sessions.signing_key(database),
        # Cookies ignore ports. So the two apps share a sign-in, and two installations must not share a name.
        SESSION_COOKIE_NAME=f"bole_{index.installation_id}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.url_of(service).startswith("https:"),
        PERMANENT_SESSION_LIFETIME=sessions.SESSION_SECONDS,
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # a form that took an afternoon to fill in is still good
    )
    app.jinja_env.globals.update(
        can_mail=bool(settings.smtp_url),
        members_only=settings.members_only,
        min_password=MIN_PASSWORD,
        search_site="" if service == "frontend" else settings.url_of("frontend"),
    )
    signin.identify_requests(app, database)
    limiter = throttle.install(app, database, settings.rate_limit if service == "frontend" else 0)
    csrf = CSRFProtect(app)
    # The API changes nothing, and no other site can read its replies.
    app.before_request(lambda: None if signin.is_api_request() or not request.endpoint else csrf.protect())
    signin.add_pages(app, database, limiter)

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


def limiter_of(app: Flask) -> Limiter:
    limiter: Limiter = app.extensions["bole_limiter"]
    return limiter
