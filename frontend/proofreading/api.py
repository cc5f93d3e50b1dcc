"""POST /api/proofread. openapi_proofreading.toml describes it."""

from typing import Any

from flask import Blueprint, request

from frontend.proofreading.submission import Busy, admit
from shared.errors import BoleError
from shared.i18n import _
from shared.progress import no_progress
from shared.proofread.documents import Document
from shared.proofread.proofreader import NoLexicon, as_json
from shared.web.app import error_page

blueprint = Blueprint("api", __name__)


@blueprint.post("/api/proofread")
def proofread() -> Any:
    try:
        return as_json(*admit(_sent())(no_progress))
    except BoleError as error:
        return error_page({NoLexicon: 409, Busy: 503}.get(type(error), 400), str(error))


def _sent() -> Document | bytes:
    data = request.get_data()  # before the form: curl calls any body a form, unless it is told otherwise
    if request.is_json:
        try:
            body = request.get_json(silent=True)
        except RecursionError:  # brackets within brackets, without end
            body = None
        if isinstance(body, dict) and isinstance(body.get("text"), str):
            return Document.of_text(body["text"])
    elif "file" in request.files:
        if request.form.get("text", "").strip():
            raise BoleError(_("Both a text and a file were sent. Send one at a time."))
        return bytes(request.files["file"].read())
    elif "text" in request.form:
        return Document.of_text(request.form["text"])
    elif data and request.mimetype != "multipart/form-data":
        return data
    raise BoleError(
        _("Send JSON with a string named text, a form with a file named file, or the file itself.")
    )
