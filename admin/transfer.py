"""Importing a file, with a preview first, and exporting the records."""

import io
import tempfile
from datetime import date
from typing import Any

from flask import Blueprint, abort, current_app, flash, redirect, render_template, request, send_file, url_for

from admin.author import author
from admin.import_job import ImportJob, ImportJobs
from shared.exchange import exporting
from shared.exchange.cells import EDITABLE, as_cell
from shared.exchange.columns import LABELS, PRIVATE, UNUSED
from shared.exchange.plans import Plan
from shared.extract.limits import MEGABYTE
from shared.i18n import _
from shared.store import edits
from shared.web.site import current_index

MAX_UPLOAD_MB = 200
_EXPORTS = {"xlsx": "xlsx", "csv": "csv", "jsonl": "jsonl", "all": "jsonl"}  # each choice, and its format

blueprint = Blueprint("transfer", __name__, url_prefix="/transfer")
blueprint.record_once(lambda state: state.app.extensions.update(bole_imports=ImportJobs()))


@blueprint.url_value_preprocessor
def _allow_a_large_file(endpoint: str | None, _values: object) -> None:
    """This runs before the CSRF check, which reads the body."""
    if endpoint == "transfer.upload":
        request.max_content_length = MAX_UPLOAD_MB * MEGABYTE


@blueprint.errorhandler(413)
def _too_large(_error: Exception) -> Any:
    flash(_("The file is over {most} MB. Split it, or use bole import.", most=MAX_UPLOAD_MB), "error")
    return redirect(url_for(".overview"), 303)


@blueprint.get("")
def overview() -> str:
    return render_template("transfer.html", most_mb=MAX_UPLOAD_MB)


@blueprint.post("/import")
def upload() -> Any:
    if not (file := request.files.get("file")):
        flash(_("Choose a file first."), "error")
        return redirect(url_for(".overview"))
    job = ImportJob(current_index(), author(), file)
    _jobs().add(job)
    job.check({})
    return redirect(url_for(".job_page", token=job.token))


@blueprint.get("/import/<token>")
def job_page(token: str) -> str:
    labels = {name: _(label) for name, label in LABELS.items()}
    return render_template("import.html", job=_job(token), labels=labels, differences=_differences)


@blueprint.post("/import/<token>")
def go_on(token: str) -> Any:
    """Imports only what the preview showed: changed columns get a new preview first."""
    job = _job(token)
    if job.state != "ready":
        return redirect(url_for(".job_page", token=token))
    if "cancel" in request.form:
        _jobs().drop(token)
        flash(_("Nothing was imported, and the file is gone."), "done")
        return redirect(url_for(".overview"))
    if changed := _changed_columns(job):
        job.check({**job.choices, **changed})
        flash(_("The preview now uses your columns. Nothing is imported yet."), "done")
    elif request.form.get("import") == ("good" if job.findings.bad else "all"):
        job.carry_out()
    return redirect(url_for(".job_page", token=token))


@blueprint.post("/export")
def export() -> Any:
    choice = request.form.get("format", "")
    suffix, whole = _EXPORTS.get(choice) or abort(400), choice == "all"
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    exporting.export(current_index().database, file, suffix, author(), whole=whole)
    file.seek(0)
    name = f"bole-{'all-' * whole}{date.today()}.{suffix}"
    return send_file(file, exporting.MIMETYPES[suffix], as_attachment=True, download_name=name)


@blueprint.get("/blank.xlsx")
def blank() -> Any:
    file = io.BytesIO()
    exporting.write_blank(file)
    file.seek(0)
    return send_file(file, exporting.MIMETYPES["xlsx"], as_attachment=True, download_name="bole.xlsx")


def _jobs() -> ImportJobs:
    jobs: ImportJobs = current_app.extensions["bole_imports"]
    return jobs


def _job(token: str) -> ImportJob:
    if not (job := _jobs().get(token, author())):
        flash(_("That upload is no longer here. Upload the file again."), "error")
        abort(redirect(url_for(".overview")))
    return job


def _changed_columns(job: ImportJob) -> dict[str, str]:
    changed = {}
    for number, (heading, column) in enumerate(job.findings.columns.items()):
        field = request.form.get(f"column-{number}", column.field)
        if column.field not in (field, PRIVATE) and field in (UNUSED, *LABELS):
            changed[heading] = field
    return changed


def _differences(plan: Plan) -> list[tuple[str, str, str]]:
    """Each field that a row changes, with its value now and afterwards."""
    before, after = edits.fields_of(plan.record), plan.fields
    for page in plan.pages[:1]:
        after = edits.fields_of(page) | after
    return [
        (_(LABELS[column]), as_cell(column, before.get(name)), as_cell(column, after[name]))
        for column, name in EDITABLE.items()
        if name in after and after[name] != before.get(name)
    ]
