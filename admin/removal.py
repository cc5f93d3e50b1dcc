"""Answering requests to correct or remove a record."""

import re
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import BooleanField

from admin.author import author
from admin.bulk import ticked_ids
from admin.selection import freshen
from shared.curation import proposals, purging, queues
from shared.i18n import N_, _
from shared.store import audit, edits, records, removal_requests
from shared.web.forms import ROW_ID, form_page, page_number, text_field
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
    page, closed = page_number(), request.args.get("state") == "closed"
    with current_index().database.read() as connection:
        found = removal_requests.listing(
            connection, closed=closed, offset=(page - 1) * PAGE_SIZE, limit=PAGE_SIZE + 1
        )
        is_purging = purging.is_owed(connection)
    last_page = page + (len(found) > PAGE_SIZE)
    return render_template(
        "requests.html",
        found=found[:PAGE_SIZE],
        closed=closed,
        page=page,
        last_page=last_page,
        overdue_days=OVERDUE_DAYS,
        is_purging=is_purging,
    )


@blueprint.route(f"/<{ROW_ID}:request_id>", methods=["GET", "POST"])
def answer(request_id: int) -> Any:
    index = current_index()
    freshen(index.database)
    with index.database.read() as connection:
        asked_for = removal_requests.get(connection, request_id) or abort(404)
        record = records.heir(connection, asked_for.record_id or "")
        alike = proposals.listing(connection, 0, CANDIDATES, of=record.id) if record else []
    form = AnswerForm(hide=asked_for.kind == "remove")
    if form.validate_on_submit():
        with index.database.write() as connection:
            is_closed = removal_requests.close(connection, request_id, form.answer.data, author())
            if is_closed:
                audit.log(
                    connection, "requests", author(), N_("Answered request {number}"), number=request_id
                )
            if is_closed and form.clear.data:
                removal_requests.clear(connection, request_id)
            if is_closed and record and record.status in ("new", "kept") and form.hide.data:
                edits.decide(connection, [record.id], "hidden", edits.Change(author(), "request"))
        if is_closed:
            index.nudge()
            flash(_("The request is closed. Its receipt now shows your answer."), "done")
            return redirect(url_for(".listing"))
        flash(_("Someone else has closed this request meanwhile."), "error")
    sought = edits.storable(request.args.get("q", asked_for.subject)).strip()[:200]
    candidates = [] if record or asked_for.closed_at or not sought else _matching(sought)
    return form_page(
        "request.html",
        form,
        asked_for=asked_for,
        record=record,
        alike=alike,
        sought=sought,
        candidates=candidates,
    )


@blueprint.post(f"/<{ROW_ID}:request_id>/attach")
def attach(request_id: int) -> Any:
    """Say which record a request is about, if its sender didn't."""
    with current_index().database.write() as connection:
        record = records.get(connection, next(iter(ticked_ids()), "")) or abort(404)
        removal_requests.attach(connection, request_id, record.id)
        said = N_("Attached a record to request {number}")
        audit.log(connection, "requests", author(), said, number=request_id, record=record.id)
    return redirect(url_for(".answer", request_id=request_id))


def _matching(text: str) -> list[records.Record]:
    """People write a name and then whatever else, so the last words are dropped until something matches."""
    database, words = current_index().database, re.sub("[,;，；、（）()]", " ", text).split()[:_MOST_WORDS]
    with database.read() as connection:
        for length in range(len(words), 0, -1):
            selection = queues.Selection(queue="all", text=" ".join(words[:length]))
            if found := queues.stretch(connection, selection, 0, CANDIDATES):
                return list(records.load(connection, [each.record_id for each in found]).values())
    return []
