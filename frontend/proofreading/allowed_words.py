"""Words that the proofreader leaves alone.

A curator's hold for everyone and a member's for that account. A visitor's stay in a cookie, so that no
stranger can blind the proofreader for others.
"""

import base64
import contextlib
from datetime import timedelta
from typing import Any

from flask import Blueprint, Response, current_app, flash, g, redirect, render_template, request, url_for

from shared.errors import BoleError
from shared.i18n import _
from shared.proofread import allowed
from shared.web.signin import current_member
from shared.web.site import current_index

_MAX_COOKIE = 3800  # bytes; a browser drops one of over 4,096
_KEPT_FOR = timedelta(days=400)  # the longest that browsers allow; each use starts it anew

blueprint = Blueprint("allowed", __name__)


@blueprint.get("/proofread/allowed")
def overview() -> str:
    for_everyone = []
    if current_member():
        with current_index().database.read() as connection:
            for_everyone = allowed.of_owner(connection, None)
    return render_template(
        "allowed_words.html",
        own=own_words(),
        for_everyone=for_everyone,
        is_curator=_is_curator(),
        scope=scope_note(),
        max_length=allowed.MAX_LENGTH,
    )


@blueprint.post("/proofread/allowed")
def change() -> Any:
    in_place = "X-In-Place" in request.headers
    try:
        if "remove" in request.form:
            _remove(request.form["remove"])
        else:
            allow(request.form.get("allow", ""))
    except BoleError as error:
        if in_place:
            return {"error": str(error)}, 400
        flash(str(error), "error")
    return ("", 204) if in_place else redirect(url_for(".overview"))


def own_words() -> list[str]:
    """Those of this browser, and of the account that is signed in."""
    if member := current_member():
        with current_index().database.read() as connection:
            return list(dict.fromkeys(allowed.of_owner(connection, member.id) + _in_browser()))
    return _in_browser()


def allow(typed: str) -> None:
    if member := current_member():
        with current_index().database.write() as connection:
            allowed.add(connection, None if _is_curator() else member.id, typed)
        return
    words = list(dict.fromkeys([allowed.clean(typed), *_in_browser()]))
    if len(_packed(words)) > _MAX_COOKIE:
        raise BoleError(_("The list of allowed words is full. Remove some first."))
    g.allowed_in_browser = words


def scope_note() -> str:
    if _is_curator():
        return _("You are a curator, so a word that you allow is left alone for everyone.")
    if current_member():
        return _("A word that you allow is kept with your account, and holds for you alone.")
    return _("A word that you allow is kept in this browser. Sign in to keep it with an account.")


def write_cookie(response: Response) -> Response:
    if g.get("allowed_in_browser"):
        response.set_cookie(
            _cookie_name(),
            _packed(g.allowed_in_browser),
            max_age=_KEPT_FOR,
            path=url_for("proofreading.overview"),
            secure=current_app.config["SESSION_COOKIE_SECURE"],
            httponly=True,
            samesite="Lax",
        )
    elif "allowed_in_browser" in g and _cookie_name() in request.cookies:
        response.delete_cookie(_cookie_name(), path=url_for("proofreading.overview"))
    return response


def _remove(typed: str) -> None:
    word = allowed.clean(typed)
    g.allowed_in_browser = [each for each in _in_browser() if each != word]
    if member := current_member():
        with current_index().database.write() as connection:
            allowed.remove(connection, member.id, word)
            if _is_curator():
                allowed.remove(connection, None, word)


def _is_curator() -> bool:
    member = current_member()
    return member is not None and member.may_act_as("curator")


def _cookie_name() -> str:
    return f"bole_words_{current_index().installation_id}"


def _in_browser() -> list[str]:
    if "allowed_in_browser" not in g:
        g.allowed_in_browser = []
        with contextlib.suppress(ValueError, BoleError):  # a damaged cookie is an empty list
            lines = base64.urlsafe_b64decode(request.cookies.get(_cookie_name(), "")).decode("utf-16-le")
            g.allowed_in_browser = list(map(allowed.clean, lines.splitlines()))
    return list(g.allowed_in_browser)


def _packed(words: list[str]) -> str:
    return base64.urlsafe_b64encode("\n".join(words).encode("utf-16-le")).decode()
