"""Builds the admin app."""

from flask import Flask, abort, g, request

from admin import accounts, dictionary, entry, exports, removal, review, setup, sources, terms, transfer
from shared.index.keeper import Index
from shared.store import removal_requests
from shared.store.accounts import count_waiting
from shared.web.signin import required_account
from shared.web.site import current_index, site_app

_OPEN = {"static", "healthz", "sign_in", "sign_out", "setup.first_account"}
_FOR_CURATORS = {
    "review",
    "entry",
    "removal",
    "terms",
    "transfer",
    None,
}  # None: an address that leads nowhere


def create_app(index: Index) -> Flask:
    app = site_app("admin", index)
    app.before_request(_guard)
    for module in review, entry, transfer, sources, terms, removal, accounts, dictionary, exports, setup:
        app.register_blueprint(module.blueprint)
    return app


def _guard() -> None:
    """A route is for admins alone unless it is named above, so that none is left open by mistake."""
    if request.endpoint in _OPEN:
        return
    if not required_account().may_act_as(
        "curator" if (request.blueprints or [None])[-1] in _FOR_CURATORS else "admin"
    ):
        abort(403)
    with current_index().database.read() as connection:  # for the menu
        g.waiting = {
            "accounts": count_waiting(connection),
            "requests": removal_requests.count_open(connection),
        }
