"""Counts the values of facets."""

import sqlalchemy as sql

from shared.index import sampling
from shared.index.facets import FACETS
from shared.index.indexer import Index
from shared.index.tree import Bool, Constant, Node, any_of
from shared.search.filters import Filters, fitting, fitting_all
from shared.store.tables import outbox

Facets = dict[str, list[tuple[str, int]]]

SHOWN = 20  # values of a facet, besides the chosen ones
MAX_UNSETTLED = 5000
_WAITING = sql.select(outbox.c.record_id).limit(MAX_UNSETTLED + 1)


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

    countable = [name for name in FACETS if doubtful is not None or not FACETS[name].is_free_text]
    if "organization" not in chosen and "department" not in chosen:  # those of all institutions make no list
        countable = [name for name in countable if name != "department"]
    unchosen = [name for name in countable if name not in chosen]
    counts = count([*unchosen, sampling.LOT] if sample else unchosen, fitting_all(chosen), SHOWN)
    scale = total / max(1, sum(counts[sampling.LOT].values())) if sample else 1
    for name in (name for name in countable if name in chosen):
        others = fitting_all(chosen, but=name)
        counts |= count([name], others, SHOWN)
        for value in chosen[name]:
            if value not in counts[name] and not chosen[name][1:]:
                counts[name][value] = round(total / scale)
            elif value not in counts[name]:
                matching = Bool(must=(*scope, *others, fitting(name, [value])))
                counts[name][value] = index.count(matching)
    listed = {name: dict.fromkeys(chosen.get(name, ()), 0) | counts.get(name, {}) for name in FACETS}
    return {
        name: [
            (value, round(scale * values[value]))
            for value in sorted(values, key=lambda each: (-values[each], each))
        ]
        for name, values in listed.items()
    }
