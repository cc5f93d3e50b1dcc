"""The page of one person or document."""

from typing import Any
from urllib.parse import parse_qsl

import sqlalchemy as sql
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.datastructures import MultiDict

from frontend.record_view import view, visible, visible_profile
from frontend.search_params import SearchParams
from frontend.track_record import track_record
from shared.index.career import Career
from shared.index.engine import SearchUnavailable
from shared.index.facets import FACETS, is_showable
from shared.search import coauthors
from shared.search.searcher import search
from shared.store import records, shortlists
from shared.store.institutions import Register
from shared.store.record import Record
from shared.web.signin import current_member
from shared.web.site import current_index

ALIKE = 5  # people

blueprint = Blueprint("record", __name__)


def shown_record(connection: sql.Connection, record_id: str) -> Record:
    """The record, or the one that it was merged into. Ends the request unless search would show it."""
    record = records.heir(connection, record_id)
    return record if record and record.is_searchable else abort(404)


@blueprint.get("/record/<record_id>")
def show(record_id: str) -> Any:
    member = current_member()
    with current_index().database.read() as connection:
        record = shown_record(connection, record_id)
        if record.id != record_id:
            return redirect(url_for(".show", record_id=record.id))
        lists = shortlists.owned_by(connection, member) if member else []
        notes = shortlists.notes(connection, member, [record.id])[record.id] if member else {}
    shown = view(record, Register(current_index().database), may_see_contacts=member is not None)
    return render_template(
        "record.html", view=shown, lists=lists, notes=notes, **_coming_from(), **_neighbours(record)
    )


def _neighbours(record: Record) -> dict[str, Any]:
    """A person's institution and track record, and the people who work with them or on the same."""
    if not record.profile:
        return {}
    index, reader = current_index(), {"may_see_contacts": current_member() is not None}

    def shown(other: Record, *fields: str) -> dict[str, Any]:
        return visible_profile(other, only=fields, **reader)

    institution = FACETS["organization"].values(Career(record, Register(index.database)))
    try:
        hits = search(index, "", like=record.id, size=ALIKE).hits
        alike = [
            (shown(hit.record, "name").get("name") or hit.title.text, hit)
            for hit in hits
            if hit.has_every_word
        ]
        together = [
            (each.record, shown(each.record, "name", "organization"), visible(each.papers, record, **reader))
            for each in coauthors.listed(index, record)
        ]
    except SearchUnavailable:  # the profile is of use without them
        alike, together = None, []
    return {
        "track": track_record(record),
        "coauthors": together,
        "institution": next((each for each in institution if each and is_showable(each, record)), None),
        "alike": alike,
    }


def _coming_from() -> dict[str, Any]:
    """The search that led here. It is read from the referrer, so that a record has one address to share."""
    query = (request.referrer or "").removeprefix(f"{request.host_url}?")
    if query == (request.referrer or ""):
        return {}
    return {"asked": SearchParams.of_parameters(MultiDict(parse_qsl(query))), "results_address": f"/?{query}"}
