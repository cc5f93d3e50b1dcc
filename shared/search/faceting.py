"""Narrows by facets, and counts their values."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sql

from shared.index import sampling
from shared.index.facets import FACETS, FREE_TEXT, MAX_VALUE
from shared.index.indexer import Index
from shared.index.tree import Bool, Constant, Node, any_of
from shared.store.tables import outbox

Filters = Mapping[str, Sequence[str]]
Facets = dict[str, list[tuple[str, int]]]

SHOWN = 20  # values of a facet, besides the chosen ones
MAX_CHOSEN = 50
MAX_UNSETTLED = 5000
_WAITING = sql.select(outbox.c.record_id).limit(MAX_UNSETTLED + 1)


def chosen_values(filters: Filters) -> dict[str, list[str]]:
    """Names that are no facet are ignored."""
    chosen = {
        name: [value[: MAX_VALUE + 1].encode(errors="replace").decode() for value in filters[name] if value]
        for name in FACETS
        if name in filters
    }
    return {name: values[:MAX_CHOSEN] for name, values in chosen.items() if values}


def narrowing(chosen: Filters, *, but: str | None = None) -> list[Node]:
    return [any_of(name, values) for name, values in chosen.items() if name != but]


def unsettled(index: Index) -> Node | None:
    """The records that the index may have wrong, such as one just hidden; None if there are too many to name.

    Ask this before asking the index: a change leaves the outbox only once the index has it.
    """
    with index.database.read() as connection:
        ids = connection.scalars(_WAITING).all()
    return any_of("id", ids) if len(ids) <= MAX_UNSETTLED else None


def count_facets(index: Index, scope: list[Node], chosen: Filters, total: int) -> Facets:
    """Each facet is counted under the filters of the others. Chosen values are always listed.

    With a large `total`, a sample is counted and scaled up to it.
    """
    doubtful, sample = unsettled(index), sampling.sample_for(total)
    scope = [sample, *scope] if sample else scope

    def count(names: list[str], nodes: list[Node], limit: int) -> dict[str, dict[str, int]]:
        matching = Bool(must=(*scope, *nodes), must_not=(doubtful,) if doubtful else ())
        return index.count_values(Constant(matching, 0), names, limit) if names else {}

    countable = [name for name in FACETS if doubtful is not None or name not in FREE_TEXT]
    unchosen = [name for name in countable if name not in chosen]
    counts = count([*unchosen, sampling.LOT] if sample else unchosen, narrowing(chosen), SHOWN)
    scale = total / max(1, sum(counts[sampling.LOT].values())) if sample else 1
    for name in (name for name in countable if name in chosen):
        others = narrowing(chosen, but=name)
        counts |= count([name], others, SHOWN)
        for value in chosen[name]:
            if value not in counts[name] and len(counts[name]) >= SHOWN:
                matching = Bool(must=(*scope, *others, any_of(name, [value])))
                counts[name][value] = index.count(matching)
    listed = {name: dict.fromkeys(chosen.get(name, ()), 0) | counts.get(name, {}) for name in FACETS}
    return {
        name: [
            (value, round(scale * values[value]))
            for value in sorted(values, key=lambda each: (-values[each], each))
        ]
        for name, values in listed.items()
    }
