"""The log of who did what."""

from flask import Blueprint, render_template, request

from shared.i18n import N_
from shared.store import audit
from shared.store.edits import storable
from shared.web.forms import page_number
from shared.web.site import current_index

PAGE_SIZE = 100
AREA_NAMES: dict[audit.Action, str] = {
    "records": N_("Records"),
    "requests": N_("Requests"),
    "import": N_("Imports"),
    "export": N_("Exports"),
    "sources": N_("Sources"),
    "terms": N_("Terms"),
    "dictionary": N_("Dictionary"),
    "accounts": N_("Accounts"),
}

blueprint = Blueprint("audit_log", __name__)


@blueprint.get("/log")
def listing() -> str:
    page, actor = page_number(), storable(request.args.get("actor", "")).strip()[:300]
    area = next((each for each in AREA_NAMES if each == request.args.get("area")), None)
    with current_index().database.read() as connection:
        events = audit.latest(connection, area, (page - 1) * PAGE_SIZE, PAGE_SIZE + 1, actor=actor)
    return render_template(
        "audit_log.html",
        events=events[:PAGE_SIZE],
        area=area,
        area_names=AREA_NAMES,
        actor=actor,
        page=page,
        last_page=page + (len(events) > PAGE_SIZE),
    )
