"""The requests that take too long to be answered where searches wait, and how many may run at once."""

from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Flask, request
from werkzeug.exceptions import HTTPException

from shared.i18n import _
from shared.web.app import error_page

AT_ONCE = 10
TURNED_AWAY = "bole.turned_away"  # in a request's environment
ENDPOINTS = {
    "proofreading.review",
    "proofreading.download",
    "proofreading.api.proofread",
    "shortlists.export",
}


def is_heavy(app: Flask, environ: WSGIEnvironment) -> bool:
    try:
        return (
            environ["REQUEST_METHOD"] == "POST"
            and app.url_map.bind("").match(environ["PATH_INFO"], "POST")[0] in ENDPOINTS
        )
    except HTTPException:
        return False


def refuse_if_busy() -> Any:
    if TURNED_AWAY not in request.environ:
        return None
    message = _("Bole is busy with other files. Please try again in a moment.")
    return *error_page(503, message), {"Retry-After": "10"}
