"""A member's shortlists, their notes and their export."""

import io
import re
from datetime import date
from math import ceil
from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask_wtf import FlaskForm

from frontend.access import required_member
from frontend.record_page import shown_record
from frontend.record_view import career, visible_profile
from shared.errors import BoleError
from shared.extract.wording import PROFILE_LABELS
from shared.i18n import N_, _
from shared.index.career import Career
from shared.store import audit, shortlists
from shared.store.institutions import Register
from shared.store.shortlists import Entry, Shortlist
from shared.tabular import spreadsheet
from shared.web import versions
from shared.web.forms import form_page, line_field, page_number, text_field
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 50

blueprint = Blueprint("shortlists", __name__, url_prefix="/shortlists")
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(max_note=shortlists.MAX_NOTE))
_COLUMN_WIDTHS = {
    PROFILE_LABELS["name"]: 20,
    PROFILE_LABELS["title"]: 22,
    PROFILE_LABELS["organization"]: 32,
    PROFILE_LABELS["country"]: 12,
    PROFILE_LABELS["email"]: 30,
    PROFILE_LABELS["phone"]: 18,
    PROFILE_LABELS["research_areas"]: 36,
    PROFILE_LABELS["positions"]: 50,
    PROFILE_LABELS["education"]: 50,
    N_("Note"): 40,
    N_("Added"): 12,
    N_("Sources"): 50,
}


class NameForm(FlaskForm):
    name = line_field(shortlists.MAX_NAME)


class NoteForm(FlaskForm):
    note = text_field(shortlists.MAX_NOTE, required=False)


@blueprint.before_request
def _members_only() -> None:
    required_member()


@blueprint.route("", methods=["GET", "POST"])
def overview() -> Any:
    member, form, database = required_member(), NameForm(), current_index().database
    if form.validate_on_submit():
        try:
            with database.write() as connection:
                shortlists.create(connection, member, form.name.data)
            return redirect(url_for(".overview"))
        except BoleError as error:
            form.name.errors.append(str(error))
    with database.read() as connection:
        lists, sizes = shortlists.owned_by(connection, member), shortlists.sizes(connection, member)
    return form_page("shortlists.html", form, lists=lists, sizes=sizes)


@blueprint.route("/<int:shortlist_id>", methods=["GET", "POST"])
def show(shortlist_id: int) -> Any:
    database = current_index().database
    with database.read() as connection:
        shortlist = _own(connection, shortlist_id)
        entries = shortlists.contents(connection, shortlist)
    form = NameForm(name=shortlist.name)
    if form.validate_on_submit():
        try:
            with database.write() as connection:
                shortlists.lock(connection, required_member())
                if (name := _own(connection, shortlist_id).name) != form.name.data:
                    versions.require_shown(name, saved={_("Name of the list"): name})
                shortlists.rename(connection, required_member(), shortlist, form.name.data)
            return redirect(request.path)
        except BoleError as error:
            form.name.errors.append(str(error))
    last_page = max(1, ceil(len(entries) / PAGE_SIZE))
    page = min(page_number(), last_page)
    shown = entries[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    register = Register(database)
    return form_page(
        "shortlist.html",
        form,
        shortlist=shortlist,
        entries=shown,
        size=len(entries),
        moves={each.record.id: Career(each.record, register).moves for each in shown},
        can_mail=bool(database.settings.smtp_url),
        page=page,
        last_page=last_page,
    )


@blueprint.post("/current")
def make_current() -> Any:
    with current_index().database.write() as connection:
        shortlists.make_current(connection, _own(connection, request.form.get("shortlist", type=int)))
    return redirect(next_page(url_for(".overview")))


@blueprint.post("/<int:shortlist_id>/mail")
def set_mailing(shortlist_id: int) -> Any:
    with current_index().database.write() as connection:
        shortlists.set_move_mail(connection, _own(connection, shortlist_id), is_wanted="on" in request.form)
    return redirect(url_for(".show", shortlist_id=shortlist_id))


@blueprint.get("/<int:shortlist_id>/delete")
def ask_to_delete(shortlist_id: int) -> str:
    with current_index().database.read() as connection:
        shortlist = _own(connection, shortlist_id)
        notes = shortlists.notes_in(connection, shortlist)
    return render_template("delete_shortlist.html", shortlist=shortlist, notes=notes)


@blueprint.post("/<int:shortlist_id>/delete")
def delete(shortlist_id: int) -> Any:
    with current_index().database.write() as connection:
        shortlists.lock(connection, required_member())
        shortlist = _own(connection, shortlist_id)
        versions.require_shown(shortlists.notes_in(connection, shortlist))
        shortlists.delete(connection, shortlist)
    flash(_("Deleted: {name}", name=shortlist.name), "done")
    return redirect(url_for(".overview"))


@blueprint.post("/entries/<record_id>")
def set_entry(record_id: str) -> Any:
    """Put the record on a list, or take it off."""
    is_wanted = "remove" not in request.form
    afterwards = next_page(url_for("record.show", record_id=record_id))
    try:
        with current_index().database.write() as connection:
            record, shortlist = shown_record(connection, record_id), _named_or_current(connection)
            note = _note_on(connection, shortlist, record.id)
            if is_wanted:
                shortlists.add(connection, shortlist, record.id)
            elif note and "confirmed" not in request.form:
                asking: dict[str, Any] = {
                    "shortlist_id": shortlist.id,
                    "record_id": record.id,
                    "next": afterwards,
                }
                return redirect(url_for(".ask_to_take_off", **asking))
            else:
                if note:
                    versions.require_shown(note)
                shortlists.remove(connection, shortlist, record.id)
    except BoleError as error:
        if _is_from_script():
            abort(409)  # the script then sends the form the plain way, which shows the message
        flash(str(error), "error")
        return redirect(afterwards)
    if not _is_from_script():
        return redirect(afterwards)
    return render_template(
        "shortlist_button.html", record=record, shortlist=shortlist, is_listed=is_wanted, back=next_page()
    )


@blueprint.get("/<int:shortlist_id>/take-off/<record_id>")
def ask_to_take_off(shortlist_id: int, record_id: str) -> Any:
    back = next_page(url_for(".show", shortlist_id=shortlist_id))
    with current_index().database.read() as connection:
        shortlist, record = _own(connection, shortlist_id), shown_record(connection, record_id)
        if not (note := _note_on(connection, shortlist, record.id)):
            return redirect(back)
    return render_template("take_off.html", record=record, shortlist=shortlist, note=note, back=back)


@blueprint.route("/<int:shortlist_id>/notes/<record_id>", methods=["GET", "POST"])
def note(shortlist_id: int, record_id: str) -> Any:
    database = current_index().database
    with database.read() as connection:
        shortlist, record = _own(connection, shortlist_id), shown_record(connection, record_id)
        kept = _note_on(connection, shortlist, record.id) or ""
    form = NoteForm(note=kept)
    if form.validate_on_submit():
        try:
            with database.write() as connection:
                shortlists.lock(connection, required_member())
                if (kept := _note_on(connection, shortlist, record.id) or "") != form.note.data:
                    versions.require_shown(kept, saved={_("Private note"): kept})
                shortlists.add(connection, _own(connection, shortlist_id), record.id, form.note.data)
        except BoleError as error:
            form.note.errors.append(str(error))
        else:
            if _is_from_script():
                return "", 204, {"X-Shown": versions.version_of(form.note.data)}
            flash(_("Saved."), "done")
            return redirect(next_page(url_for(".show", shortlist_id=shortlist.id)))
    return form_page("note.html", form, record=record, shortlist=shortlist, kept=kept)


@blueprint.post("/<int:shortlist_id>/export")
def export(shortlist_id: int) -> Any:
    database, suffix = current_index().database, request.form.get("format", "")
    file, file_format = io.BytesIO(), spreadsheet.FORMATS.get(suffix) or abort(400)
    with database.read() as connection:
        shortlist = _own(connection, shortlist_id)
        entries = shortlists.contents(connection, shortlist)
    file_format.write(file, columns(), map(row, entries))
    file.seek(0)
    with database.write() as connection:  # first: what can't be logged isn't handed out
        said, ids = N_("Exported the shortlist {name} as {format}"), [entry.record.id for entry in entries]
        audit.log(
            connection, "export", required_member().email, said, name=shortlist.name, format=suffix, ids=ids
        )
    stem = re.sub(r"[^\w-]+", "-", shortlist.name).strip("-") or "shortlist"
    return send_file(file, file_format.mimetype, as_attachment=True, download_name=f"{stem}.{suffix}")


def _own(connection: sql.Connection, shortlist_id: int | None) -> Shortlist:
    return shortlists.get(connection, required_member(), shortlist_id or 0) or abort(404)


def _named_or_current(connection: sql.Connection) -> Shortlist:
    """A member's first list is made when it is first needed."""
    if "shortlist" in request.form:
        return _own(connection, request.form.get("shortlist", type=int))
    lists = shortlists.owned_by(connection, required_member())
    return lists[0] if lists else shortlists.create(connection, required_member(), _("My shortlist"))


def _note_on(connection: sql.Connection, shortlist: Shortlist, record_id: str) -> str | None:
    return shortlists.notes(connection, required_member(), [record_id])[record_id].get(shortlist.id)


def _is_from_script() -> bool:
    return "X-In-Place" in request.headers


# A shortlist as the columns and rows of a spreadsheet.


def columns() -> dict[str, int]:
    return {_(heading): width for heading, width in _COLUMN_WIDTHS.items()}


def row(entry: Entry) -> list[str]:
    profile = visible_profile(entry.record, may_see_contacts=True)

    def steps(kind: str) -> str:
        chosen = (step for step in career(profile) if step.kind == kind)
        return "\n".join("  ".join(filter(None, (each.period, each.where, each.what))) for each in chosen)

    return [
        profile.get("name") or entry.record.title,
        *(profile.get(name, "") for name in ("title", "organization", "country", "email", "phone")),
        "; ".join(profile.get("research_areas", [])),
        steps("post"),
        steps("study"),
        entry.note,
        date.fromtimestamp(entry.added_at).isoformat(),
        "\n".join(page.url for page in entry.record.sources),
    ]
