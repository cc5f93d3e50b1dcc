"""Asking for a record to be corrected or removed, and the receipt. Neither needs an account."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import RadioField

from frontend.record_view import visible
from shared.i18n import _, choose_language
from shared.store import records, removal_requests
from shared.web.app import has_chosen_language
from shared.web.forms import form_page, line_field, text_field
from shared.web.signin import current_member
from shared.web.site import current_index

blueprint = Blueprint("removal", __name__)


class RequestForm(FlaskForm):
    kind = RadioField(choices=["correct", "remove"], default="correct")
    subject = line_field(500)
    message = text_field(removal_requests.MAX_TEXT, required=False)
    contact = line_field(300, required=False)

    def validate(self, extra_validators: Any = None) -> bool:
        is_valid: bool = super().validate(extra_validators)
        if self.kind.data == "correct" and not self.message.data:  # removal needs no reason
            self.message.errors.append(_("Please say what should be corrected."))
            return False
        return is_valid


@blueprint.route("/request", methods=["GET", "POST"])
@blueprint.route("/record/<record_id>/request", methods=["GET", "POST"])
def ask(record_id: str = "") -> Any:
    database = current_index().database
    with database.read() as connection:
        record = records.heir(connection, record_id)
    # The form tells no more of a record than its page would, not even that it exists.
    may_read = record and record.is_searchable and (current_member() or not database.settings.members_only)
    title = visible(record.title, record, may_see_contacts=False)[:200] if record and may_read else ""
    form = RequestForm(subject=title)
    if not form.validate_on_submit():
        return form_page("request.html", form)
    with database.write() as connection:
        record = records.heir(connection, record_id)
        typed = form.kind.data, form.subject.data, form.message.data, form.contact.data
        code = removal_requests.submit(connection, record.id if record else None, *typed)
    flash(_("Your request has been received."), "done")
    return redirect(url_for(".receipt", code=code))


@blueprint.get("/receipt")
def receipt() -> Any:
    code = request.args.get("code", "").strip()[:100]
    with current_index().database.read() as connection:
        found = removal_requests.by_receipt(connection, code)
    if found and found.language and not has_chosen_language():
        choose_language(found.language)
    return render_template(
        "receipt.html", code=code, removal_request=found
    ), 404 if code and not found else 200
