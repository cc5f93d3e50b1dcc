"""Erasing a person: what would go is shown first, since there is no way back."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for

from admin.author import author
from admin.params import ticked_ids
from shared.curation import erasing, traces
from shared.i18n import _
from shared.store import records
from shared.web.site import current_index

blueprint = Blueprint("erasure", __name__)


@blueprint.route("/record/<record_id>/erase", methods=["GET", "POST"])
def confirm(record_id: str) -> Any:
    index = current_index()
    with index.database.read() as connection:
        record = records.heir(connection, record_id) or abort(404)
        requests = traces.open_requests(connection, record)
    lookalikes = erasing.lookalikes(index.database, record)
    if request.method != "POST":
        ticked = [each.record.id for each in lookalikes if each.is_likely]
    else:
        ticked = [each.record.id for each in lookalikes if each.record.id in ticked_ids()]
        if request.form.get("sure"):
            count = erasing.erase(index.database, [record.id, *ticked], author())
            index.nudge()
            session.pop("undo", None)  # it may hold their name
            flash(_("The person is erased. Records removed: {count}", count=count), "done")
            return redirect(url_for("removal.listing"))
        flash(_("Nothing was erased. Tick the box to say that you are sure."), "error")
    page = render_template(
        "erase.html", record=record, lookalikes=lookalikes, ticked=ticked, requests=requests
    )
    return page, 400 if request.method == "POST" else 200
