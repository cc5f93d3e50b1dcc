"""Rate limits: the general one of the search site, and those on forms that could be abused."""

import time
from collections.abc import Callable
from math import ceil
from typing import Any

from flask import Flask, Response, g, make_response, request
from flask_limiter import Limiter, RateLimitExceeded
from flask_limiter.util import get_remote_address

from shared.i18n import _
from shared.store.accounts import clean_email
from shared.store.database import Database
from shared.web.app import error_page
from shared.web.shared_counts import MachineCounts, SharedCounts

SUGGESTIONS_PER_SEARCH = 5  # typing asks several times for each search, from an allowance of its own


def install(app: Flask, database: Database, per_minute: int) -> Limiter:
    """Comes after the hook that finds out who is asking."""

    def allowance() -> str:
        return f"{per_minute * (SUGGESTIONS_PER_SEARCH if _is_suggestion() else 1)}/minute"

    # On SQLite there is one machine, and a write for each search would queue behind the spider's.
    counts = MachineCounts if database.is_sqlite else SharedCounts
    limiter = Limiter(
        lambda: f"{'suggest' if _is_suggestion() else 'any'} {client()}",
        app=app,
        storage_uri=f"{counts.STORAGE_SCHEME[0]}://",
        storage_options={"database": database},  # type: ignore[dict-item]
        application_limits=[allowance] if per_minute else [],
    )
    limiter.request_filter(lambda: request.endpoint in ("static", "healthz"))
    app.extensions["bole_limiter"] = limiter  # its decorators hold it only weakly

    @app.errorhandler(RateLimitExceeded)
    def too_many(_error: RateLimitExceeded) -> Response:
        reached = limiter.current_limit
        seconds = max(1, ceil(reached.reset_at - time.time())) if reached else 60
        message = _("Too many attempts. Please try again in {count} minutes.", count=ceil(seconds / 60))
        response = make_response(error_page(429, message if seconds > 90 else None))
        response.headers["Retry-After"] = str(seconds)
        return response

    return limiter


def client() -> str:
    """A token, an approved account, or else an address: colleagues behind one router don't share a limit."""
    return g.get("client") or get_remote_address()


def typed_email() -> str:
    return f"as {clean_email(request.form.get('email', ''))}"


def limit_posts(
    limiter: Limiter, rate: str, *, counting: int, key: Callable[[], str] = get_remote_address
) -> Callable[[Any], Any]:
    """Only replies with the status `counting` use up the rate, so that a slip in a form costs nothing."""
    return limiter.limit(
        rate, key_func=key, methods=["POST"], deduct_when=lambda response: response.status_code == counting
    )


def _is_suggestion() -> bool:
    return request.path == "/api/suggest"
