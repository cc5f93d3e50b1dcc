"""Completes what is being typed with names, organisations and research areas."""

from dataclasses import dataclass
from typing import Literal

from shared.index.keeper import Index
from shared.index.search import search

Kind = Literal["name", "organization", "area"]


@dataclass(frozen=True, slots=True)
class Suggestion:
    text: str
    kind: Kind
    record_id: str | None = None  # of a name


def suggest(index: Index, prefix: str, *, limit: int = 8) -> list[Suggestion]:
    named = ((hit.record.id, (hit.record.profile or {}).get("name")) for hit in search(index, prefix).hits)
    return [Suggestion(name, "name", record_id) for record_id, name in named if name][:limit]
