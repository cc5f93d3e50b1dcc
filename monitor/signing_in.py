"""The status page shares the apps' sign-in while the database lives, and does without when it is dead."""

from functools import partial
from typing import Any

import sqlalchemy as sql
from flask import Flask, Request, abort, request, session
from flask.sessions import NullSession, SecureCookieSession, SecureCookieSessionInterface
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_wtf import CSRFProtect

from monitor.watch import Watch
from shared import deadline
from shared.i18n import _
from shared.store.accounts import Account
from shared.store.database import DatabaseUnavailable
from shared.web import signin
from shared.web.app import error_page

DATABASE_SECONDS = 5  # then the page is shown as to a visitor


class _CookiesWhileTheDatabaseLives(SecureCookieSessionInterface):
    def __init__(self, watch: Watch) -> None:
        self._watch = watch

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if request.path.startswith(("/healthz", "/static/")):
            return None
        if any(incident.subject == "database" for incident in self._watch.file.read().open_incidents):
            return None
        try:
            configuring = partial(signin.configure_cookies, app, self._watch.database, "monitor")
            deadline.begin(configuring).result(DATABASE_SECONDS)
        except (TimeoutError, DatabaseUnavailable, sql.exc.SQLAlchemyError):
            return None
        return super().open_session(app, request)


def install(app: Flask, watch: Watch) -> CSRFProtect:
    app.session_interface = _CookiesWhileTheDatabaseLives(watch)
    app.jinja_env.globals.update(search_site=watch.settings.url_of("frontend"))
    signin.identify_requests(app, watch.database)

    @app.before_request
    def refuse_without_the_database() -> Any:
        needs_accounts = (
            request.endpoint in ("sign_in", "sign_out", "drafts") or request.blueprint == "operate"
        )
        return _no_accounts() if needs_accounts and isinstance(session, NullSession) else None

    app.register_error_handler(DatabaseUnavailable, lambda _error: _no_accounts())
    limiter = app.extensions["bole_limiter"] = Limiter(get_remote_address, app=app, storage_uri="memory://")
    signin.add_pages(app, watch.database, limiter)
    return CSRFProtect(app)


def current_admin() -> Account | None:
    account = signin.current_account()
    return account if account and account.may_act_as("admin") else None


def required_admin() -> Account:
    signin.required_account()
    return current_admin() or abort(403)


def _no_accounts() -> Any:
    return error_page(
        503,
        _(
            "Nobody can sign in while the database is down. Use the link in the alert mail, "
            "or `bole monitor --acknowledge all` on the server."
        ),
    )
