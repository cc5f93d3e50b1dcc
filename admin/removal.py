"""Answering requests to correct or remove a record."""

import re
from functools import partial
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import BooleanField

from admin.author import author
from admin.paging import uncounted
from admin.params import text_param, ticked_id
from admin.selection import freshen
from shared.curation import proposals, purging, queues
from shared.i18n import N_, _
from shared.store import audit, edits, records, removal_requests
from shared.store.record import Record
from shared.web.forms import ROW_ID, form_page, text_field
from shared.web.site import current_index

PAGE_SIZE = 50
CANDIDATES = 10
OVERDUE_DAYS = 15
_MOST_WORDS = 5

blueprint = Blueprint("removal", __name__, url_prefix="/requests")


class AnswerForm(FlaskForm):
    answer = text_field(removal_requests.MAX_TEXT)
    hide = BooleanField()
    clear = BooleanField()


@blueprint.get("")
def listing() -> str:
    closed = request.args.get("state") == "closed"
    with current_index().database.read() as connection:
        found, page = uncounted(partial(removal_requests.listing, connection, closed=closed), PAGE_SIZE)
        is_purging = purging.is_owed(connection)
    return render_template(
        "requests.html",
        found=found,
        closed=closed,
        page=page,
        overdue_days=OVERDUE_DAYS,
        is_purging=is_purging,
    )


@blueprint.route(f"/<{ROW_ID}:request_id>", methods=["GET", "POST"])
def answer(request_id: int) -> Any:
    index = current_index()
    freshen(index.database)
    with index.database.read() as connection:
        removal_request = removal_requests.get(connection, request_id) or abort(404)
        record = records.heir(connection, removal_request.record_id or "")
        alike = proposals.listing(connection, 0, CANDIDATES, of=record.id) if record else []
    form = AnswerForm(hide=removal_request.kind == "remove")
    if form.validate_on_submit():
        if _close(request_id, record, form):
            index.nudge()
            flash(_("The request is closed. Its receipt now shows your answer."), "done")
            return redirect(url_for(".listing"))
        flash(_("Someone else has closed this request meanwhile."), "error")
    sought = text_param("q", removal_request.subject)
    candidates = [] if record or removal_request.closed_at or not sought else _matching(sought)
    return form_page(
        "request.html",
        form,
        removal_request=removal_request,
        record=record,
        alike=alike,
        sought=sought,
        candidates=candidates,
    )


@blueprint.post(f"/<{ROW_ID}:request_id>/attach")
def attach(request_id: int) -> Any:
    """Say which record a request is about, if its sender didn't."""
    with current_index().database.write() as connection:
        record = records.get(connection, ticked_id()) or abort(404)
        removal_requests.attach(connection, request_id, record.id)
        said = N_("Attached a record to request {number}")
        audit.log(connection, "requests", author(), said, number=request_id, record=record.id)
    return redirect(url_for(".answer", request_id=request_id))


def _close(request_id: int, record: Record | None, form: AnswerForm) -> bool:
    """False if someone else closed it first."""
    with current_index().database.write() as connection:
        if not removal_requests.close(connection, request_id, form.answer.data, author()):
            return False
        audit.log(connection, "requests", author(), N_("Answered request {number}"), number=request_id)
        if form.clear.data:
            removal_requests.clear(connection, request_id)
        if form.hide.data and record and record.status in ("new", "kept"):
            edits.decide(connection, [record.id], "hidden", edits.Change(author(), "request"))
    return True


def _matching(text: str) -> list[Record]:
    """People write a name and then whatever else, so the last words are dropped until something matches."""
    database, words = current_index().database, re.sub("[,;，；、（）()]", " ", text).split()[:_MOST_WORDS]
    with database.read() as connection:
        for length in range(len(words), 0, -1):
            selection = queues.Selection(queue="all", text=" ".join(words[:length]))
            if found := queues.page_of(connection, selection, 0, CANDIDATES):
                return list(records.load(connection, [each.record_id for each in found]).values())
    return []
