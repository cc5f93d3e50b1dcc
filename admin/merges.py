"""One person on several pages: the proposed merges, merging and splitting."""

import math
from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from admin import undo, wording
from admin.author import author
from admin.changes import merging
from admin.paging import Pagination
from admin.params import ticked_id, ticked_ids
from admin.selection import freshen
from shared.curation import proposals, queues
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import records
from shared.store.database import DatabaseUnavailable
from shared.store.record import PROFILE_FIELD
from shared.text.storable import storable
from shared.web import versions
from shared.web.app import error_page
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 20

blueprint = Blueprint("merges", __name__, url_prefix="/merges")


@blueprint.errorhandler(BoleError)
def _refused(error: BoleError) -> Any:
    if isinstance(error, DatabaseUnavailable):
        return error_page(503)
    flash(str(error), "error")
    return redirect(next_page(url_for(".listing")))


@blueprint.get("")
def listing() -> str:
    database = current_index().database
    freshen(database)
    with database.read() as connection:
        proposed = proposals.count(connection)
        page = Pagination.among(proposed, PAGE_SIZE)
        found = proposals.listing(connection, page.offset, PAGE_SIZE)
        counts = queues.counts(connection, queues.Selection())
    return render_template("merges.html", found=found, proposed=proposed, counts=counts, page=page)


@blueprint.post("/merge")
def merge() -> Any:
    with current_index().database.write() as connection:
        _require_as_shown(connection)
        heir_id, change = merging.merge(connection, ticked_ids(), author())
        also = records.load(connection, [heir_id])[heir_id].also
    undo.offer(_("The two records are now one."), change)
    if also:
        fields = wording.field_names(PROFILE_FIELD + name for name in also)
        flash(_("They differ in: {fields}. Both values are shown until you edit the field.", fields=fields))
    return redirect(next_page(url_for("review.record_page", record_id=heir_id)))


@blueprint.post("/dismiss")
def dismiss() -> Any:
    with current_index().database.write() as connection:
        _require_as_shown(connection)
        pair = list(records.load(connection, ticked_ids()).values())
        if len(pair) != 2:
            abort(404)
        change = proposals.dismiss(connection, pair[0], pair[1], author())
    undo.offer(_("They stay two people, and won't be proposed again."), change)
    return redirect(next_page(url_for(".listing")))


def _require_as_shown(connection: sql.Connection) -> None:
    records.lock(connection, ticked_ids())
    for record in records.load(connection, ticked_ids()).values():
        versions.require_shown([record.id, record.status])


@blueprint.post("/split")
def split() -> Any:
    with current_index().database.write() as connection:
        record = records.get(connection, ticked_id()) or abort(404)
        own_id, change = merging.split(connection, record.id, storable(request.form.get("url", "")), author())
    undo.offer(_("It now has this record of its own."), change)
    merged_at = min((part.merge.made_at for part in record.parts if part.merge), default=math.inf)
    if since := [name for name, edit in record.corrections.items() if edit.made_at > merged_at]:
        said = N_(
            "Edited while they were one: {fields}. Edits follow the values that they corrected. Check both."
        )
        flash(_(said, fields=wording.field_names(since)))
    return redirect(url_for("review.record_page", record_id=own_id))
