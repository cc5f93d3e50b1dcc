"""Filters in the reader's language."""

from babel import Locale

from shared.i18n import _, current_language
from shared.index.facets import FACETS
from shared.search.filters import ABROAD, NOT, Filters, range_of
from shared.text import institutions, subjects


def value_label(name: str, value: str) -> str:
    facet, language = FACETS[name], current_language()
    if value.startswith(NOT):
        return _("not {value}", value=value_label(name, value.lstrip(NOT)))
    if ends := range_of(name, value):
        first, last = (value_label(name, end) for end in ends)
        if first and last:
            return f"{first}–{last}"
        if name == "rank":
            return _("{rank}, or above", rank=first) if first else _("{rank}, or below", rank=last)
        return _("{year} or later", year=first) if first else _("{year} or earlier", year=last)
    if value in facet.labels:
        return _(facet.labels[value])
    if facet.kind == "country" and value == ABROAD:
        return _("Outside mainland China")
    if facet.kind == "country":
        return str(Locale(language).territories.get(value, value))
    if facet.kind == "institution" and (institution := institutions.listed(value)):
        return institution.called(language)
    if name == "area" and (subject := subjects.with_main_name(value)):
        return subject.called(language)
    if name == "language":
        return str(Locale(language).languages.get(value, value))
    return value.upper() if name == "file_type" else value


def filter_label(name: str, value: str) -> str:
    return _("{facet}: {value}", facet=_(FACETS[name].label), value=value_label(name, value))


def described(text: str, filters: Filters) -> str:
    """A search on one line: its words, or else its filters."""
    labels = (filter_label(name, value) for name in FACETS for value in filters.get(name, ()))
    return " ".join(text.split()) or " · ".join(labels)
