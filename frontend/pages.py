"""The search page and the record page."""

from math import ceil
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request

from shared.index.engine import SearchUnavailable
from shared.index.search import MAX_RESULTS, search
from shared.store import records
from shared.web.app import this_page
from shared.web.record_view import view, visible_profile
from shared.web.signin import current_account
from shared.web.site import current_index

PAGE_SIZE = 10

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def search_page() -> Any:
    index, query = current_index(), request.args.get("q", "").strip()
    if not query:
        with index.database.read() as connection:
            return render_template("welcome.html", is_empty=not records.any_exist(connection))
    page = min(max(1, request.args.get("page", 1, type=int)), MAX_RESULTS // PAGE_SIZE)
    is_member = current_account() is not None
    try:
        results = search(
            index, query, offset=(page - 1) * PAGE_SIZE, size=PAGE_SIZE, may_see_contacts=is_member
        )
    except SearchUnavailable:
        return render_template("results.html", query=query, results=None), 503
    last_page = ceil(min(results.total, MAX_RESULTS) / PAGE_SIZE)
    if page > last_page > 0:
        return redirect(this_page(page=last_page))
    profiles = [visible_profile(hit.record, may_see_contacts=is_member) for hit in results.hits]
    return render_template(
        "results.html",
        query=query,
        results=results,
        profiles=profiles,
        page=page,
        last_page=last_page,
        cap=MAX_RESULTS,
    )


@blueprint.get("/record/<record_id>")
def record_page(record_id: str) -> str:
    with current_index().database.read() as connection:
        record = records.get(connection, record_id)
    if record is None or not record.is_searchable:
        abort(404)
    return render_template("record.html", view=view(record, may_see_contacts=current_account() is not None))
