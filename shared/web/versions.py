"""Optimistic concurrency for forms: each carries the version of what it showed.

The template passes the facts that the form would overwrite to `shown(...)` in parts.html. The view passes
the same facts, read in the transaction that writes, to `require_shown`.
"""

import hashlib
import json
from collections.abc import Mapping

from flask import request

FIELD = "shown"


class Stale(Exception):
    """Ends the request with a page that says so, and that holds what was typed."""

    def __init__(
        self, message: str | None = None, version: str = "", saved: Mapping[str, str] | None = None
    ) -> None:
        self.message = message
        self.version = version
        self.saved = saved


def version_of(facts: object) -> str:
    return hashlib.blake2b(json.dumps(facts, sort_keys=True, default=str).encode(), digest_size=8).hexdigest()


def was_shown(facts: object) -> bool:
    """A form over many rows has a version for each. One with none claims to have seen nothing."""
    return FIELD not in request.form or version_of(facts) in request.form.getlist(FIELD)


def require_shown(
    facts: object, *, message: str | None = None, saved: Mapping[str, str] | None = None
) -> None:
    """With `saved`, the values that stand now by their labels, the sender may overrule them."""
    if not was_shown(facts):
        raise Stale(message, version_of(facts), saved)
