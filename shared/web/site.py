"""What the admin app and the search site add to the base app: accounts, forms, rate limits and health."""

import logging
from typing import Any, Literal

from flask import Flask, current_app, request
from flask_limiter import Limiter
from flask_wtf import CSRFProtect

from shared.index.indexer import Index
from shared.store import waiting
from shared.store.accounts import MIN_PASSWORD
from shared.store.database import DatabaseBusy, DatabaseUnavailable, WrongErasureKey
from shared.web import signin, throttle
from shared.web.app import base_app, error_page

log = logging.getLogger(__name__)


def site_app(service: Literal["frontend", "admin"], index: Index) -> Flask:
    database = index.database
    settings = database.settings
    app = base_app(service, settings)
    app.extensions["bole"] = index
    signin.configure_cookies(app, database, service)
    app.jinja_env.globals.update(
        can_mail=bool(settings.smtp_url),
        members_only=settings.members_only,
        min_password=MIN_PASSWORD,
        search_site="" if service == "frontend" else settings.url_of("frontend"),
    )
    signin.identify_requests(app, database)

    @app.before_request
    def be_impatient() -> None:
        waiting.in_request.set(True)
        waiting.is_outsider.set(service != "admin" or not signin.current_member())

    @app.teardown_request
    def be_patient(_error: object) -> None:
        waiting.in_request.set(False)
        waiting.is_outsider.set(False)

    limiter = throttle.install(app, database, settings.rate_limit if service == "frontend" else 0)
    app.config["WTF_CSRF_CHECK_DEFAULT"] = False
    csrf = CSRFProtect(app)

    @app.before_request
    def check_the_forms_token() -> None:
        # The API changes nothing, and no other site can read its replies.
        if request.endpoint and not signin.is_api_request():
            csrf.protect()

    signin.add_pages(app, database, limiter)

    @app.get("/healthz")
    def healthz() -> dict[str, Any]:
        return {"service": service, "waiting_for_index": index.waiting()}

    @app.errorhandler(DatabaseUnavailable)
    def database_is_down(error: DatabaseUnavailable) -> tuple[Any, int]:
        if isinstance(error, DatabaseBusy):
            log.error("%s", error.in_full)
            return error_page(503, str(error))
        log.error("%s", error)
        is_for_curators = service == "admin" and isinstance(error, WrongErasureKey)
        return error_page(503, str(error) if is_for_curators else None)

    return app


def current_index() -> Index:
    index: Index = current_app.extensions["bole"]
    return index


def limiter_of(app: Flask) -> Limiter:
    limiter: Limiter = app.extensions["bole_limiter"]
    return limiter
