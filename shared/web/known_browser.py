"""Remembers a browser that has signed in, so that strangers' wrong guesses can't lock its owner out.

The cookie signs no one in. It only earns an allowance of guesses of its own, for that one account.
"""

import secrets

from flask import Response, after_this_request, current_app, request
from itsdangerous import BadData, URLSafeTimedSerializer

from shared.store.secret_links import fingerprint

SECONDS = 365 * 24 * 3600


def remember(email: str) -> None:
    value = _signer(email).dumps(secrets.token_hex(8))
    is_secure = current_app.config["SESSION_COOKIE_SECURE"]

    @after_this_request
    def keep(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(), value, max_age=SECONDS, secure=is_secure, httponly=True, samesite="Lax"
        )
        return response


def recognised(email: str) -> str | None:
    """A name for this browser, if that account was the last to sign in on it."""
    try:
        return f"browser {_signer(email).loads(request.cookies.get(_cookie_name(), ''), SECONDS)}"
    except BadData:
        return None


def _cookie_name() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}_browser"


def _signer(email: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=f"browser {fingerprint(email)}")
