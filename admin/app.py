"""Builds the admin app."""

from flask import Flask, abort, g, request

from admin import (
    accounts,
    audit_log,
    cuts,
    dictionary,
    entry,
    erasure,
    institutions,
    quality,
    removal,
    review,
    setup,
    sources,
    terms,
    transfer,
    wording,
)
from shared.curation import recutting
from shared.index.indexer import Index
from shared.store import removal_requests
from shared.store.accounts import count_waiting
from shared.topic import reasons
from shared.web.signin import required_account
from shared.web.site import current_index, site_app

_OPEN = {"static", "healthz", "sign_in", "sign_out", "drafts", "setup.first_account"}
_FOR_CURATORS = (review, cuts, entry, transfer, terms, institutions, removal, erasure)
_FOR_ADMINS = (sources, accounts, dictionary, audit_log)


def create_app(index: Index) -> Flask:
    app = site_app("admin", index)
    app.before_request(_guard)
    app.jinja_env.globals.update(wording=wording, quality=quality, crawl_reasons=reasons)
    app.jinja_env.filters.update(thousands="{:,}".format)
    for module in *_FOR_CURATORS, *_FOR_ADMINS, setup:
        app.register_blueprint(module.blueprint)
    return app


def _guard() -> None:
    """A route is for admins alone unless it is named above, so that none is left open by mistake."""
    if request.endpoint in _OPEN:
        return
    leads_nowhere = request.endpoint is None
    for_curators = any(module.blueprint.name in request.blueprints for module in _FOR_CURATORS)
    if not required_account().may_act_as("curator" if for_curators or leads_nowhere else "admin"):
        abort(403)
    with current_index().database.read() as connection:  # for the menu
        g.waiting = {
            "accounts": count_waiting(connection),
            "cuts": recutting.count_proposed(connection),
            "requests": removal_requests.count_open(connection),
        }
