"""The people of a shortlist, side by side."""

from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request

from frontend.access import required_member
from frontend.record_view import RecordView, view
from frontend.track_record import TrackRecord, track_record
from shared.index.engine import SearchUnavailable
from shared.search import coauthors
from shared.store import shortlists
from shared.store.institutions import Register
from shared.store.record import Record
from shared.web.forms import page_number
from shared.web.site import current_index

AT_ONCE = 6

blueprint = Blueprint("comparing", __name__)


@dataclass(frozen=True, slots=True)
class Column:
    view: RecordView
    note: str
    track: TrackRecord
    coauthors: list[str]  # names of others on the list


@blueprint.get("/shortlists/<int:shortlist_id>/compare")
def compare(shortlist_id: int) -> str:
    """Those ticked, or else all."""
    member, index = required_member(), current_index()
    with index.database.read() as connection:
        shortlist = shortlists.get(connection, member, shortlist_id) or abort(404)
        entries = shortlists.contents(connection, shortlist)
    on_list, ticked = {entry.record.id for entry in entries}, request.args.getlist("id")
    entries = [entry for entry in entries if entry.record.id in ticked or not ticked]
    last_page = max(1, -(-len(entries) // AT_ONCE))
    page, register = min(page_number(), last_page), Register(index.database)
    columns = [
        Column(
            view(entry.record, register, may_see_contacts=True),
            entry.note,
            track_record(entry.record),
            _coauthors_among(entry.record, on_list),
        )
        for entry in entries[(page - 1) * AT_ONCE : page * AT_ONCE]
    ]
    most = max((count for each in columns for count in each.track.by_year.values()), default=0)
    return render_template(
        "compare.html", shortlist=shortlist, columns=columns, most=most, page=page, last_page=last_page
    )


def _coauthors_among(record: Record, ids: set[str]) -> list[str]:
    try:
        found = [each.record for each in coauthors.listed(current_index(), record) if each.record.id in ids]
    except SearchUnavailable:  # the rest comes from the database
        return []
    return [(each.profile or {}).get("name", each.title) for each in found]
