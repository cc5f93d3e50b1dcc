"""Builds the admin app."""

from typing import Any

from flask import Flask, abort, redirect, request, url_for

from admin import entry, review, setup
from shared.index.keeper import Index
from shared.web.signin import current_account
from shared.web.site import site_app

_OPEN = {"static", "healthz", "sign_in", "sign_out", "setup.first_account"}


def create_app(index: Index) -> Flask:
    app = site_app("admin", index)
    app.before_request(_curators_only)
    for module in review, entry, setup:
        app.register_blueprint(module.blueprint)
    return app


def _curators_only() -> Any:
    """Every route is closed unless it is named as open, so that a new one can't be left open by mistake."""
    if request.endpoint in _OPEN:
        return None
    account = current_account()
    if account is None:
        return redirect(url_for("sign_in", next=request.full_path if request.method == "GET" else None))
    if not account.may_act_as("curator"):
        abort(403)
    return None
