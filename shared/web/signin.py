"""Signing in and out, alike in the admin app and the search site."""

import re
from typing import Any

from flask import Flask, flash, g, redirect, render_template, request, session
from flask_limiter import Limiter
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField
from wtforms.validators import InputRequired

from shared.i18n import _
from shared.store import accounts
from shared.store.accounts import Account
from shared.store.database import Database

FAILED_SIGN_INS = "10 per 10 minutes"  # from one address, and for one account


class SignInForm(FlaskForm):
    email = EmailField(validators=[InputRequired()])
    password = PasswordField(validators=[InputRequired()])


class _SignedIn(UserMixin):
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.session_key


def current_account() -> Account | None:
    """Read once a request, before its view, so that an error page never needs the database."""
    account: Account | None = g.get("account")
    return account


def sign_in(account: Account) -> None:
    session.clear()
    session.permanent = True
    login_user(_SignedIn(account))


def next_page(default: str = "/") -> str:
    """Where the request asks to go afterwards, if that is on this site."""
    target = request.values.get("next", "")
    return target if re.fullmatch(r"/(?!/)[^\s\\\x00-\x1f]*", target) else default


def install(app: Flask, database: Database, limiter: Limiter) -> None:
    manager = LoginManager(app, add_context_processor=False)
    app.jinja_env.globals["current_account"] = current_account

    @manager.user_loader
    def load(session_key: str) -> _SignedIn | None:
        with database.read() as connection:
            account = accounts.by_session(connection, session_key)
        return _SignedIn(account) if account else None

    @app.before_request
    def identify() -> None:
        if request.endpoint != "static":
            g.account = getattr(current_user, "account", None)

    failures: dict[str, Any] = {
        "methods": ["POST"],
        "deduct_when": lambda response: response.status_code == 401,
    }

    @app.route("/sign-in", methods=["GET", "POST"], endpoint="sign_in")
    @limiter.limit(FAILED_SIGN_INS, **failures)
    @limiter.limit(
        FAILED_SIGN_INS,
        key_func=lambda: f"as {request.form.get('email', '').strip().lower()[:300]}",
        **failures,
    )
    def sign_in_page() -> Any:
        form = SignInForm()
        if not form.validate_on_submit():
            return render_template("sign_in.html", form=form)
        if account := accounts.authenticate(database, form.email.data, form.password.data):
            sign_in(account)
            return redirect(next_page())
        flash(_("The e-mail address or the password is wrong."), "error")
        return render_template("sign_in.html", form=form), 401

    @app.post("/sign-out")
    def sign_out() -> Any:
        if account := current_account():
            with database.write() as connection:  # or a copy of the cookie would still work
                accounts.end_sessions(connection, account)
        logout_user()
        return redirect("/")
