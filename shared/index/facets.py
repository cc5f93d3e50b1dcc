"""The facets that results are counted and narrowed by, and a record's values for each.

To add one, add a row to FACETS and raise FORMAT. The side bar, the API, saved searches and `bole search`
take it from there.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from shared.i18n import N_
from shared.index.career import Career
from shared.privacy.contacts import contact_spans
from shared.store.record import Record
from shared.text import subjects
from shared.text.institutions import Institution

MAX_VALUE = 120  # characters
MAX_AREAS = 20
YEARS_COUNTED_TOGETHER = 5

RANK_LABELS = {
    "academician": N_("Academician"),
    "professor": N_("Professor or equivalent"),
    "associate": N_("Associate professor or equivalent"),
    "assistant": N_("Assistant professor or lecturer"),
    "postdoc": N_("Postdoctoral researcher"),
    "student": N_("Student"),
    "executive": N_("Executive"),
    "professional": N_("Engineer or other professional"),
}
MOVE_LABELS = {"employer": N_("Employer"), "rank": N_("Rank of post")}
DEGREE_LABELS = {
    "doctor": N_("Doctorate"),
    "master": N_("Master's degree"),
    "bachelor": N_("Bachelor's degree"),
}


@dataclass(frozen=True, slots=True)
class Facet:
    label: str
    values: Callable[[Career], Iterable[str | None]]
    kind: Literal["plain", "free text", "institution", "country"] = "plain"
    # A condition on a person, which a page may leave open. Of `one`, a page that gives another value fails
    # it. Of `some`, a page may give any few, so none fails.
    condition: Literal["one", "some"] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)  # of values

    @property
    def is_free_text(self) -> bool:
        """In a page's own words, so that a value can tell of one record."""
        return self.kind in ("free text", "institution")


def _names(institutions: Iterable[Institution | None]) -> list[str]:
    return [each.name for each in institutions if each]


def _years_around(year: str) -> str:
    first = int(year) - int(year) % YEARS_COUNTED_TOGETHER
    return f"{first}..{first + YEARS_COUNTED_TOGETHER - 1}"


def area_of(written: str) -> str:
    """机器学习, Machine Learning and machine learning are one area. NLP is natural language processing."""
    if subject := subjects.with_main_name(written):
        return subject.english[0]
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), written)


FACETS = {
    "topic": Facet(N_("Topic"), lambda of: of.record.topics),
    "organization": Facet(
        N_("Organisation"), lambda of: _names([of.employer.institution]), "institution", "one"
    ),
    "department": Facet(N_("Department"), lambda of: [of.employer.department], "free text"),
    "country": Facet(N_("Country or region"), lambda of: [of.country], "country", "one"),
    "rank": Facet(N_("Rank of post"), lambda of: of.ranks, condition="one", labels=RANK_LABELS),
    "supervisor": Facet(
        N_("Doctoral supervisor"),
        lambda of: ["yes"] * of.is_supervisor,
        condition="some",
        labels={"yes": N_("Yes")},
    ),
    "honour": Facet(N_("Honour"), lambda of: of.honours, "free text", "some"),
    "area": Facet(
        N_("Research area"),
        lambda of: map(area_of, of.profile.get("research_areas", [])[:MAX_AREAS]),
        "free text",
    ),
    "degree": Facet(N_("Highest degree"), lambda of: [of.degree], condition="one", labels=DEGREE_LABELS),
    "doctorate_year": Facet(
        N_("Year of doctorate"), lambda of: map(_years_around, of.doctorate_years), condition="one"
    ),
    "doctorate_school": Facet(
        N_("Doctorate from"), lambda of: _names(of.doctorate_schools), "institution", "one"
    ),
    "doctorate_country": Facet(
        N_("Country of doctorate"),
        lambda of: (each.country for each in of.doctorate_schools),
        "country",
        "one",
    ),
    "school": Facet(N_("Studied at"), lambda of: _names(of.schools), "institution", "some"),
    "past_organization": Facet(
        N_("Past employer"), lambda of: _names(of.past_employers), "institution", "some"
    ),
    "past_country": Facet(
        N_("Has worked or studied in"),
        lambda of: (each.country for each in of.past_employers + of.schools),
        "country",
        "some",
    ),
    "moved": Facet(
        N_("Seen to change"),
        lambda of: (kind for each in of.moves for kind in each.kinds),
        labels=MOVE_LABELS,
    ),
    "moved_in": Facet(
        N_("Year of the change"),
        lambda of: (str(date.fromtimestamp(each.noticed_at).year) for each in of.moves),
    ),
    "language": Facet(N_("Language"), lambda of: [getattr(of.record.main_page, "language", None)]),
    "file_type": Facet(N_("File type"), lambda of: [getattr(of.record.main_page, "file_type", None)]),
}


def is_showable(value: str, record: Record) -> bool:
    """Whether a field's value is short enough for a list, and free of contact details."""
    return 0 < len(value) <= MAX_VALUE and not contact_spans(value, record.contacts)


def facet_values(career: Career, names: Iterable[str] = FACETS) -> dict[str, list[str]]:
    values = {}
    for name in names:
        facet = FACETS[name]
        tidy = dict.fromkeys(" ".join(value.split()) for value in facet.values(career) if value)
        values[name] = [each for each in tidy if not facet.is_free_text or is_showable(each, career.record)]
    return values


def stated(values: Mapping[str, list[str]]) -> list[str]:
    """The conditions on which a page with these values has spoken. A dean's page leaves her rank open."""
    return [name for name in values if FACETS[name].condition and values[name] not in ([], ["executive"])]
