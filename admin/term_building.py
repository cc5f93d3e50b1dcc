"""The lexicon as a whole: building, importing and exporting it."""

import io
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for

from admin.author import author
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.lexicon import background, builds, exporting, importing
from shared.store import audit
from shared.web.site import current_index
from shared.web.term_view import asked_lexicon

blueprint = Blueprint("building", __name__)


@blueprint.url_value_preprocessor
def _allow_a_large_file(endpoint: str | None, _values: object) -> None:
    """This runs before the CSRF check, which reads the body."""
    if endpoint == "terms.building.import_file":
        request.max_content_length = importing.MAX_BYTES + 2**20


@blueprint.post("/build")
def start() -> Any:
    database, topic = current_index().database, request.form.get("topic", "")
    background.start(database.settings, topic or None)
    with database.write() as connection:
        audit.log(connection, "terms", author(), N_("Started to build the lexicon."))
    return redirect(url_for("terms.overview", topic=topic))


@blueprint.get("/build")
def progress() -> str:
    """The part of the overview that its script keeps fresh."""
    return render_template("term_progress.html", unfinished=builds.unfinished(current_index().database))


@blueprint.post("/import")
def import_file() -> Any:
    if not (file := request.files.get("file")):
        raise BoleError(_("Choose a file of terms first."))
    found = importing.read(file.read())
    count = importing.store(current_index().database, found.decisions, author())
    flash(" ".join([_("Terms imported: {count}.", count=count), *found.remarks]), "done")
    return redirect(url_for("terms.overview", status="approved"))


@blueprint.get("/export")
def export() -> Any:
    name, file = request.args.get("format", "txt"), io.BytesIO()
    chosen = exporting.FORMATS.get(name) or abort(400)
    with current_index().database.read() as connection:
        lexicon = asked_lexicon(builds.current(connection))
        exporting.export(connection, file, name, lexicon, only_approved="approved" in request.args)
    file.seek(0)
    return send_file(file, chosen.mimetype, as_attachment=True, download_name=chosen.file_name)
