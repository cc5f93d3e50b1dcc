"""One's own account: its state, API tokens, password and end."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, url_for
from flask_wtf import FlaskForm
from wtforms import PasswordField, ValidationError
from wtforms.validators import InputRequired

from frontend.access import required_member
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import accounts, api_tokens, audit
from shared.web import versions
from shared.web.forms import ROW_ID, form_page, line_field, new_password_field
from shared.web.signin import required_account, sign_in, sign_out
from shared.web.site import current_index

blueprint = Blueprint("account", __name__, url_prefix="/account")


class TokenForm(FlaskForm):
    name = line_field(80)


class ConfirmForm(FlaskForm):
    current = PasswordField(validators=[InputRequired()], render_kw={"autocomplete": "current-password"})

    def validate_current(self, field: PasswordField) -> None:
        with current_index().database.read() as connection:
            if not accounts.has_password(connection, required_account(), field.data):
                raise ValidationError(_("That is not your password."))


class PasswordForm(ConfirmForm):
    password = new_password_field()


@blueprint.route("", methods=["GET", "POST"])
def overview() -> Any:
    account, form, database = required_account(), TokenForm(), current_index().database
    secret = None
    if form.validate_on_submit():
        try:
            with database.write() as connection:
                name, owned = form.name.data, api_tokens.owned_by(connection, account)
                if any(each.name == name for each in owned):  # the page that showed it was reloaded
                    made = _(
                        "The token “{name}” is made already, and was shown once. "
                        "If you have lost it, revoke it and make another.",
                        name=name,
                    )
                    versions.require_shown([each.id for each in owned], message=made)
                secret = api_tokens.create(connection, required_member(), name)
                audit.log(connection, "accounts", account.email, N_("Made the API token {name}"), name=name)
        except BoleError as error:
            form.name.errors.append(str(error))
    with database.read() as connection:
        tokens = api_tokens.owned_by(connection, account)
    if secret is None:
        return form_page("account.html", form, tokens=tokens)
    # Not by a redirect and a flash, which would put the secret in a cookie.
    page = render_template("account.html", form=TokenForm(formdata=None), tokens=tokens, secret=secret)
    return page, {"Cache-Control": "no-store"}


@blueprint.post(f"/tokens/<{ROW_ID}:token_id>/revoke")
def revoke_token(token_id: int) -> Any:
    account = required_member()
    with current_index().database.write() as connection:
        if name := api_tokens.revoke(connection, account, token_id):
            audit.log(connection, "accounts", account.email, N_("Revoked their API token {name}"), name=name)
    flash(_("The token is revoked."), "done")
    return redirect(url_for(".overview"))


@blueprint.route("/password", methods=["GET", "POST"])
def change_password() -> Any:
    account, form = required_account(), PasswordForm()
    if not form.validate_on_submit():
        return form_page("change_password.html", form)
    with current_index().database.write() as connection:
        accounts.set_password(connection, account, form.password.data)
    sign_in(account)
    flash(_("Your password is changed. Other devices are signed out, and API tokens are revoked."), "done")
    return redirect(url_for(".overview"))


@blueprint.route("/delete", methods=["GET", "POST"])
def delete() -> Any:
    account, form = required_account(), ConfirmForm()
    if form.validate_on_submit():
        try:
            with current_index().database.write() as connection:
                accounts.delete(connection, account)
        except BoleError as error:
            flash(str(error), "error")
        else:
            sign_out()
            flash(_("Your account is deleted, with all that it kept."), "done")
            return redirect("/")
    return form_page("delete_account.html", form)
