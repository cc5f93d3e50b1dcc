"""Facets as the search page lists them: named in the reader's language, each value with its address."""

from dataclasses import dataclass

from babel import Locale

from frontend.search_params import SearchParams
from shared.i18n import _, current_language
from shared.index.facets import DEGREE_LABELS, FACET_LABELS, FACETS, RANK_LABELS
from shared.search.results import Results


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    count: int
    is_chosen: bool
    address: str  # of the search with this value chosen, or no longer chosen


def value_label(facet: str, value: str) -> str:
    locale = Locale(current_language())
    match facet:
        case "rank" if value in RANK_LABELS:
            return _(RANK_LABELS[value])
        case "degree" if value in DEGREE_LABELS:
            return _(DEGREE_LABELS[value])
        case "country":
            return str(locale.territories.get(value, value))
        case "language":
            return str(locale.languages.get(value, value))
        case "file_type":
            return value.upper()
    return value


def chosen(params: SearchParams) -> list[tuple[str, str]]:
    """Each filter in words, and the address of the search without it."""
    return [
        (
            _("{facet}: {value}", facet=_(FACET_LABELS[facet]), value=value_label(facet, value)),
            params.toggled(facet, value),
        )
        for facet, values in params.filters.items()
        for value in values
    ]


def groups(params: SearchParams, results: Results) -> dict[str, list[Choice]]:
    """By the facet's name. Chosen values come first, and a facet that could narrow nothing is left out."""
    found = {}
    for facet in FACETS:
        counts, picked = dict(results.facets.get(facet, [])), params.filters.get(facet, [])
        if picked or any(count < results.total for count in counts.values()):
            found[_(FACET_LABELS[facet])] = [
                Choice(
                    value_label(facet, value),
                    counts.get(value, 0),
                    value in picked,
                    params.toggled(facet, value),
                )
                for value in dict.fromkeys([*picked, *counts])
            ]
    return found
