"""Who may reach which part of the search site, and how often."""

from typing import Any

from flask import Flask, abort, make_response, redirect, request, url_for
from flask_limiter import Limiter

from shared.i18n import _
from shared.store.accounts import Account
from shared.web.app import error_page
from shared.web.signin import FAILED_SIGN_INS, bearer_token, current_member, is_api_request, required_account
from shared.web.site import current_index
from shared.web.throttle import client, limit_posts, typed_email

# What `members_only` leaves open. Anything else is closed, so that a new route can't be open by mistake.
_OPEN_ENDPOINTS = {"static", "healthz", "sign_in", "sign_out", "drafts", "saved.stop_mail"}
_OPEN_BLUEPRINTS = {"joining", "account", "removal"}


def guard() -> Any:
    if current_member() or request.endpoint is None:
        return None
    if bearer_token() is not None:
        return _needs_token(_("This token is unknown, or has been revoked."))
    is_open = request.endpoint in _OPEN_ENDPOINTS or request.blueprint in _OPEN_BLUEPRINTS
    if is_open or not current_index().database.settings.members_only:
        return None
    if is_api_request():
        return _needs_token(_("This site is for members only. Send an API token."))
    required_account()
    return redirect(url_for("account.overview"))  # which says that the account is waiting


def required_member() -> Account:
    """Ends the request unless the account is approved."""
    if not (account := required_account()).is_approved:
        abort(make_response(error_page(403, _("This needs an approved account."))))
    return account


def throttle_forms(app: Flask, limiter: Limiter) -> None:
    """These hold even where `rate_limit` is 0."""
    limits = [
        ("joining.register", limit_posts(limiter, "10 per hour", counting=302)),
        ("joining.ask_for_reset", limit_posts(limiter, "10 per hour", counting=302)),
        ("joining.ask_for_reset", limit_posts(limiter, "3 per hour", counting=302, key=typed_email)),
        ("removal.ask", limit_posts(limiter, "10 per hour", counting=302)),
        ("account.change_password", limit_posts(limiter, FAILED_SIGN_INS, counting=400, key=client)),
        ("account.delete", limit_posts(limiter, FAILED_SIGN_INS, counting=400, key=client)),
    ]
    for endpoint, limit in limits:
        app.view_functions[endpoint] = limit(app.view_functions[endpoint])


def _needs_token(message: str) -> Any:
    return *error_page(401, message), {"WWW-Authenticate": "Bearer"}
