"""A search as an address spells it, for pages and the API alike."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from werkzeug.datastructures import MultiDict

from shared.index.facets import FACETS, MAX_VALUE
from shared.index.indexer import Index
from shared.search.labels import described
from shared.search.query_parser import MAX_CHARACTERS
from shared.search.searcher import Order, Results, search
from shared.store.saved_searches import SavedSearch
from shared.text.storable import storable

MAX_CHOSEN = 20  # values of one facet
YEAR_ENDS = ("doctorate_from", "doctorate_to")  # the two boxes of the side bar


@dataclass(frozen=True, slots=True)
class SearchParams:
    text: str = ""
    filters: dict[str, list[str]] = field(default_factory=dict)
    order: Order = "best"
    expand: bool = True
    with_unstated: bool = True  # list the people whose page leaves a condition open
    like: str = ""  # the id of a record, which stands in for the words

    @classmethod
    def of_parameters(cls, given: "MultiDict[str, str]") -> "SearchParams":
        def chosen(facet: str) -> list[str]:
            values = [storable(value)[: MAX_VALUE + 1] for value in given.getlist(facet)]
            if facet == "doctorate_year" and any(
                ends := [given.get(end, "").strip()[:4] for end in YEAR_ENDS]
            ):
                values = [storable("..".join(ends))]
            return list(dict.fromkeys(filter(None, values)))[:MAX_CHOSEN]

        return cls(
            storable(given.get("q", "")).strip()[:MAX_CHARACTERS],
            {facet: values for facet in FACETS if (values := chosen(facet))},
            "newest" if given.get("order") == "newest" else "best",
            given.get("expand") not in ("0", "false"),
            given.get("unstated") not in ("0", "false"),
            "" if given.get("q", "").strip() else "".join(filter(str.isalnum, given.get("like", "")[:64])),
        )

    @classmethod
    def of_saved(cls, search: SavedSearch) -> "SearchParams":
        return cls(search.text, search.filters, "newest", search.expand)

    @property
    def subject(self) -> tuple[str, str]:
        return ("like", self.like) if self.like else ("q", self.text)

    @property
    def description(self) -> str:
        return described(self.text, self.filters)

    def as_understood(self, results: Results) -> "SearchParams":
        """The same search, with the conditions that its words gave as filters."""
        return replace(
            self, text=results.unconditioned if results.conditions else self.text, filters=results.filters
        )

    def searched(
        self, index: Index, *, offset: int, size: int, may_see_contacts: bool, with_facets: bool
    ) -> Results:
        return search(
            index,
            self.text,
            offset=offset,
            size=size,
            may_see_contacts=may_see_contacts,
            order=self.order,
            filters=self.filters,
            expand=self.expand,
            with_facets=with_facets,
            with_unstated=self.with_unstated,
            like=self.like,
        )

    def refinements(self) -> list[tuple[str, str]]:
        """The parameters beside `q`. Defaults are left out, to keep addresses short."""
        pairs = [(facet, value) for facet, values in self.filters.items() for value in values]
        if self.order == "newest":
            pairs.append(("order", "newest"))
        if not self.expand:
            pairs.append(("expand", "0"))
        if not self.with_unstated:
            pairs.append(("unstated", "0"))
        return pairs

    def address(self, **changes: object) -> str:
        """Of the first page of this search, with some fields changed."""
        changed = replace(self, **changes)  # type: ignore[arg-type]
        return "/?" + urlencode([changed.subject, *changed.refinements()])

    def toggled(self, facet: str, value: str) -> str:
        chosen = self.filters.get(facet, [])
        values = [each for each in chosen if each != value] if value in chosen else [*chosen, value]
        return self.address(filters=self.filters | {facet: values})
