"""A search as an address spells it, for pages and the API alike."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from werkzeug.datastructures import MultiDict

from shared.index.facets import FACETS, MAX_VALUE
from shared.search.query_parser import MAX_CHARACTERS
from shared.search.searcher import Order
from shared.store.saved_searches import SavedSearch
from shared.text.storable import storable

MAX_CHOSEN = 20  # values of one facet


@dataclass(frozen=True, slots=True)
class SearchParams:
    text: str = ""
    filters: dict[str, list[str]] = field(default_factory=dict)
    order: Order = "best"
    expand: bool = True

    @classmethod
    def of_parameters(cls, given: "MultiDict[str, str]") -> "SearchParams":
        def chosen(facet: str) -> list[str]:
            values = (storable(value)[:MAX_VALUE] for value in given.getlist(facet))
            return list(dict.fromkeys(filter(None, values)))[:MAX_CHOSEN]

        return cls(
            storable(given.get("q", "")).strip()[:MAX_CHARACTERS],
            {facet: values for facet in FACETS if (values := chosen(facet))},
            "newest" if given.get("order") == "newest" else "best",
            given.get("expand") not in ("0", "false"),
        )

    @classmethod
    def of_saved(cls, search: SavedSearch) -> "SearchParams":
        return cls(search.text, search.filters, "newest", search.expand)

    def refinements(self) -> list[tuple[str, str]]:
        """The parameters beside `q`. Defaults are left out, to keep addresses short."""
        pairs = [(facet, value) for facet, values in self.filters.items() for value in values]
        if self.order == "newest":
            pairs.append(("order", "newest"))
        if not self.expand:
            pairs.append(("expand", "0"))
        return pairs

    def address(self, **changes: object) -> str:
        """Of the first page of this search, with some fields changed."""
        changed = replace(self, **changes)  # type: ignore[arg-type]
        return "/?" + urlencode([("q", changed.text), *changed.refinements()])

    def toggled(self, facet: str, value: str) -> str:
        chosen = self.filters.get(facet, [])
        values = [each for each in chosen if each != value] if value in chosen else [*chosen, value]
        return self.address(filters=self.filters | {facet: values})
