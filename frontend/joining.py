"""Applying for an account, and resetting a forgotten password. No reply tells who has an account."""

from typing import Any

from flask import Blueprint, current_app, flash, redirect, url_for
from flask_wtf import FlaskForm

from shared.errors import BoleError
from shared.i18n import _
from shared.store import accounts, secret_links
from shared.web import account_mail
from shared.web.app import error_page
from shared.web.forms import email_field, form_page, line_field, new_password_field
from shared.web.signin import current_account, sign_in
from shared.web.site import current_index

blueprint = Blueprint("joining", __name__)


class RegisterForm(FlaskForm):
    email = email_field()
    password = new_password_field()
    introduction = line_field(300, required=False)


class AskForResetForm(FlaskForm):
    email = email_field()


class ResetForm(FlaskForm):
    password = new_password_field()


@blueprint.route("/register", methods=["GET", "POST"])
def register() -> Any:
    form = RegisterForm()
    if not current_account():
        if not form.validate_on_submit():
            return form_page("register.html", form)
        typed = form.email.data, form.password.data, form.introduction.data
        try:
            sign_in(accounts.register(current_index().database, *typed))
        except BoleError as error:
            form.email.errors.append(str(error))
            return form_page("register.html", form)
    return redirect(url_for("account.overview"))


@blueprint.route("/reset", methods=["GET", "POST"])
def ask_for_reset() -> Any:
    form, database = AskForResetForm(), current_index().database
    if not database.settings.smtp_url or not form.validate_on_submit():
        return form_page("ask_for_reset.html", form)
    account_mail.send_reset_link(database, current_app.config["BOLE_ADDRESS"], form.email.data)
    flash(_("If that address has an account, a link is on its way. It works for an hour."), "done")
    return redirect(url_for("sign_in"))


@blueprint.route("/reset/<token>", methods=["GET", "POST"])
def reset(token: str) -> Any:
    form, database = ResetForm(), current_index().database
    is_sent = form.validate_on_submit()
    with (database.write if is_sent else database.read)() as connection:
        owner = secret_links.reset_token_owner(connection, token)
        if not owner or not (account := accounts.by_id(connection, owner)):
            return error_page(410, _("This link has been used, or has expired. Ask for another."))
        if not is_sent:
            return form_page("reset.html", form, email=account.email)
        accounts.set_password(connection, account, form.password.data)
    sign_in(account)
    flash(_("Your password is changed. Other devices are signed out, and API tokens are revoked."), "done")
    return redirect("/")
