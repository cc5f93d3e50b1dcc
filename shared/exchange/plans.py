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
    fields: dict[str, Any] = field(default_factory=dict)  # what it will show anew
    rows: list[dict[str, Any]] = field(default_factory=list)  # of edits; a value may be stored and not shown
    aliases: list[tuple[str, str]] = field(default_factory=list)  # each with its record's id
    pages: list[Page] = field(default_factory=list)  # to put under its edits
    topics: dict[str, float] = field(default_factory=dict)  # to join
    hides: bool = False
    yields_to_curator: bool = False  # in some field
    is_stale: bool = False  # a cell was changed in an export, and its field has changed here since
    has_namesake: bool = False  # a new record that may be a known person
    is_like_hidden: bool = False

    @property
    def awaits_cut(self) -> bool:
        return self.outcome == "added" and self.record.awaits_cut


def author_for(account: str) -> str:
    """As a history names whoever imported a file."""
    return f"{account} ({AUTHOR})"
