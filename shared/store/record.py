"""A record is what a searcher finds: its pages' fields, with curators' edits laid over them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, cast

import sqlalchemy as sql

from shared.extract.profile import Profile

# `deleted` is in the bin. `merged` is a stub that gave its pages to another record, kept for the way back.
Status = Literal["new", "kept", "hidden", "deleted", "merged"]
Origin = Literal["crawl", "import", "hand"]
Action = Literal["edit", "accept", "ignore", "decide", "bulk", "request", "merge", "split", "undo"]
STATUSES: tuple[Status, ...] = ("new", "kept", "hidden", "deleted", "merged")
WITHHELD: tuple[Status, ...] = ("hidden", "deleted")  # a curator has taken it out of search
PROFILE_FIELD = "profile."  # how the field of an edit to a profile starts
DISTINCT_FIELD = "distinct."  # and of one that says: the record with this id is someone else
DOCUMENT_TYPES = ("pdf", "docx", "doc", "rtf", "png", "jpeg", "tiff")


@dataclass(slots=True, kw_only=True)
class Page:
    """What one address gave."""

    url: str
    title: str = ""
    text: str = ""
    headings: list[str] = field(default_factory=list)
    profile: Profile | None = None
    evidence: dict[str, str] = field(default_factory=dict)
    is_profile: bool = False
    confidence: float = 0.0
    file_type: str | None = None
    language: str | None = None
    date: str | None = None
    canonical: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    is_copy: bool = False
    first_seen: float = field(default_factory=time.time)
    last_seen: float = field(default_factory=time.time)
    gone_at: float | None = None

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "Page":
        values = row._mapping
        return cls(**{name: values[name] for name in cls.__slots__})

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(slots=True)
class Edit:
    field: str
    value: Any
    author: str
    made_at: float
    action: Action = "edit"  # `accept` lets the field follow its pages again
    change: str = ""  # shared by the edits that were made at one stroke
    over: str | None = None  # the status that it replaced, or a digest of what the pages said
    undoes: str | None = None  # a change

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @property
    def is_content(self) -> bool:
        return self.field in ("title", "text") or self.field.startswith(PROFILE_FIELD)


def effective(edits: Sequence[Edit]) -> dict[str, Edit]:
    """The last edit of each field that isn't undone. An undo that is itself undone cancels nothing."""
    cancelled: set[tuple[str, str]] = set()
    last: dict[str, Edit] = {}
    for edit in reversed(edits):
        if (edit.change, edit.field) in cancelled:
            continue
        if edit.undoes:
            cancelled.add((edit.undoes, edit.field))
        else:
            last.setdefault(edit.field, edit)
    return dict(reversed(last.items()))


def joined(first: list[Any], second: list[Any]) -> list[Any]:
    """Both lists, without the entries that only repeat one in another letter case."""
    entries: dict[str, Any] = {}
    for entry in *first, *second:
        said = entry.get("text") or sorted(entry.items()) if isinstance(entry, dict) else entry
        entries.setdefault(str(said).casefold(), entry)
    return list(entries.values())


@dataclass
class Record:
    id: str
    status: Status
    held: bool
    origin: Origin
    rank: float
    version: int
    created_at: float
    updated_at: float
    pages: list[Page] = field(default_factory=list)  # oldest first
    edits: list[Edit] = field(default_factory=list)  # oldest first
    topics: dict[str, float] = field(default_factory=dict)  # relevance by name

    @cached_property
    def effective_edits(self) -> dict[str, Edit]:
        return effective(self.edits)

    @cached_property
    def edited(self) -> dict[str, Any]:
        """The values that lie over the pages' own, by field."""
        return {
            name: edit.value
            for name, edit in self.effective_edits.items()
            if edit.is_content and edit.action != "accept"
        }

    @property
    def decision(self) -> Edit | None:
        return self.effective_edits.get("status")

    @property
    def merged_into(self) -> str | None:
        moves = (edit.value["to"] for edit in reversed(self.edits) if edit.field == "pages")
        return next(moves, None) if self.status == "merged" else None

    @cached_property
    def sources(self) -> list[Page]:
        """The pages that say something: first those still online, those called canonical, and web pages."""
        speaking = (page for page in self.pages if page.title or page.text or page.profile)
        canonical = {page.canonical for page in self.pages}
        return sorted(
            speaking,
            key=lambda page: (
                page.gone_at is not None,
                page.url not in canonical,
                page.is_copy,
                page.file_type in DOCUMENT_TYPES,
            ),
        )

    @property
    def main_page(self) -> Page | None:
        return next(iter(self.sources or self.pages), None)

    @property
    def url(self) -> str | None:
        return self.main_page.url if self.main_page else None

    @property
    def title(self) -> str:
        return self._own("title") or (self.profile or {}).get("name", "")

    @property
    def text(self) -> str:
        return self._own("text")

    @cached_property
    def source_profile(self) -> dict[str, Any]:
        """What its pages say together: the first to give a value, the fullest list, every name and area."""
        values: dict[str, Any] = {}
        for page in self.sources:
            told: dict[str, Any] = dict(page.profile or {})
            if not values or page.is_copy or page.gone_at:
                values = told | values
                continue
            if told.get("name") and told["name"] != values.get("name", told["name"]):
                told["other_names"] = [told["name"], *told.get("other_names", [])]
            for name, value in told.items():
                if name in ("other_names", "research_areas"):
                    both = joined(values.get(name, []), value)
                    values[name] = [each for each in both if each != values.get("name")]
                elif not values.get(name) or (isinstance(value, list) and len(value) > len(values[name])):
                    values[name] = value
        return values

    @cached_property
    def profile(self) -> Profile | None:
        values = self.source_profile | {
            name.removeprefix(PROFILE_FIELD): value
            for name, value in self.edited.items()
            if name.startswith(PROFILE_FIELD)
        }
        return cast(Profile, {name: value for name, value in values.items() if value}) or None

    def source_value(self, name: str) -> Any:
        """What its pages say of an editable field."""
        if name.startswith(PROFILE_FIELD):
            return self.source_profile.get(name.removeprefix(PROFILE_FIELD))
        return getattr(self.main_page, name, None)

    @property
    def full_text(self) -> str:
        """The text, then the lines that only its other pages have, so that merging hides no words."""
        if len(self.sources) < 2 or "text" in self.edited:
            return self.text
        own = set(self.text.split("\n"))
        others = (line for page in self.sources[1:] if not page.gone_at for line in page.text.split("\n"))
        return "\n".join([self.text, *dict.fromkeys(line for line in others if line not in own)])

    @property
    def contacts(self) -> list[str]:
        """Every address and number known of the person, also those that an edit or another page outranks."""
        profiles = [self.profile, *(page.profile for page in self.pages)]
        known = (each.get(name) for each in profiles if each for name in ("email", "phone"))
        return [str(value) for value in dict.fromkeys(known) if value]

    @property
    def is_gone(self) -> bool:
        return bool(self.pages) and all(page.gone_at for page in self.pages)

    @property
    def is_held(self) -> bool:
        return self.status == "new" and self.held

    @property
    def is_searchable(self) -> bool:
        shown = self.status == "kept" or (self.status == "new" and not self.held)
        # Where every page withdrew itself, a curator's corrections to them go too.
        return shown and (bool(self.sources) or not self.pages)

    def _own(self, name: str) -> str:
        return self.edited.get(name, self.source_value(name)) or ""
