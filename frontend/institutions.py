"""The page of one institution: its people, departments and research areas."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, url_for

from frontend.record_view import visible_profile
from frontend.search_params import SearchParams
from shared.index.engine import SearchUnavailable
from shared.index.facets import MAX_VALUE
from shared.search import filters
from shared.search.searcher import search
from shared.store.institutions import Register
from shared.text import institutions
from shared.text.storable import storable
from shared.web.site import current_index

PEOPLE_SHOWN = 30
_LISTED = ("area", "department", "rank", "honour")
_TIES = ("past_organization", "school")
_FIELDS = ("name", "title", "organization", "research_areas")

blueprint = Blueprint("institutions", __name__)


@blueprint.get("/institution/<path:name>")
def show(name: str) -> Any:
    """Any of its names leads here."""
    index = current_index()
    register = Register(index.database)
    named = register.affiliation(storable(name)[:MAX_VALUE]).institution or abort(404)
    params = SearchParams(filters={"organization": [named.name]}, with_unstated=False)
    try:
        found = search(
            index, "", filters=params.filters, size=PEOPLE_SHOWN, with_facets=True, with_unstated=False
        )
        ties = {
            facet: count for facet in _TIES if (count := index.count(filters.fitting(facet, [named.name])))
        }
    except SearchUnavailable:
        return render_template("unavailable.html", params=params), 503
    if not (found.hits or ties or institutions.listed(named.name)):
        abort(404)
    if named.name != name and register.affiliation(named.name).institution == named:
        return redirect(url_for(".show", name=named.name))
    return render_template(
        "institution.html",
        institution=named,
        names=list(dict.fromkeys([named.name, *named.other_names[:4], *register.merged_into(named.name)])),
        search=params,
        results=found,
        people=[
            (hit, visible_profile(hit.record, may_see_contacts=False, only=_FIELDS)) for hit in found.hits
        ],
        facets={facet: found.facets[facet] for facet in _LISTED if found.facets[facet]},
        ties=ties,
    )
