"""The small interface that both engines offer. An engine holds generations of one index."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from shared.errors import BoleError
from shared.index.documents import Document
from shared.index.tree import Node

Change = tuple[str, Document | None]  # a record's id, and None to delete it


class SearchUnavailable(BoleError):
    """Search can't answer now. Nothing is lost: changes wait in the outbox."""


class IndexMissing(SearchUnavailable):
    pass


@dataclass(frozen=True, slots=True)
class Matches:
    total: int
    scores: dict[str, float]  # by record id, best first


class Engine(Protocol):
    """Every method raises SearchUnavailable when the engine fails."""

    @property
    def kind(self) -> Literal["embedded", "server"]: ...

    def generations(self) -> list[str]: ...

    def exists(self, generation: str) -> bool: ...

    def create(self, generation: str) -> None: ...

    def drop(self, generation: str) -> None: ...

    def write(self, generation: str, changes: Iterable[Change]) -> dict[str, str]:
        """Commit the changes and make them searchable. Returns the cause for each id that was refused."""

    def search(self, generation: str, query: Node, offset: int, limit: int) -> Matches: ...

    def close(self) -> None: ...
