"""The page of one person or document."""

from flask import Blueprint, abort, render_template

from shared.store import records, shortlists
from shared.web.record_view import view
from shared.web.signin import current_member
from shared.web.site import current_index

blueprint = Blueprint("record", __name__)


@blueprint.get("/record/<record_id>")
def show(record_id: str) -> str:
    member = current_member()
    with current_index().database.read() as connection:
        record = records.get(connection, record_id)
        if record is None or not record.is_searchable:
            abort(404)
        lists = shortlists.owned_by(connection, member) if member else []
        notes = shortlists.notes(connection, member, [record.id])[record.id] if member else {}
    shown = view(record, may_see_contacts=member is not None)
    return render_template("record.html", view=shown, lists=lists, notes=notes)
