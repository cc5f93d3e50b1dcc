"""The start page, the results and the help."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from flask import Blueprint, redirect, render_template, request

from frontend import facet_view
from frontend.record_view import visible_moves, visible_profile
from frontend.search_params import SearchParams
from frontend.track_record import TrackRecord, track_record
from shared.i18n import _
from shared.index.career import Career, Move
from shared.index.engine import SearchUnavailable
from shared.index.facets import FACETS
from shared.index.indexer import Index
from shared.privacy.contacts import contact_spans, mask_contacts
from shared.search import coauthors
from shared.search.results import MATCHED_IN_LABELS, Hit, Results
from shared.search.searcher import MAX_RESULTS
from shared.search.snippets import Marked, marked
from shared.search.stored import searchable
from shared.store import records, saved_searches, shortlists, topics
from shared.store.institutions import Register
from shared.web.app import this_page
from shared.web.forms import page_number
from shared.web.signin import current_member
from shared.web.site import current_index

PAGE_SIZE = 10
AREAS_ON_A_CARD, HONOURS_ON_A_CARD = 6, 3
TOPICS_TO_BROWSE = 12
_CARD_FIELDS = ("name", "other_names", "title", "organization", "research_areas", "honours")

blueprint = Blueprint("search", __name__)


@dataclass(frozen=True, slots=True)
class Card:
    hit: Hit
    is_person: bool
    heading: Marked
    other_names: list[Marked]
    post: list[Marked]
    areas: list[Marked]
    matched_in: list[str]
    unstated: list[str]
    track: TrackRecord
    honours: list[Marked]
    coauthors: int
    move: Move | None  # the latest


@blueprint.get("/")
def results() -> Any:
    params = SearchParams.of_parameters(request.args)
    if not (params.text or params.filters or params.like):
        return _start_page()
    page = min(page_number(), MAX_RESULTS // PAGE_SIZE)
    try:
        found = params.searched(
            current_index(),
            offset=(page - 1) * PAGE_SIZE,
            size=PAGE_SIZE,
            may_see_contacts=current_member() is not None,
            with_facets=True,
        )
        index, register = current_index().pinned(), Register(current_index().database)
        cards = [_card(index, hit, Career(hit.record, register)) for hit in found.hits]
    except SearchUnavailable:
        return render_template("unavailable.html", params=params), 503
    last_page = ceil(min(found.total, MAX_RESULTS) / PAGE_SIZE)
    if page > last_page > 0:
        return redirect(this_page(page=last_page))
    understood = params.as_understood(found)
    return render_template(
        "results.html",
        params=params,
        understood=understood,
        model=_name_of(params.like),
        results=found,
        cards=cards,
        facets=facet_view.groups(understood, found),
        chosen=facet_view.chosen(understood),
        page=page,
        last_page=last_page,
        cap=MAX_RESULTS,
        seeks_contact=not current_member() and bool(contact_spans(params.text)),
        **_kept_by_member(params, found),
    )


@blueprint.get("/help")
def help_page() -> str:
    return render_template("help.html", cap=MAX_RESULTS)


def _start_page() -> str:
    member = current_member()
    with current_index().database.read() as connection:
        searches = saved_searches.owned_by(connection, member) if member else []
        return render_template(
            "welcome.html",
            is_empty=not records.any_exist(connection),
            topics=[topic.name for topic in topics.every(connection)][:TOPICS_TO_BROWSE],
            lists=shortlists.owned_by(connection, member) if member else [],
            searches=list(map(SearchParams.of_saved, searches)),
        )


def _name_of(record_id: str) -> str:
    found = searchable(current_index().database, [record_id] if record_id else [])
    return "".join(
        mask_contacts((each.profile or {}).get("name") or each.title, each.contacts) for each in found
    )


def _kept_by_member(params: SearchParams, found: Results) -> dict[str, Any]:
    if not (member := current_member()):
        return {}
    with current_index().database.read() as connection:
        return {
            "lists": shortlists.owned_by(connection, member),
            "notes": shortlists.notes(connection, member, [hit.record.id for hit in found.hits]),
            "is_saved": bool(
                saved_searches.find(connection, member, params.text, params.filters, params.expand)
            ),
        }


def _card(index: Index, hit: Hit, career: Career) -> Card:
    is_member = current_member() is not None
    profile = visible_profile(hit.record, may_see_contacts=is_member, only=_CARD_FIELDS)

    def mark(*texts: str | None) -> list[Marked]:
        return [marked(text, hit.highlights) for text in texts if text]

    areas = sorted(
        mark(*profile.get("research_areas", [])),
        key=lambda area: not (area.marks or area.text in hit.by_meaning),
    )
    return Card(
        hit=hit,
        is_person="name" in profile,
        heading=next(iter(mark(profile.get("name"))), hit.title),
        other_names=mark(*profile.get("other_names", [])[:2]),
        post=mark(profile.get("title"), profile.get("organization")),
        areas=areas[:AREAS_ON_A_CARD],
        matched_in=[_(MATCHED_IN_LABELS[each]) for each in hit.matched_in],
        unstated=[_(FACETS[each].label) for each in hit.unstated],
        track=track_record(hit.record),
        honours=mark(*(each.get("text") for each in profile.get("honours", [])[:HONOURS_ON_A_CARD])),
        coauthors=coauthors.count(index, career),
        move=next(iter(visible_moves(hit.record, career.moves[-1:], may_see_contacts=is_member)), None),
    )
