"""One part of a record. Imported values lie over its crawled pages, and what curators typed over both."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.store import values
from shared.store.job_changes import JobChange
from shared.store.values import NAME, PROFILE_FIELD, Fields

Origin = Literal["crawl", "import", "hand"]
# An `import` lies over the pages' value, and a `fallback` is an imported value that lies under it.
Action = Literal[
    "edit", "accept", "ignore", "import", "fallback",
    "decide", "bulk", "request", "merge", "split", "move", "undo",
]  # fmt: skip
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
    ocr: bool = False  # some of its text was read from a scan
    language: str | None = None
    date: str | None = None
    canonical: str | None = None
    checksum: str | None = ""  # of all that a profile showed; None if it is to be read afresh
    etag: str | None = None
    last_modified: str | None = None
    is_copy: bool = False
    is_imported: bool = False  # a file said this of the address, which has not been crawled
    part_id: str | None = None  # the record that it was merged in with
    first_seen: float = field(default_factory=time.time)
    last_seen: float = field(default_factory=time.time)
    gone_at: float | None = None
    moved_to: str | None = None
    job_changes: list[JobChange] | None = None  # oldest first

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "Page":
        stored = row._mapping
        return cls(**{name: stored[name] for name in cls.__slots__})

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @property
    def fields(self) -> Fields:
        return values.filled(values.as_fields(self.title, self.text, self.profile))


@dataclass(slots=True)
class Edit:
    field: str
    value: Any
    author: str
    made_at: float
    action: Action = "edit"  # `accept` lets the field follow its source again
    change: str = ""  # shared by the edits that were made at one stroke
    over: str | None = None  # the status that it replaced, or a digest of what the source said
    undoes: str | None = None  # a change
    seen: list[int] | None = None  # marks of the source's entries; None on edits and merges of release 0.1

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @property
    def is_content(self) -> bool:
        return self.field in ("title", "text") or self.field.startswith(PROFILE_FIELD)

    @property
    def is_imported(self) -> bool:
        return self.action in ("import", "fallback")

    @property
    def follows_its_source(self) -> bool:
        """An edited list does, in the entries that the curator left alone. An emptied one stays empty."""
        return bool(self.value) and isinstance(self.value, list) and self.seen is not None


def effective(edits: Sequence[Edit], *, imported: bool = False) -> dict[str, Edit]:
    """Curators' last edit of each field that isn't undone, or imports'. An undone undo cancels nothing."""
    cancelled: set[tuple[str, str]] = set()
    last: dict[str, Edit] = {}
    for edit in reversed(edits):
        if (edit.change, edit.field) in cancelled:
            continue
        if edit.undoes:
            cancelled.add((edit.undoes, edit.field))
        elif edit.is_imported == imported:
            last.setdefault(edit.field, edit)
    return dict(reversed(last.items()))


def speaking(pages: Sequence[Page]) -> list[Page]:
    """The pages that say something: first those still online, those called canonical, and web pages."""
    found = [page for page in pages if page.title or page.text or page.profile]
    if len(found) > 1:
        canonical = {page.canonical for page in pages}
        found.sort(
            key=lambda page: (
                page.gone_at is not None,
                page.url not in canonical,
                page.is_copy,
                page.file_type in DOCUMENT_TYPES,
            )
        )
    return found


def _said_by(pages: Sequence[Page]) -> Fields:
    """Copies and pages that are gone only fill gaps. One that has moved is superseded."""
    if not pages:
        return {}
    gaps: Fields = {}
    full = [pages[0].fields]
    for page in pages[1:]:
        if not (page.is_copy or page.gone_at):
            full.append(values.without_papers_of(full, page.fields))
        elif not page.moved_to:
            gaps = page.fields | gaps
    return gaps | values.combined(full)


@dataclass
class Part:
    """What came in as one record. It keeps its own pages and edits through every merge and split."""

    id: str
    origin: Origin
    pages: list[Page]
    edits: list[Edit]
    merge: Edit | None = None  # by which it joined the record
    covered: Collection[str] = ()  # fields in which an edit of release 0.1 speaks for the whole record

    @cached_property
    def crawled(self) -> Fields:
        return _said_by([page for page in speaking(self.pages) if not page.is_imported])

    @cached_property
    def imports(self) -> dict[str, Edit]:
        return effective(self.edits, imported=True)

    @cached_property
    def imported(self) -> Fields:
        first = _said_by([page for page in speaking(self.pages) if page.is_imported])
        return values.filled(first | {name: edit.value for name, edit in self.imports.items()})

    @cached_property
    def corrections(self) -> dict[str, Edit]:
        """What curators typed, by field."""
        standing = effective(self.edits).items()
        return {name: edit for name, edit in standing if edit.is_content and edit.action != "accept"}

    @cached_property
    def source(self) -> Fields:
        """What pages and imports say together."""
        said = dict(self.crawled)
        for name, value in self.imported.items():
            if name not in said or self.overrides_pages(name):
                said[name] = value
            elif not self._falls_back(name):
                said[name] = values.joined(said[name], value)
        return said

    @cached_property
    def fields(self) -> Fields:
        shown = dict(self.source)
        for name, edit in self.corrections.items():
            if edit.follows_its_source:
                shown[name] = values.rebased(edit.value, edit.seen or (), shown.get(name, []))
            else:
                shown[name] = edit.value
        return {name: value for name, value in shown.items() if value and name not in self.covered}

    @property
    def is_gone(self) -> bool:
        return bool(self.pages) and all(page.gone_at for page in self.pages)

    def overrides_pages(self, name: str) -> bool:
        """An imported single value does. A list, or a person's biography, only adds to them."""
        if name not in self.imported or self._falls_back(name):
            return False
        return not (isinstance(self.imported[name], list) or (name == "text" and NAME in self.imported))

    def origin_of(self, name: str) -> Origin | Literal["edit"]:
        """Where the value that it shows comes from."""
        if edit := self.corrections.get(name):
            return "hand" if self.origin == "hand" and edit.made_at == self.edits[0].made_at else "edit"
        return "crawl" if name in self.crawled and not self.overrides_pages(name) else "import"

    def _falls_back(self, name: str) -> bool:
        return name in self.imports and self.imports[name].action == "fallback"
