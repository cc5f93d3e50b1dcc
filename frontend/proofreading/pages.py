"""The clerk's pages: send a text, decide on each finding, and download the result.

Nothing is kept between requests. The page of findings carries the document, and sends it back.
"""

import io
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, flash, render_template, request, send_file

from frontend.proofreading import allowed_words, api
from frontend.proofreading.form import accepted, carried, carry
from frontend.proofreading.submission import (
    MAX_CHARACTERS,
    MAX_MEGABYTES,
    Busy,
    make_room,
    read_file,
    remarks_on,
)
from shared.errors import BoleError
from shared.i18n import _
from shared.lexicon import builds
from shared.proofread.documents import Change, Document, check_length
from shared.proofread.lines import Lines, context
from shared.tabular.spreadsheet import write_csv
from shared.web.app import error_page
from shared.web.site import current_index

blueprint = Blueprint("proofreading", __name__)
blueprint.register_blueprint(allowed_words.blueprint)
blueprint.register_blueprint(api.blueprint)
blueprint.after_request(allowed_words.write_cookie)
blueprint.url_value_preprocessor(lambda _endpoint, _values: make_room())  # before anything reads the body


@blueprint.after_request
def _keep_out_of_caches(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.errorhandler(413)
def _too_large(_error: Exception) -> Any:
    return error_page(413, _("A file to proofread may have at most {most} MB.", most=MAX_MEGABYTES))


@blueprint.get("/proofread")
def overview(fault: str = "") -> str:
    with current_index().database.read() as connection:
        has_lexicon = bool(builds.current(connection))
    return render_template(
        "proofread.html",
        has_lexicon=has_lexicon,
        fault=fault,
        max_characters=MAX_CHARACTERS,
        max_megabytes=MAX_MEGABYTES,
    )


@blueprint.post("/proofread")
def review() -> Any:
    """Also takes the page of findings back, so that allowing a word needs no JavaScript."""
    try:
        document, name = carried() if "document" in request.form else _submitted()
        if word := request.form.get("allow"):
            _allow(word)
        remarks = remarks_on(document.text).remarks
    except BoleError as error:
        return overview(str(error)), 503 if isinstance(error, Busy) else 400
    return render_template(
        "proofread_review.html",
        document=document,
        name=name,
        carried=carry(document),
        remarks=remarks,
        context=context,
        scope=allowed_words.scope_note(),
    )


@blueprint.post("/proofread/download")
def download() -> Any:
    try:
        document, name = carried()
        changes = accepted(document)
        wants_list = request.form.get("download") == "changes"
        data = _list_of_changes(document, changes) if wants_list else document.corrected(changes)
    except BoleError as error:
        return error_page(400, str(error))
    path = PurePath(name)
    if wants_list:
        name, mimetype = _("{name}-changes", name=path.stem) + ".csv", "text/csv"
    else:
        # A file that comes back byte for byte keeps its kind: many a .doc is a web page.
        suffix = {"docx": ".docx", "text": path.suffix}.get(document.form) or ".txt"
        name, mimetype = _("{name}-corrected", name=path.stem) + suffix, "application/octet-stream"
    return send_file(io.BytesIO(data), mimetype, as_attachment=True, download_name=name)


def _submitted() -> tuple[Document, str]:
    # A browser sends every line end of a text area as CRLF, whatever was pasted.
    upload, pasted = request.files.get("file"), request.form.get("text", "").replace("\r\n", "\n")
    if upload and upload.filename:
        document, name = read_file(upload.read()), upload.filename
    else:
        check_length(pasted, MAX_CHARACTERS)
        document, name = Document.of_text(pasted), ""
    if not document.text.strip():
        raise BoleError(_("The file holds no text.") if name else _("Paste a text, or choose a file."))
    return document, name


def _allow(word: str) -> None:
    try:
        allowed_words.allow(word)
    except BoleError as error:  # which must not cost the clerk the decisions made so far
        flash(str(error), "error")


def _list_of_changes(document: Document, changes: list[Change]) -> bytes:
    text, lines, file = document.text, Lines(document.text), io.BytesIO()
    columns = dict.fromkeys([_("Line"), _("Character"), _("Was"), _("Changed to"), _("Context")], 0)
    rows = []
    for change in changes:
        found, (before, after) = text[change.start : change.end], context(text, change.start, change.end)
        rows.append([*map(str, lines.place(change.start)), found, change.text, before + found + after])
    write_csv(file, columns, rows)
    return file.getvalue()
