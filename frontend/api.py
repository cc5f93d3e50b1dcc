"""The JSON API."""

from typing import Any

from flask import Blueprint, abort, make_response, request

from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.index.search import MAX_RESULTS, MAX_SIZE, search
from shared.web.app import error_page
from shared.web.signin import current_account
from shared.web.site import current_index

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/search")
def search_api() -> Any:
    offset, size = _number("offset", 0, MAX_RESULTS), _number("size", 10, MAX_SIZE)
    is_member = current_account() is not None
    try:
        results = search(
            current_index(), request.args.get("q", ""), offset=offset, size=size, may_see_contacts=is_member
        )
    except SearchUnavailable:
        return error_page(503, _("Search is unavailable just now."))
    return results.as_json()


def _number(name: str, default: int, most: int) -> int:
    value = request.args.get(name, type=int) if request.args.get(name) else default
    if value is None or value < 0:
        abort(make_response(error_page(400, _("{name} must be a whole number, 0 or more.", name=name))))
    return min(value, most)
