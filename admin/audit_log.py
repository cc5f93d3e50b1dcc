"""The log of who did what."""

from functools import partial

from flask import Blueprint, render_template

from admin.paging import uncounted
from admin.params import choice_param, text_param
from shared.i18n import N_
from shared.store import audit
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
    area, actor = choice_param("area", AREA_NAMES), text_param("actor", most=300)
    with current_index().database.read() as connection:
        events, page = uncounted(partial(audit.latest, connection, area, actor=actor), PAGE_SIZE)
    return render_template(
        "audit_log.html", events=events, area=area, area_names=AREA_NAMES, actor=actor, page=page
    )
