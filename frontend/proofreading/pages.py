"""The clerk's pages: send a text, decide on each finding, and download the result.

Nothing is kept between requests. The page of findings carries the document, and sends it back.
"""

import base64
import io
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import (
    Blueprint,
    Response,
    flash,
    g,
    render_template,
    request,
    send_file,
    stream_with_context,
)
from flask_wtf.csrf import generate_csrf

from frontend.proofreading import allowed_words, api
from frontend.proofreading.form import MAX_CORRECTION, accepted, carried, carry
from frontend.proofreading.submission import (
    MAX_CHARACTERS,
    MAX_MEGABYTES,
    Busy,
    admit,
    has_lexicon,
    install,
    make_room,
)
from frontend.proofreading.watching import Watched
from shared.errors import BoleError
from shared.i18n import _, choose_language
from shared.proofread.documents import Change, Document
from shared.proofread.doubts import cut_outs
from shared.proofread.lines import Lines, context
from shared.tabular.spreadsheet import write_csv
from shared.web.app import error_page
from shared.web.site import current_index

_GAP = "<!-- the outcome -->"

blueprint = Blueprint("proofreading", __name__)
blueprint.record_once(lambda state: install(state.app))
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
def overview() -> str:
    return _page(_form())


@blueprint.post("/proofread")
def review() -> Any:
    """Also takes the page of findings back, so that allowing a word needs no JavaScript."""
    try:
        sent, name = carried() if "document" in request.form else _submitted()
        if word := request.form.get("allow"):
            _allow(word)
        watched = Watched(admit(sent))
        if not watched.is_long:
            return _page(_review(watched, name))
    except BoleError as error:
        return _page(_form(str(error))), 503 if isinstance(error, Busy) else 400
    generate_csrf()  # its cookie can't be set later
    response = Response(stream_with_context(_as_it_goes(watched, name, *_page(_GAP).split(_GAP))))
    response.headers["X-Accel-Buffering"] = "no"  # or nginx would hold the progress back, and on its disk
    response.call_on_close(watched.abandon)
    return response


@blueprint.post("/proofread/download")
def download() -> Any:
    try:
        document, name = carried()
        data, name = _result(document, accepted(document), PurePath(name), request.form.get("download"))
    except BoleError as error:
        return (
            ({"error": str(error)}, 400) if "X-In-Place" in request.headers else error_page(400, str(error))
        )
    mimetype = "text/csv" if request.form.get("download") == "changes" else "application/octet-stream"
    return send_file(io.BytesIO(data), mimetype, as_attachment=True, download_name=name)


def _as_it_goes(watched: Watched, name: str, head: str, foot: str) -> Iterator[str]:
    """One reply brings the progress and then the findings, so the server has nothing to keep."""
    choose_language(g.language)
    yield head + '<div class="working">'
    yield from (render_template("proofread_step.html", step=step) for step in watched.steps())
    try:
        outcome = _review(watched, name)
    except BoleError as error:
        outcome = _form(str(error))
    yield "</div>" + outcome + foot


def _page(main: str) -> str:
    return render_template("proofread_page.html", main=main)


def _form(fault: str = "") -> str:
    return render_template(
        "proofread.html",
        has_lexicon=has_lexicon(),
        fault=fault,
        max_characters=MAX_CHARACTERS,
        max_megabytes=MAX_MEGABYTES,
        max_scanned_pages=current_index().database.settings.ocr_pages,
    )


def _review(watched: Watched, name: str) -> str:
    document, report = watched.outcome.result()
    if not document.text.strip():
        raise BoleError(_("The file holds no text."))
    return render_template(
        "proofread_review.html",
        document=document,
        name=name,
        carried=carry(document),
        remarks=report.remarks,
        unchecked=report.unchecked,
        context=context,
        cut_outs=partial(_pictures, document),
        max_correction=MAX_CORRECTION,
        scope=allowed_words.scope_note(),
    )


def _pictures(document: Document, start: int, end: int) -> list[str]:
    pictures = cut_outs(document.places, start, end)
    return ["data:image/jpeg;base64," + base64.b64encode(each).decode() for each in pictures]


def _result(
    document: Document, changes: list[Change], path: PurePath, wanted: str | None
) -> tuple[bytes, str]:
    """And its name. Unless another kind is wanted, it is of the kind that was sent."""
    if wanted == "changes":
        return _list_of_changes(document, changes), _("{name}-changes", name=path.stem) + ".csv"
    stem = _("{name}-corrected", name=path.stem)
    if wanted == "word":
        return document.corrected_word_file(changes), stem + ".docx"
    if wanted == "plain":
        return document.corrected_text(changes).encode(), stem + ".txt"
    # A file that comes back byte for byte keeps its kind: many a .doc is a web page.
    suffix = {"docx": ".docx", "text": path.suffix}.get(document.form) or ".txt"
    return document.corrected(changes), stem + suffix


def _submitted() -> tuple[Document | bytes, str]:
    # A browser sends every line end of a text area as CRLF, whatever was pasted.
    upload, pasted = request.files.get("file"), request.form.get("text", "").replace("\r\n", "\n")
    if upload and upload.filename:
        if pasted.strip():
            raise BoleError(_("Both a text and a file were sent. Send one at a time."))
        return upload.read(), upload.filename
    if not pasted.strip():
        raise BoleError(_("Paste a text, or choose a file."))
    return Document.of_text(pasted), ""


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
