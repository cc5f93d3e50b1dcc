"""What an incoming row is to do to the store."""

from dataclasses import dataclass, field
from typing import Any, Literal

from shared.store.record import Page, Record

Outcome = Literal["added", "updated", "unchanged", "erased", "deleted"]
AUTHOR = "import"


@dataclass(slots=True)
class Plan:
    outcome: Outcome
    record: Record  # the new one, or the known one
    fields: dict[str, Any] = field(default_factory=dict)  # to lay over it
    pages: list[Page] = field(default_factory=list)  # to put under its edits
    topics: dict[str, float] = field(default_factory=dict)  # to join
    hides: bool = False
    yields_to_curator: bool = False  # in some field
    is_like_hidden: bool = False


def author_for(account: str) -> str:
    """Edits that came from a file are told from a curator's own by this mark."""
    return f"{account} ({AUTHOR})"
