"""What the readers of each language find, before it becomes a profile."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from shared.extract.profile import Entry

Tense = Literal["current", "past", "unknown"]


class Found(NamedTuple):
    value: str
    evidence: str


class Mention(NamedTuple):
    """Where a line names an organisation."""

    start: int
    end: int
    kind: Literal["institution", "unit", "company"]


@dataclass(slots=True)
class Post:
    title: str = ""
    organization: str = ""
    start: str = ""
    end: str = ""
    tense: Tense = "unknown"
    evidence: str = ""


@dataclass(slots=True)
class Study:
    degree: str = ""
    major: str = ""
    school: str = ""
    start: str = ""
    end: str = ""
    evidence: str = ""


@dataclass(slots=True)
class Facts:
    name: Found | None = None
    other_names: list[Found] = field(default_factory=list)
    title: Found | None = None
    organization: Found | None = None
    email: Found | None = None
    phone: Found | None = None
    homepage: Found | None = None
    doctoral_supervisor: Found | None = None
    identifiers: dict[str, Found] = field(default_factory=dict)  # by field: "orcid"…
    research_areas: list[Found] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    studies: list[Study] = field(default_factory=list)
    honours: list[tuple[Entry, str]] = field(default_factory=list)  # with their evidence
    entries: dict[str, list[Entry]] = field(default_factory=dict)  # by field: "papers", "books"…


def in_step(values: list[str], count: int, shared: bool = False) -> list[str]:
    """A value for each of several degrees. If there are too few, all share one or the last has the last."""
    if len(values) == count:
        return values
    return [values[0] if shared and values else ""] * (count - 1) + [values[-1] if values else ""]


def around(text: str, start: int, end: int, margin: int = 40) -> str:
    """A span with its neighbours on the same line, as evidence."""
    before = text[max(0, start - margin) : start].rpartition("\n")[2]
    after = text[end : end + margin].partition("\n")[0]
    # Half a word, or half an address, is of no use to a reader.
    if len(before) == margin:
        before = before.partition(" ")[2]
    if len(after) == margin:
        after = after.rpartition(" ")[0]
    return (before + text[start:end] + after).strip()
