"""The Flask app that every process starts from: languages, safety headers, error pages and the design."""

import time
import zlib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Flask, Response, current_app, flash, g, jsonify, redirect, render_template, request
from flask_babel import Babel, format_date, get_locale
from jinja2 import ChoiceLoader, FileSystemLoader
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import HTTPException, MethodNotAllowed, SecurityError

from shared import i18n
from shared.i18n import N_, _
from shared.settings import SERVICES, Service, Settings
from shared.web import versions
from shared.web.unsent import Unsent, own_address, referring_page

HERE = Path(__file__).parent
LANGUAGE_COOKIE = "bole_language"
MAX_REQUEST_BYTES = 2 * 2**20

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a query is nobody's business on the sites that results link to
}
_ERRORS = {
    400: N_("That request could not be understood. If you sent a form, reload its page and try again."),
    401: N_("Please sign in first."),
    403: N_("Your account may not do this."),
    404: N_("There is nothing at this address."),
    405: N_("There is nothing at this address."),
    413: N_("That is more than can be sent at once."),
    429: N_("Too many requests. Please wait a minute."),
    503: N_("The service is unavailable just now. Please try again shortly."),
}


def base_app(service: Service, settings: Settings) -> Flask:
    """`service` is also the package whose `templates` folder is used."""
    app = Flask(service, static_folder=HERE / "static")
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES)
    if settings.listen in ("127.0.0.1", "localhost"):
        # Or any web page could point its own name at 127.0.0.1, and read this site through the browser.
        named = (urlsplit(settings.url_of(each)).hostname for each in SERVICES)
        app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost", *named]
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.loader = ChoiceLoader(
        [app.create_global_jinja_loader(), FileSystemLoader(HERE / "templates")]
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        _=_,
        language=i18n.current_language,
        url_of=settings.url_of,
        this_page=this_page,
        in_language=_in_language,
        version_of=versions.version_of,
        clock=time.time,
    )
    app.jinja_env.filters.update(day=_day, minute=_minute, country=_country)
    Babel(app, locale_selector=i18n.current_language, configure_jinja=False)
    app.url_defaults(_name_the_version)
    app.before_request(_choose_language)
    app.after_request(_finish)
    app.teardown_request(lambda _error: i18n.choose_language(None))
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(versions.Stale, _stale)
    app.register_error_handler(SecurityError, _unknown_host)
    return app


def this_page(**changes: object) -> str:
    """The current address with some parameters changed; None removes one."""
    kept = [(name, value) for name, value in request.args.items(multi=True) if name not in (*changes, "lang")]
    return "?" + urlencode(kept + [(name, value) for name, value in changes.items() if value is not None])


def has_chosen_language() -> bool:
    """By the language link, as against the browser's own setting."""
    return any(
        each in i18n.LANGUAGES for each in (request.args.get("lang"), request.cookies.get(LANGUAGE_COOKIE))
    )


def error_page(status: int, message: str | None = None) -> tuple[Any, int]:
    message = message or _(_ERRORS.get(status, N_("Something went wrong on our side. It has been logged.")))
    if request.path.startswith(("/api/", "/healthz")):
        return jsonify(error=message), status
    if status == 413:
        request.form = ImmutableMultiDict()  # or each look at it would raise the error again
    if (unsent := Unsent.of_request()) and unsent.text:
        if status == 404:
            message = _(
                "What this form was about is no longer here. Copy what you typed, if you still need it."
            )
        return unsent.page(
            status, message, button=_("Send it again") if status in (429, 500, 503) else None
        ), status
    return render_template("error.html", status=status, message=message), status


def _stale(stale: versions.Stale) -> Any:
    message = stale.message or _("This was changed after your page was shown, so nothing was done.")
    if not (unsent := Unsent.of_request()):
        return error_page(409, message)
    if stale.saved is None and not unsent.text:  # nothing to lose, so show how things stand now
        flash(message, "error")
        return redirect(own_address() if _can_be_fetched() else unsent.back)
    button = None if stale.saved is None else _("Save mine anyway")
    return unsent.with_version(stale.version).page(409, message, button=button, saved=stale.saved)


def _in_language(language: str) -> str:
    """A page that only a form leads to can't be asked for again, so the form's own page is."""
    if request.method == "POST" and request.url_rule and not _can_be_fetched():
        path, _mark, query = referring_page().partition("?")
        kept = [each for each in parse_qsl(query) if each[0] != "lang"]
        return f"{path}?{urlencode([*kept, ('lang', language)])}"
    return this_page(lang=language)


def _can_be_fetched() -> bool:
    routes = current_app.create_url_adapter(request)
    return bool(routes and routes.test(method="GET"))


def _http_error(error: HTTPException) -> Any:
    if isinstance(error, MethodNotAllowed) and "lang" in request.args and request.method == "GET":
        return redirect("/")  # the language link, after one form has led to another
    if error.code == 413 and (request.content_length or 0) > (most := request.max_content_length or 0):
        return error_page(413, _("At most {most} MB can be sent here at once.", most=most // 2**20))
    allowed = {name: value for name, value in error.get_headers() if name == "Allow"}
    return *error_page(error.code or 500), allowed


def _name_the_version(endpoint: str, values: dict[str, Any]) -> None:
    """A changed file has a new address, so browsers may keep each without asking again."""
    if endpoint == "static":
        values["v"] = _checksum(values["filename"])


@cache
def _checksum(static_file: str) -> str:
    return f"{zlib.crc32((HERE / 'static' / static_file).read_bytes()):08x}"


def _unknown_host(_error: SecurityError) -> Response:
    message = _(
        "Bole does not know this host name. Put its address in the frontend_url or admin_url setting."
    )
    return Response(message, 400, mimetype="text/plain")


def _choose_language() -> None:
    asked = request.args.get("lang"), request.cookies.get(LANGUAGE_COOKIE)
    accepted = (tag.partition("-")[0].lower() for tag in request.accept_languages.values())
    g.language = next((each for each in (*asked, *accepted) if each in i18n.LANGUAGES), "en")
    i18n.choose_language(g.language)


def _finish(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        # What a page shows depends on who is signed in.
        response.headers.setdefault("Cache-Control", "private, no-cache")
    elif "v" in request.args and response.status_code == 200:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    if request.args.get("lang") in i18n.LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, request.args["lang"], max_age=365 * 24 * 3600, samesite="Lax")
    return response


def _day(seconds: float) -> str:
    return str(format_date(datetime.fromtimestamp(seconds, UTC).astimezone().date(), "medium"))


def _minute(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC).astimezone()
    return f"{_day(seconds)} {moment:%H:%M}"


def _country(code: str) -> str:
    return str(get_locale().territories.get(code.upper(), code))
