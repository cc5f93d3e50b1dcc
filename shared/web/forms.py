"""The kinds of field that recur, and what every form does with an error."""

from typing import Any

from flask import render_template, request
from wtforms import EmailField, Field, Form, PasswordField, StringField, TextAreaField, ValidationError
from wtforms.validators import DataRequired, InputRequired, Length

from shared.errors import BoleError
from shared.i18n import _
from shared.store import accounts
from shared.text.storable import storable

ROW_ID = f"int(max={2**31 - 1})"  # for routes: a larger number would overflow in the database


def line_field(most: int, *, required: bool = True) -> StringField:
    return StringField(
        validators=_checks(most, required), filters=[lambda text: " ".join(storable(text or "").split())]
    )


def text_field(most: int, *, required: bool = True) -> TextAreaField:
    return TextAreaField(
        validators=_checks(most, required), filters=[lambda text: storable(text or "").strip()]
    )


def email_field() -> EmailField:
    def is_an_address(_form: Form, field: Field) -> None:
        if not accounts.clean_email(field.data):
            raise ValidationError(_("{text} is not an e-mail address.", text=field.data[:100]))

    return EmailField(validators=[InputRequired(), is_an_address])


def new_password_field() -> PasswordField:
    def is_long_enough(_form: Form, field: Field) -> None:
        try:
            accounts.check_new_password(field.data)
        except BoleError as error:
            raise ValidationError(str(error)) from None

    return PasswordField(
        validators=[InputRequired(), is_long_enough],
        render_kw={"autocomplete": "new-password", "minlength": accounts.MIN_PASSWORD},
    )


def form_page(template: str, form: Form, **context: Any) -> tuple[str, int]:
    """A form that comes back after it was sent has an error, and holds what was typed."""
    return render_template(template, form=form, **context), 400 if request.method == "POST" else 200


def page_number() -> int:
    return min(max(1, request.args.get("page", 1, type=int)), 10**6)


def _checks(most: int, required: bool) -> list[Any]:
    return [DataRequired(), Length(max=most)] if required else [Length(max=most)]
