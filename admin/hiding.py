"""Hiding one record leaves a person's others in search, so those are offered too."""

from collections.abc import Collection
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from markupsafe import Markup

from admin.selection import freshen
from shared.curation import erasing
from shared.curation.erasing import Lookalike
from shared.i18n import _
from shared.store import records
from shared.web.signin import next_page
from shared.web.site import current_index

MOST_RECORDS = 50  # a page of ticked rows

blueprint = Blueprint("hiding", __name__)


@blueprint.get("/hide-others")
def others() -> Any:
    ids = [each for each in request.args.getlist("of") if each.isalnum()]
    if not (found := still_listed(ids)):
        return redirect(next_page())
    return render_template("hide_others.html", lookalikes=found, back=next_page())


def offer_others(ids: list[str], back: str) -> None:
    """By a notice, which doesn't stop a curator who is going through a queue."""
    if found := still_listed(ids):
        address = url_for("review.hiding.others", of=ids[:MOST_RECORDS], next=back)
        said = _("Other records that may be the same person are not hidden: {count}.", count=len(found))
        flash(Markup('{} <a href="{}">{}</a>').format(said, address, _("Hide them too…")))


def still_listed(ids: Collection[str]) -> list[Lookalike]:
    database = current_index().database
    freshen(database)
    with database.read() as connection:
        found = erasing.lookalikes_of(connection, records.load(connection, list(ids)[:MOST_RECORDS]).values())
    return [each for each in found if each.record.status in ("new", "kept")]
