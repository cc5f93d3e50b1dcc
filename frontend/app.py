"""Builds the search site."""

from flask import Flask

from frontend import (
    access,
    account,
    api,
    joining,
    proofreading,
    record_page,
    removal,
    saved,
    search_page,
    shortlists,
    terms,
)
from shared.index.keeper import Index
from shared.web.site import limiter_of, site_app


def create_app(index: Index, address: str | None = None) -> Flask:
    """`address` starts the links in mail, which never trust a request's Host header."""
    app = site_app("frontend", index)
    app.config["BOLE_ADDRESS"] = address or index.database.settings.url_of("frontend")
    app.before_request(access.guard)
    for module in (
        search_page,
        record_page,
        joining,
        account,
        shortlists,
        saved,
        removal,
        terms,
        proofreading,
        api,
    ):
        app.register_blueprint(module.blueprint)
    access.throttle_forms(app, limiter_of(app))
    return app
