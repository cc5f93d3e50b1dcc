"""The cuts proposed in text that was imported or typed under an earlier release."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from admin.author import author
from admin.paging import Pagination
from admin.params import ticked_id
from shared.curation import recutting
from shared.i18n import N_, _
from shared.store import audit, records
from shared.web import versions
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 20

blueprint = Blueprint("cuts", __name__, url_prefix="/cuts")


@blueprint.get("")
def listing() -> str:
    with current_index().database.read() as connection:
        total, accepted = recutting.count_proposed(connection), records.count_by_cut(connection, "accepted")
        page = Pagination.among(total, PAGE_SIZE)
        found = recutting.listing(connection, page.offset, PAGE_SIZE)
    proposals = [(record, recutting.proposal(record)) for record in found]
    return render_template("cuts.html", proposals=proposals, total=total, accepted=accepted, page=page)


@blueprint.post("/one")
def decide() -> Any:
    is_accepted = _is_accepted()
    with current_index().database.write() as connection:
        records.lock(connection, [ticked_id()])
        record = records.get(connection, ticked_id()) or abort(404)
        versions.require_shown([record.id, record.version, record.cut])
        if record.cut == "proposed":
            (recutting.accept if is_accepted else recutting.reject)(connection, record)
            said = N_("Accepted a proposed cut") if is_accepted else N_("Rejected a proposed cut")
            audit.log(connection, "records", author(), said, record=record.id)
            flash(_(said))
    return redirect(next_page(url_for(".listing")))


@blueprint.post("/all")
def decide_all() -> Any:
    database, is_accepted = current_index().database, _is_accepted()
    with database.write() as connection:
        versions.require_shown(recutting.count_proposed(connection))
        count = (recutting.accept_all if is_accepted else recutting.reject_all)(connection)
        said = (
            N_("Accepted all proposed cuts: {count}")
            if is_accepted
            else N_("Rejected all proposed cuts: {count}")
        )
        audit.log(connection, "records", author(), said, count=count)
    recutting.work(database)  # the chores do the rest
    flash(_(said, count=count))
    return redirect(url_for(".listing"))


def _is_accepted() -> bool:
    verdict = request.form.get("verdict")
    return verdict == "accept" if verdict in ("accept", "reject") else abort(400)
