"""The log of who exported which shortlist."""

from flask import Blueprint, render_template

from shared.store import audit
from shared.web.forms import page_number
from shared.web.site import current_index

PAGE_SIZE = 100

blueprint = Blueprint("exports", __name__)


@blueprint.get("/exports")
def listing() -> str:
    page = page_number()
    with current_index().database.read() as connection:
        events = audit.latest(connection, "export", (page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
    last_page = page + (len(events) > PAGE_SIZE)
    return render_template("exports.html", events=events[:PAGE_SIZE], page=page, last_page=last_page)
