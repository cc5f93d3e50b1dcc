"""Answering requests to correct or remove a record."""

from functools import partial
from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import BooleanField, SelectField

from admin import hiding
from admin.author import author
from admin.paging import uncounted
from admin.params import text_param, ticked_id, ticked_ids
from admin.selection import freshen
from shared.curation import proposals, purging, subjects
from shared.i18n import N_, _
from shared.store import audit, edits, records, removal_requests
from shared.store.record import Record
from shared.web import versions
from shared.web.forms import ROW_ID, form_page, text_field
from shared.web.site import current_index

PAGE_SIZE = 50
CANDIDATES = 10
OVERDUE_DAYS = 15

blueprint = Blueprint("removal", __name__, url_prefix="/requests")


class AnswerForm(FlaskForm):
    stock = SelectField(choices=["", *removal_requests.ANSWERS], default="")
    answer = text_field(removal_requests.MAX_TEXT, required=False)
    hide = BooleanField()
    clear = BooleanField()

    @property
    def whole_answer(self) -> str:
        return f"{removal_requests.ANSWERS.get(self.stock.data, '')}\n{self.answer.data}".strip()

    def validate(self, extra_validators: Any = None) -> bool:
        is_valid: bool = super().validate(extra_validators)
        if not self.whole_answer:
            self.answer.errors.append(_("Choose an answer, or write one."))
        return is_valid and bool(self.whole_answer)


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
    form = AnswerForm(hide=removal_request.kind == "remove", clear=bool(removal_request.erased_at))
    if form.validate_on_submit():
        _close(request_id, form)
        index.nudge()
        flash(_("The request is closed. Its receipt now shows your answer."), "done")
        return redirect(url_for(".listing"))
    sought = text_param("q", removal_request.subject, most=500)
    return form_page(
        "request.html",
        form,
        removal_request=removal_request,
        record=record,
        alike=alike,
        lookalikes=hiding.still_listed([record.id]) if record and not removal_request.closed_at else [],
        sought=sought,
        candidates=[] if record or removal_request.closed_at else _candidates(removal_request, sought),
        answers=removal_requests.ANSWERS,
    )


@blueprint.post(f"/<{ROW_ID}:request_id>/attach")
def attach(request_id: int) -> Any:
    """Say which record a request is about. Without one, a wrong match is undone."""
    with current_index().database.write() as connection:
        attached = _open_as_shown(connection, request_id)
        record = (records.heir(connection, ticked_id()) or abort(404)) if ticked_id() else None
        removal_requests.attach(connection, request_id, record.id if record else None)
        said = (
            N_("Attached a record to request {number}")
            if record
            else N_("Detached a record from request {number}")
        )
        if about := record or attached:
            audit.log(connection, "requests", author(), said, number=request_id, record=about.id)
    return redirect(url_for(".answer", request_id=request_id))


def _open_as_shown(connection: sql.Connection, request_id: int) -> Record | None:
    """Returns the request's record."""
    found = removal_requests.get(connection, request_id, lock=True) or abort(404)
    if found.closed_at:
        raise versions.Stale(_("Someone else has closed this request meanwhile."))
    record = records.heir(connection, found.record_id or "")
    saved = {_("Record"): record.title if record else _("None is attached.")}
    versions.require_shown(record.id if record else "", saved=saved)
    return record


def _close(request_id: int, form: AnswerForm) -> None:
    with current_index().database.write() as connection:
        record = _open_as_shown(connection, request_id)
        removal_requests.close(connection, request_id, form.whole_answer, author())
        audit.log(connection, "requests", author(), N_("Answered request {number}"), number=request_id)
        if form.clear.data:
            removal_requests.clear(connection, request_id)
        if form.hide.data and record:
            theirs = records.load(connection, [record.id, *ticked_ids()]).values()
            listed = [each.id for each in theirs if each.status in ("new", "kept")]
            edits.decide(connection, listed, "hidden", edits.Change(author(), "request"))


def _candidates(removal_request: removal_requests.RemovalRequest, sought: str) -> list[Record]:
    with current_index().database.read() as connection:
        linked = (
            []
            if "q" in request.args
            else subjects.by_address(connection, f"{sought} {removal_request.message}")
        )
        return linked or subjects.matching(connection, sought, CANDIDATES)
