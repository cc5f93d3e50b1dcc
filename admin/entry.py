"""Entering a record by hand."""

import re
from typing import Any, cast

from flask import Blueprint, flash, redirect, render_template, url_for
from flask_wtf import FlaskForm
from wtforms import EmailField, StringField, TelField, TextAreaField, ValidationError
from wtforms.validators import Length

from admin.author import author
from shared.errors import BoleError
from shared.extract.profile import Profile
from shared.fetch.urls import typed_url
from shared.i18n import _
from shared.store import edits
from shared.web.site import current_index

blueprint = Blueprint("entry", __name__)

_LINE: dict[str, Any] = {"validators": [Length(max=300)], "filters": [lambda value: (value or "").strip()]}


class EntryForm(FlaskForm):
    name = StringField(**_LINE)
    job_title = StringField(**_LINE)
    organization = StringField(**_LINE)
    email = EmailField(**_LINE)
    phone = TelField(**_LINE)
    homepage = StringField(**_LINE)
    research_areas = StringField(**_LINE)
    title = StringField(**_LINE)
    text = TextAreaField(validators=[Length(max=200_000)])

    def validate_name(self, field: StringField) -> None:
        if not field.data and self.profile():
            raise ValidationError(_("A person needs a name."))

    def validate_title(self, field: StringField) -> None:
        if not field.data and not self.profile():
            raise ValidationError(_("Give a name, or a title."))

    def validate_homepage(self, field: StringField) -> None:
        try:
            field.data = field.data and typed_url(field.data)
        except BoleError as error:
            raise ValidationError(str(error)) from None

    def profile(self) -> Profile | None:
        values = {name: self[name].data for name in ("name", "organization", "email", "phone", "homepage")}
        areas = [area.strip() for area in re.split("[,;，；、]", self.research_areas.data) if area.strip()]
        values |= {"title": self.job_title.data, "research_areas": areas}
        return cast(Profile, {name: value for name, value in values.items() if value}) or None


@blueprint.route("/new", methods=["GET", "POST"])
def new_record() -> Any:
    form, index = EntryForm(), current_index()
    if form.validate_on_submit():
        title, text = form.title.data, (form.text.data or "").strip()
        try:
            with index.database.write() as connection:
                record_id = edits.enter(
                    connection, index.database.erasure_key, title, text, form.profile(), author()
                )
        except BoleError as error:
            flash(str(error), "error")
        else:
            index.nudge()
            flash(_("Saved."), "done")
            return redirect(url_for("review.record_page", record_id=record_id))
    return render_template("entry.html", form=form), 400 if form.is_submitted() else 200
