"""Builds the search site."""

import io
from typing import IO, Any

from flask import Flask, Request

from frontend import (
    access,
    account,
    api,
    comparing,
    heavy,
    institutions,
    joining,
    proofreading,
    record_page,
    removal,
    saved,
    search_page,
    shortlists,
    terms,
)
from shared.index.facets import FACETS
from shared.index.indexer import Index
from shared.search.labels import value_label
from shared.web.site import limiter_of, site_app


class _InMemoryRequest(Request):
    """A file sent for proofreading must not touch the disk."""

    def _get_file_stream(self, *_details: Any, **_named: Any) -> IO[bytes]:
        return io.BytesIO()


def create_app(index: Index, address: str | None = None) -> Flask:
    """`address` starts the links in mail, which never trust a request's Host header."""
    app = site_app("frontend", index)
    app.request_class = _InMemoryRequest
    app.config["BOLE_ADDRESS"] = address or index.database.settings.url_of("frontend")
    app.before_request(access.guard)
    app.before_request(heavy.refuse_if_busy)
    app.jinja_env.globals.update(FACETS=FACETS, value_label=value_label)
    for module in (
        search_page,
        record_page,
        institutions,
        joining,
        account,
        shortlists,
        comparing,
        saved,
        removal,
        terms,
        proofreading,
        api,
    ):
        app.register_blueprint(module.blueprint)
    access.throttle_forms(app, limiter_of(app))
    return app
