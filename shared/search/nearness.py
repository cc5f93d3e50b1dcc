"""Widens a query by the phrases that are near it in meaning, if an admin has named a model."""

from dataclasses import dataclass, field

from shared.index.indexer import Index
from shared.index.tree import NOTHING, Best, Constant, Node, any_of
from shared.search.query_analysis import AnalyzedText

NEAREST = 40  # phrases, for each part of the query
MAX_PARTS = 8
LEAST, SAME = 0.55, 0.85  # cosines: of a loose match, and of a real one
STEP = 0.05  # phrases this close together score alike, which keeps the clauses few
WEIGHT = 8.0  # of a phrase with the very meaning, beside a text score


@dataclass(frozen=True, slots=True)
class Nearness:
    cosines: dict[str, float] = field(default_factory=dict)  # by the phrase's key
    real: Node = NOTHING
    loose: Node = NOTHING
    ranking: tuple[Node, ...] = ()


def of(index: Index, analyses: list[AnalyzedText]) -> Nearness:
    """The parts of a pasted text are taken singly, and the longest say most."""
    if not index.meaning:
        return Nearness()
    parts = sorted(
        (part for each in analyses for part in each.text.split("; ")), key=lambda part: -len(part.encode())
    )
    found = index.meaning.nearest(parts[:MAX_PARTS], NEAREST)
    cosines = {
        key: cosine
        for key, cosine in sorted((item for each in found for item in each.items()), key=lambda item: item[1])
        if cosine >= LEAST
    }
    ranking = []
    for nearest in found:
        levels: dict[int, list[str]] = {}
        for key, cosine in nearest.items():
            if cosine >= LEAST:
                levels.setdefault(1 + int((cosine - LEAST) / STEP), []).append(key)
        worth = WEIGHT * STEP / (1 - LEAST) / len(found)
        ranking += [
            Best(tuple(Constant(any_of("phrases", keys), level * worth) for level, keys in levels.items()))
        ] * bool(levels)
    same = (key for key, cosine in cosines.items() if cosine >= SAME and len(parts) == 1)
    return Nearness(cosines, any_of("phrases", same), any_of("phrases", cosines), tuple(ranking))
