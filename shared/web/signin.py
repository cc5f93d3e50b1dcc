"""Who is asking, and signing in and out: alike in the admin app and the search site."""

import re
import secrets
from typing import Any

from flask import (
    Flask,
    Response,
    abort,
    after_this_request,
    current_app,
    flash,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import FlaskForm
from itsdangerous import BadData, URLSafeTimedSerializer
from wtforms import EmailField, PasswordField
from wtforms.validators import InputRequired

from shared.i18n import _
from shared.settings import Service
from shared.store import accounts, api_tokens, sessions
from shared.store.accounts import Account
from shared.store.database import Database
from shared.store.secret_links import fingerprint
from shared.web.throttle import limit_posts, typed_email

FAILED_SIGN_INS = "10 per 10 minutes"  # from one address, or one known browser
FAILED_FOR_ACCOUNT = "30 per 10 minutes"  # more than one address can use up
SECONDS = 365 * 24 * 3600


class SignInForm(FlaskForm):
    email = EmailField(validators=[InputRequired()])
    password = PasswordField(validators=[InputRequired()])


class _SignedIn(UserMixin):
    def __init__(self, account: Account, secret: str) -> None:
        self.account = account
        self.id = secret


def current_account() -> Account | None:
    """Approved or not. Read once a request, before its view, so that an error page needs no database."""
    account: Account | None = g.get("account")
    return account


def current_member() -> Account | None:
    """The account, if it is approved. Everyone else is a visitor."""
    account = current_account()
    return account if account and account.is_approved else None


def required_account() -> Account:
    """Ends the request by asking a visitor to sign in."""
    wanted = request.full_path.rstrip("?") if request.method == "GET" else next_page()
    return current_account() or abort(redirect(url_for("sign_in", next=wanted)))


def sign_in(account: Account) -> None:
    """Call it outside any transaction, since it writes."""
    with current_app.extensions["bole_database"].write() as connection:
        secret = sessions.start(connection, account)
    session.clear()
    session.permanent = True
    login_user(_SignedIn(account, secret))
    remember(account.email)


def next_page(default: str = "/") -> str:
    """Where the request asks to go afterwards, if that is on this site."""
    target = request.values.get("next", "")
    return target if re.fullmatch(r"/(?!/)[^\s\\\x00-\x1f]*", target) else default


def is_api_request() -> bool:
    return request.path.startswith("/api/")


def bearer_token() -> str | None:
    """Only the API takes one, so that a token can read but never manage its account."""
    sent = request.authorization
    return sent.token or "" if sent and sent.type == "bearer" and is_api_request() else None


def configure_cookies(app: Flask, database: Database, service: Service) -> None:
    key = sessions.signing_key(database)
    app.config.update(
        SECRET_KEY=key,
        # Cookies ignore ports. So the apps share a sign-in, and two installations must not share a name.
        SESSION_COOKIE_NAME=f"bole_{fingerprint(key)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=database.settings.url_of(service).startswith("https:"),
        PERMANENT_SESSION_LIFETIME=sessions.SESSION_SECONDS,
        SESSION_REFRESH_EACH_REQUEST=False,
        WTF_CSRF_TIME_LIMIT=None,  # a form that took an afternoon to fill in is still good
    )


def identify_requests(app: Flask, database: Database) -> None:
    app.extensions["bole_database"] = database
    manager = LoginManager(app, add_context_processor=False)
    app.jinja_env.globals.update(current_account=current_account, current_member=current_member)

    @manager.user_loader
    def load(secret: str) -> _SignedIn | None:
        with database.read() as connection:
            account = sessions.holder(connection, secret)
        return _SignedIn(account, secret) if account else None

    @app.before_request
    def identify() -> None:
        if (token := bearer_token()) is not None:
            with database.read() as connection:
                g.account = api_tokens.holder(connection, token)
        elif request.endpoint != "static":
            g.account = getattr(current_user, "account", None)
        if member := current_member():
            g.client = f"token {fingerprint(token)}" if token else f"account {member.id}"


def _own_browser() -> str | None:
    return recognised(accounts.clean_email(request.form.get("email", "")) or "")


def add_pages(app: Flask, database: Database, limiter: Limiter) -> None:
    @app.route("/sign-in", methods=["GET", "POST"], endpoint="sign_in")
    @limit_posts(limiter, FAILED_SIGN_INS, counting=401, key=lambda: _own_browser() or get_remote_address())
    @limit_posts(limiter, FAILED_FOR_ACCOUNT, counting=401, key=lambda: _own_browser() or typed_email())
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
        if current_account():
            with database.write() as connection:  # or a copy of the cookie would still work
                sessions.end(connection, current_user.id)
        logout_user()
        return redirect("/")


# Remembers a browser that has signed in, so that strangers' wrong guesses can't lock its owner out.
#
# The cookie signs no one in. It only earns an allowance of guesses of its own, for that one account.


def remember(email: str) -> None:
    value = _signer(email).dumps(secrets.token_hex(8))
    is_secure = current_app.config["SESSION_COOKIE_SECURE"]

    @after_this_request
    def keep(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(), value, max_age=SECONDS, secure=is_secure, httponly=True, samesite="Lax"
        )
        return response


def recognised(email: str) -> str | None:
    """A name for this browser, if that account was the last to sign in on it."""
    try:
        return f"browser {_signer(email).loads(request.cookies.get(_cookie_name(), ''), SECONDS)}"
    except BadData:
        return None


def _cookie_name() -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}_browser"


def _signer(email: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=f"browser {fingerprint(email)}")
