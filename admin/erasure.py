"""Erasing a person: what would go is shown first, since there is no way back."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for

from admin.author import author
from admin.params import ticked_ids
from shared.curation import erasing, traces
from shared.i18n import _
from shared.store import copies, records
from shared.web import versions
from shared.web.site import current_index

blueprint = Blueprint("erasure", __name__)


@blueprint.route("/record/<record_id>/erase", methods=["GET", "POST"])
def confirm(record_id: str) -> Any:
    index, is_sent = current_index(), request.method == "POST"
    database = index.database
    with database.read() as connection:
        record = records.heir(connection, record_id) or abort(404)
    lookalikes = erasing.lookalikes(database, record)
    with database.read() as connection:
        requests = traces.requests_concerning(connection, [record, *(each.record for each in lookalikes)])
    # Unless the curator says otherwise, only the request that they came from is answered.
    chosen = (request.form if is_sent else request.args).getlist("request", type=int)
    answering = [each.id for each in requests if each.id in chosen]
    doomed = [record, *(each.record for each in lookalikes if each.record.id in ticked_ids())]
    left = [str(each) for each in copies.left_in(database.settings.home, database.file)]
    if is_sent and request.form.get("sure"):
        for each in doomed:  # a merge may have brought someone else in
            versions.require_shown([each.id, each.version])
        count = erasing.erase(database, [each.id for each in doomed], author(), answering=answering)
        index.nudge()
        session.pop("undo", None)  # it may hold their name
        flash(_("The person is erased. Records removed: {count}", count=count), "done")
        if left:
            flash(_(erasing.COPIES_LEFT, files=", ".join(left)))
        return redirect(url_for("removal.listing"))
    if is_sent:
        flash(_("Nothing was erased. Tick the box to say that you are sure."), "error")
    page = render_template(
        "erase.html",
        record=record,
        lookalikes=lookalikes,
        ticked=ticked_ids() if is_sent else None,
        requests=requests,
        answering=answering,
        copies_left=_(erasing.COPIES_LEFT, files=", ".join(left)) if left else None,
    )
    return page, 400 if is_sent else 200
