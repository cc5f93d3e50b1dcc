"""Listing, reading, keeping and hiding records."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request

from admin.author import author
from shared.i18n import N_, _
from shared.store import edits, records
from shared.store.records import STATUSES
from shared.web.record_view import view
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 50
STATUS_NAMES = {"new": N_("New"), "kept": N_("Kept"), "hidden": N_("Hidden")}

blueprint = Blueprint("review", __name__)
blueprint.context_processor(lambda: {"status_names": STATUS_NAMES})


@blueprint.get("/")
def listing() -> str:
    status = next((each for each in STATUSES if each == request.args.get("status")), None)
    text = edits.storable(request.args.get("q", "")).strip()[:200]
    page = min(max(1, request.args.get("page", 1, type=int)), 10**9)
    with current_index().database.read() as connection:
        counts = records.count(connection)
        found = records.newest(connection, status, text, (page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    last_page = page + (len(found) > PAGE_SIZE)
    return render_template(
        "listing.html",
        records=found[:PAGE_SIZE],
        counts=counts,
        status=status,
        text=text,
        page=page,
        last_page=last_page,
    )


@blueprint.get("/record/<record_id>")
def record_page(record_id: str) -> str:
    with current_index().database.read() as connection:
        record = records.get(connection, record_id) or abort(404)
    return render_template("record.html", view=view(record, may_see_contacts=True))


@blueprint.post("/record/<record_id>/status")
def set_status(record_id: str) -> Any:
    index = current_index()
    status = next((each for each in STATUSES if each == request.form.get("status")), None) or abort(400)
    with index.database.write() as connection:
        record = records.get(connection, record_id) or abort(404)
        edits.set_status(connection, [record.id], status, author())
    index.nudge()
    title = record.title[:80] or _("Untitled")
    flash(
        _("Hidden from search: {title}", title=title)
        if status == "hidden"
        else _("Kept: {title}", title=title),
        "done",
    )
    return redirect(next_page())
