"""Answering requests to correct or remove a record."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import BooleanField

from admin.author import author
from shared.i18n import _
from shared.store import edits, records, removal_requests
from shared.web.forms import ROW_ID, form_page, page_number, text_field
from shared.web.site import current_index

PAGE_SIZE = 50

blueprint = Blueprint("removal", __name__, url_prefix="/requests")


class AnswerForm(FlaskForm):
    answer = text_field(removal_requests.MAX_TEXT)
    hide = BooleanField()


@blueprint.get("")
def listing() -> str:
    page, closed = page_number(), request.args.get("state") == "closed"
    with current_index().database.read() as connection:
        found = removal_requests.listing(
            connection, closed=closed, offset=(page - 1) * PAGE_SIZE, limit=PAGE_SIZE + 1
        )
    last_page = page + (len(found) > PAGE_SIZE)
    return render_template(
        "requests.html", found=found[:PAGE_SIZE], closed=closed, page=page, last_page=last_page
    )


@blueprint.route(f"/<{ROW_ID}:request_id>", methods=["GET", "POST"])
def answer(request_id: int) -> Any:
    index = current_index()
    with index.database.read() as connection:
        asked_for = removal_requests.get(connection, request_id) or abort(404)
        record = records.get(connection, asked_for.record_id or "")
    form = AnswerForm(hide=asked_for.kind == "remove")
    if form.validate_on_submit():
        with index.database.write() as connection:
            is_closed = removal_requests.close(connection, request_id, form.answer.data, author())
            if is_closed and record and form.hide.data:
                edits.set_status(connection, [record.id], "hidden", author())
        if is_closed:
            index.nudge()
            flash(_("The request is closed. Its receipt now shows your answer."), "done")
            return redirect(url_for(".listing"))
        flash(_("Someone else has closed this request meanwhile."), "error")
    return form_page("request.html", form, asked_for=asked_for, record=record)
