"""The JSON API. The openapi*.toml files beside this one describe it."""

import tomllib
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

from flask import Blueprint, abort, make_response, request

from frontend.record_page import shown_record
from frontend.record_view import view
from frontend.search_params import SearchParams
from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.index.facets import FACETS
from shared.search.searcher import MAX_RESULTS, MAX_SIZE
from shared.search.suggest import MAX_SUGGESTIONS, suggest
from shared.store.institutions import Register
from shared.text.storable import storable
from shared.web.app import error_page
from shared.web.signin import current_member
from shared.web.site import current_index

_SWITCH = ("1", "0", "true", "false")

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.errorhandler(SearchUnavailable)
def _unavailable(_error: SearchUnavailable) -> Any:
    return error_page(503, _("Search is unavailable just now."))


@blueprint.get("/search")
def search_api() -> Any:
    _choice("order", ("best", "newest"))
    _choice("expand", _SWITCH)
    _choice("unstated", _SWITCH)
    params = SearchParams.of_parameters(request.args)
    results = params.searched(
        current_index(),
        offset=_number("offset", 0, MAX_RESULTS),
        size=_number("size", 10, MAX_SIZE),
        may_see_contacts=current_member() is not None,
        with_facets=_choice("facets", _SWITCH) in ("1", "true"),
    )
    return results.as_json()


@blueprint.get("/suggest")
def suggest_api() -> Any:
    prefix, limit = storable(request.args.get("q", "")), _number("size", 8, MAX_SUGGESTIONS)
    return {"suggestions": list(map(asdict, suggest(current_index(), prefix, limit=limit)))}


@blueprint.get("/record/<record_id>")
def record_api(record_id: str) -> Any:
    with current_index().database.read() as connection:
        record = shown_record(connection, record_id)
    shown = view(record, Register(current_index().database), may_see_contacts=current_member() is not None)
    return {
        "id": record.id,
        "url": shown.sources[0].url if shown.sources else None,
        "title": shown.title,
        "text": shown.text,
        "profile": shown.profile or None,
        "also": shown.also,
        "moves": [
            asdict(each)
            | {name: _moment(getattr(each, name)) for name in ("first_seen", "last_seen", "noticed_at")}
            for each in shown.moves
        ],
        "topics": list(record.topics),
        "sources": [
            {"url": each.url, "last_seen": _moment(each.last_seen), "is_gone": each.is_gone, "ocr": each.ocr}
            for each in shown.sources
        ],
        "updated_at": _moment(record.updated_at),
        "is_masked": shown.is_masked,
    }


@blueprint.get("/openapi.json")
def openapi() -> Any:
    files = sorted(Path(__file__).parent.glob("openapi*.toml"))
    document, *additions = (tomllib.loads(file.read_text("utf-8")) for file in files)
    document["paths"]["/api/search"]["get"]["parameters"] += (
        {"name": name, "in": "query", "schema": {"$ref": "#/components/schemas/Filter"}} for name in FACETS
    )
    for addition in additions:
        document["paths"] |= addition["paths"]
        for kind, named in addition.get("components", {}).items():
            document["components"][kind] |= named
    return document


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _number(name: str, default: int, most: int) -> int:
    value = request.args.get(name, type=int) if request.args.get(name) else default
    if value is None or value < 0:
        _refuse(_("{name} must be a whole number, 0 or more.", name=name))
    return min(value, most)


def _choice(name: str, choices: tuple[str, ...]) -> str:
    if (value := request.args.get(name, "")) and value not in choices:
        _refuse(_("{name} must be one of: {choices}", name=name, choices=", ".join(choices)))
    return value


def _refuse(message: str) -> NoReturn:
    abort(make_response(error_page(400, message)))
