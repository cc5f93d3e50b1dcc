"""The one-time link that makes the first account."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template
from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField
from wtforms.validators import InputRequired

from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import accounts, audit, secret_links
from shared.web.app import error_page
from shared.web.signin import sign_in
from shared.web.site import current_index

blueprint = Blueprint("setup", __name__)


class SetupForm(FlaskForm):
    email = EmailField(validators=[InputRequired()])
    password = PasswordField(validators=[InputRequired()])


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
def first_account(token: str) -> Any:
    form, account, status = SetupForm(), None, 200
    database = current_index().database
    with (database.write if form.is_submitted() else database.read)() as connection:
        if not secret_links.setup_token_is_valid(connection, token):
            return error_page(
                410, _("This link has been used, or has expired. Sign in, or run `bole user add`.")
            )
        if form.validate_on_submit():
            try:
                account = accounts.add(connection, form.email.data, form.password.data, "admin")
                audit.log(connection, "accounts", account.email, N_("Made the first account"))
            except BoleError as error:
                flash(str(error), "error")
                status = 400
    if account is None:
        return render_template("setup.html", form=form, least=accounts.MIN_PASSWORD), status
    sign_in(account)
    flash(_("Your account is ready. You are signed in here and on the search site."), "done")
    return redirect("/")
