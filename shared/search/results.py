"""What a search gives back."""

from dataclasses import dataclass, field
from typing import Any

from shared.i18n import N_
from shared.search.snippets import Marked
from shared.store.record import Record

MATCHED_IN_LABELS = {
    "name": N_("Name"),
    "post": N_("Post"),
    "organization": N_("Organisation"),
    "area": N_("Research area"),
    "title": N_("Title"),
    "text": N_("Text"),
}


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    url: str | None  # masked for a visitor, as the next two are
    title: Marked
    snippet: Marked
    has_every_word: bool  # as typed or translated
    matched_in: tuple[str, ...] = ()  # keys of MATCHED_IN_LABELS, in that order
    by_translation: bool = False  # it has nothing that was typed: only a translation, synonym or spelling
    highlights: tuple[str, ...] = ()  # for `snippets.marked`, to mark any other field alike
    unstated: tuple[str, ...] = ()  # the conditions on which her page doesn't speak, as names of facets
    areas: tuple[Marked, ...] = ()  # those of hers that fit
    by_meaning: tuple[str, ...] = ()  # her phrases that are near the query in meaning
    papers: tuple[Marked, ...] = ()  # the papers that fit, the best first


@dataclass(frozen=True, slots=True)
class Results:
    total: int  # all that can be listed
    hits: list[Hit]
    matches: int = 0  # the real ones, which come first and which facets count
    unstated: int = 0  # those that would be real ones if their pages spoke on every condition
    also_searched: dict[str, list[str]] = field(default_factory=dict)  # by the typed word
    did_you_mean: str | None = None  # a whole query
    facets: dict[str, list[tuple[str, int]]] = field(default_factory=dict)  # commonest first
    facets_are_estimates: bool = False
    filters: dict[str, list[str]] = field(default_factory=dict)  # all in force, as the index writes them
    conditions: dict[str, list[str]] = field(default_factory=dict)  # those that were read from the words
    unconditioned: str = ""  # the words without them
    ignored: list[str] = field(default_factory=list)  # words about age, sex, ethnicity or nationality
    about: list[str] = field(default_factory=list)  # what a pasted text was searched by

    @property
    def loose(self) -> int:
        return max(0, self.total - self.matches - self.unstated)

    def as_json(self) -> dict[str, Any]:
        hits = [
            {
                "id": hit.record.id,
                "url": hit.url,
                "title": hit.title.text,
                "snippet": hit.snippet.text,
                "highlights": hit.snippet.marks,
                "has_every_word": hit.has_every_word,
                "matched_in": list(hit.matched_in),
                "by_translation": hit.by_translation,
                "unstated": list(hit.unstated),
                "areas": [each.text for each in hit.areas],
                "by_meaning": list(hit.by_meaning),
                "papers": [each.text for each in hit.papers],
            }
            for hit in self.hits
        ]
        facets = {
            name: [{"value": value, "count": count} for value, count in counts]
            for name, counts in self.facets.items()
        }
        return {
            "total": self.total,
            "matches": self.matches,
            "hits": hits,
            "conditions": self.conditions,
            "ignored": self.ignored,
            "about": self.about,
            "also_searched": self.also_searched,
            "did_you_mean": self.did_you_mean,
            "facets": facets,
            "facets_are_estimates": self.facets_are_estimates,
        }
