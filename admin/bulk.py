"""Acting on many records: those that are ticked, or all that match a filter, with the count first."""

import time
from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from admin import hiding, undo
from admin.author import author
from admin.params import choice_param, text_param, ticked_ids
from admin.selection import arguments, current_selection, freshen
from shared.curation import bin, decisions, queues
from shared.curation.decisions import DONE, STATUS_AFTER, Verdict
from shared.i18n import N_, _
from shared.store import records, topics
from shared.store.edits import Change
from shared.store.record import Status
from shared.web import versions
from shared.web.signin import next_page
from shared.web.site import current_index

SAMPLE = 10
_BUTTONS = {
    "keep": N_("Keep all {count}"),
    "hide": N_("Hide all {count}"),
    "delete": N_("Move all {count} to the bin"),
    "restore": N_("Restore all {count}"),
    "empty": N_("Delete all {count} for good"),
}

blueprint = Blueprint("bulk", __name__)


@blueprint.post("/ticked")
def ticked() -> Any:
    verdict = choice_param("verdict", STATUS_AFTER) or abort(400)
    if ids := ticked_ids():
        count, overtaken = decide_as_shown(ids, verdict, change := Change(author(), "decide"))
        undo.offer(_(DONE[verdict], count=f"{count:,}"), change.token if count else None)
        if count and verdict == "hide" and "offered" not in request.form:
            hiding.offer_others(ids, next_page())
        if overtaken:
            flash(
                _("Left as they are, since someone has decided on them meanwhile: {count}", count=overtaken),
                "error",
            )
    else:
        flash(_("Tick some records first."), "error")
    return redirect(next_page())


@blueprint.route("/matching", methods=["GET", "POST"])
def matching() -> Any:
    database, selection, asked = current_index().database, current_selection(), text_param("verdict")
    verdict, listing = (
        choice_param("verdict", STATUS_AFTER),
        url_for("review.listing", **arguments(selection)),
    )
    if not verdict and (asked, selection.queue) != ("empty", "deleted"):
        return redirect(listing)
    unsorted = freshen(database)
    # What a crawl brings after the count was shown is no part of it.
    selection = replace(selection, until=request.form.get("until", time.time(), type=float))
    with database.read() as connection:
        ids = queues.to_decide(connection, selection, STATUS_AFTER[verdict] if verdict else None)
        sample = records.load(connection, ids[:: max(1, len(ids) // SAMPLE)][:SAMPLE])
        topic = next((each for each in topics.every(connection) if each.id == selection.topic_id), None)
    if request.method == "POST":
        versions.require_shown(
            sorted(ids),
            message=_("The count has changed meanwhile, so nothing was done. Please check it again."),
        )
        _sweep(ids, verdict)
        return redirect(listing)
    return render_template(
        "matching.html",
        ids=sorted(ids),
        count=len(ids),
        button=_(_BUTTONS[asked], count=f"{len(ids):,}"),
        verdict=asked,
        sample=sample.values(),
        selection=selection,
        topic=topic,
        listing=listing,
        unsorted=unsorted,
        bin_days=database.settings.bin_days,
    )


def _sweep(ids: list[str], verdict: Verdict | None) -> None:
    """Without a verdict, they leave the bin for good."""
    if verdict:
        count = decisions.decide(current_index().database, ids, verdict, change := Change(author(), "bulk"))
        undo.offer(_(DONE[verdict], count=f"{count:,}"), change.token if count else None)
    else:
        count = bin.empty(current_index().database, ids, author())
        undo.offer(_("Records deleted for good: {count}", count=f"{count:,}"), None)


def decide_as_shown(ids: list[str], verdict: Verdict, change: Change) -> tuple[int, int]:
    """Returns how many it decided, and how many it left because a colleague has decided otherwise."""
    overtaken = []

    def is_as_shown(record_id: str, status: Status) -> bool:
        is_current = status != "merged" and versions.was_shown([record_id, status])
        if not is_current and status != STATUS_AFTER[verdict]:  # else it was sent twice, or they agree
            overtaken.append(record_id)
        return is_current

    return decisions.decide(current_index().database, ids, verdict, change, is_as_shown), len(overtaken)
