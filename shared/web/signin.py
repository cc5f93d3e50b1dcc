"""Who is asking, and signing in and out: alike in the admin app and the search site."""

import re
import secrets
import time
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
from flask_wtf.csrf import CSRFError
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response as BaseResponse
from wtforms import EmailField, PasswordField
from wtforms.validators import InputRequired

from shared.i18n import _
from shared.settings import Service
from shared.store import accounts, api_tokens, erasures, sessions
from shared.store.accounts import Account
from shared.store.database import Database
from shared.store.secret_links import fingerprint
from shared.web.app import error_page
from shared.web.throttle import limit_posts, typed_email
from shared.web.unsent import LOCAL_ADDRESS, Unsent, uncached

FAILED_SIGN_INS = "10 per 10 minutes"  # from one address, or one known browser
FAILED_FOR_ACCOUNT = "30 per 10 minutes"  # more than one address can use up
SECONDS = 365 * 24 * 3600
MAX_CARRIED_BYTES = 32 * 2**20  # of a form that the sign-in form carries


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
    return current_account() or abort(_ask_to_sign_in())


def _ask_to_sign_in() -> BaseResponse:
    if (unsent := Unsent.of_request()) and (unsent.typed_by or unsent.text):
        return _sign_in_page(SignInForm(formdata=None), unsent, 401)
    wanted = request.full_path.rstrip("?") if request.method == "GET" else next_page()
    return redirect(url_for("sign_in", next=wanted))


def sign_in(account: Account) -> None:
    """Call it outside any transaction, since it writes."""
    with current_app.extensions["bole_database"].write() as connection:
        secret = sessions.start(connection, account)
    session.clear()
    session.permanent = True
    login_user(_SignedIn(account, secret))
    g.account = account
    g.pop("csrf_token", None)  # it was the old session's
    remember(account.email)


def sign_out() -> None:
    """On purpose, so what was typed in this browser and not saved is void."""
    logout_user()
    session.clear()
    _set_cookie("left", str(time.time()))


def next_page(default: str = "/") -> str:
    """Where the request asks to go afterwards, if that is on this site."""
    target = request.values.get("next", "")
    return target if re.fullmatch(LOCAL_ADDRESS, target) else default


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
        form, unsent = SignInForm(), Unsent.carried()
        if not form.validate_on_submit():
            return _sign_in_page(form, unsent, 200)
        if not (account := accounts.authenticate(database, form.email.data, form.password.data)):
            flash(_("The e-mail address or the password is wrong."), "error")
            return _sign_in_page(form, unsent, 401)
        sign_in(account)
        if unsent and unsent.is_senders:
            return unsent.page(
                200, _("You are signed in again."), button=_("Send the form"), is_signed_in=True
            )
        if unsent:
            flash(_("The form was filled in under another account, so it was not sent."), "error")
        return redirect(next_page())

    @app.url_value_preprocessor
    def make_room_for_a_carried_form(endpoint: str | None, _values: object) -> None:
        if endpoint == "sign_in":
            request.max_content_length = request.max_form_memory_size = MAX_CARRIED_BYTES

    @app.post("/sign-out", endpoint="sign_out")
    def sign_out_page() -> Any:
        if current_account():
            with database.write() as connection:  # or a copy of the cookie would still work
                sessions.end(connection, current_user.id)
        sign_out()
        return redirect("/")

    @app.get("/drafts")
    def drafts() -> Any:
        """Whose drafts the browser may bring back, and from when on: see drafts.js."""
        with database.read() as connection:
            erased_at = erasures.last_made_at(connection)
        account, left_at = current_account(), request.cookies.get(_cookie_name("left"), 0.0, type=float)
        return {"account": str(account.id) if account else "", "since": max(erased_at, left_at)}

    app.register_error_handler(CSRFError, _stale_token)


def _stale_token(_error: CSRFError) -> Any:
    """The cookie that the form's token belongs to has expired, or a sign-in has replaced it."""
    if not (unsent := Unsent.of_request()):
        return error_page(400)
    if request.endpoint == "sign_out" and not current_account():
        sign_out()
        return redirect("/")
    if request.endpoint == "sign_in":
        flash(_("The page had expired. Please sign in once more."), "error")
        return _sign_in_page(SignInForm(), Unsent.carried(), 400)
    if not unsent.is_senders:
        return _sign_in_page(SignInForm(formdata=None), unsent, 401)
    return unsent.page(400, _("The page had expired, so the form was not taken."), button=_("Send it again"))


def _sign_in_page(form: SignInForm, unsent: Unsent | None, status: int) -> Response:
    return uncached(render_template("sign_in.html", form=form, unsent=unsent), status)


def _set_cookie(purpose: str, value: str) -> None:
    is_secure = current_app.config["SESSION_COOKIE_SECURE"]

    @after_this_request
    def keep(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(purpose), value, max_age=SECONDS, secure=is_secure, httponly=True, samesite="Lax"
        )
        return response


def _cookie_name(purpose: str) -> str:
    return f"{current_app.config['SESSION_COOKIE_NAME']}_{purpose}"


# Remembers a browser that has signed in, so that strangers' wrong guesses can't lock its owner out.
#
# The cookie signs no one in. It only earns an allowance of guesses of its own, for that one account.


def remember(email: str) -> None:
    _set_cookie("browser", _signer(email).dumps(secrets.token_hex(8)))


def recognised(email: str) -> str | None:
    """A name for this browser, if that account was the last to sign in on it."""
    try:
        return f"browser {_signer(email).loads(request.cookies.get(_cookie_name('browser'), ''), SECONDS)}"
    except BadData:
        return None


def _signer(email: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=f"browser {fingerprint(email)}")
