"""Builds the search site."""

from flask import Flask

from frontend import api, pages
from shared.index.keeper import Index
from shared.web.site import site_app


def create_app(index: Index) -> Flask:
    app = site_app("frontend", index)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(api.blueprint)
    return app
