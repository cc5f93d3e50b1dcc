"""The lexicon as a whole: building, importing and exporting it."""

import contextlib
import io
import multiprocessing
from multiprocessing.connection import Connection
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for

from admin.author import author
from shared.errors import BoleError
from shared.i18n import N_, _, choose_language, current_language
from shared.lexicon import builds, exporting, importing
from shared.lexicon.builds import INTERRUPTED
from shared.settings import Settings
from shared.store import audit
from shared.store.database import Database
from shared.web.site import current_index
from shared.web.term_view import chosen_lexicon

blueprint = Blueprint("building", __name__)


@blueprint.url_value_preprocessor
def _allow_a_large_file(endpoint: str | None, _values: object) -> None:
    """This runs before the CSRF check, which reads the body."""
    if endpoint == "terms.building.import_file":
        request.max_content_length = importing.MAX_BYTES + 2**20


@blueprint.post("/build")
def start() -> Any:
    database, topic = current_index().database, request.form.get("topic", "")
    _start_build(database.settings, topic or None)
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
        lexicon = chosen_lexicon(builds.current(connection))
        exporting.export(connection, file, name, lexicon, only_approved="approved" in request.args)
    file.seek(0)
    return send_file(file, chosen.mimetype, as_attachment=True, download_name=chosen.file_name)


def _start_build(settings: Settings, topic: str | None) -> None:
    """In a process of its own, so that pages stay quick and the memory comes back.

    Returns once the build shows as running, or raises why it could not begin.
    """
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with receiver:
        with sender:
            context.Process(
                target=_run, args=(settings, topic, current_language(), sender), daemon=True
            ).start()
        try:
            refusal = receiver.recv()
        except EOFError:
            refusal = _(INTERRUPTED)
    if refusal:
        raise BoleError(refusal)


def _run(settings: Settings, topic: str | None, language: str, sender: Connection) -> None:
    from shared.mining.building import build

    def answer(refusal: str) -> None:
        """Only the first answer is waited for. Later faults are stored with the build."""
        with contextlib.suppress(OSError), sender:
            sender.send(refusal)

    choose_language(language)
    try:
        with Database(settings) as database:
            build(database, topic, lambda _step, _percent: answer(""))
    except BoleError as error:
        answer(str(error))
