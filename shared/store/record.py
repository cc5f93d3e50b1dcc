"""A record is what a searcher finds. Each of its values stays with its source, and is laid out on reading.

A record has one part of its own, and one for each record that was merged into it. Within a part, imported
values lie over crawled pages, and what curators typed lies over both. So a merge or a split moves no value.
"""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, cast

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.store import values
from shared.store.job_changes import JobChange
from shared.store.values import NAME, OTHER_NAMES, Fields
from shared.store.values import PROFILE_FIELD as PROFILE_FIELD

# `deleted` is in the bin. `merged` is a stub, which is shown as a part of another record.
Status = Literal["new", "kept", "hidden", "deleted", "merged"]
# Of private facts, in what an earlier release stored. `proposed` and `accepted` hold a record out of search.
Cut = Literal["done", "due", "proposed", "accepted"]
HOLDING: tuple[Cut, ...] = ("proposed", "accepted")
Origin = Literal["crawl", "import", "hand"]
# An `import` lies over the pages' value, and a `fallback` is an imported value that lies under it.
Action = Literal[
    "edit", "accept", "ignore", "import", "fallback",
    "decide", "bulk", "request", "merge", "split", "move", "undo",
]  # fmt: skip
STATUSES: tuple[Status, ...] = ("new", "kept", "hidden", "deleted", "merged")
WITHHELD: tuple[Status, ...] = ("hidden", "deleted")  # a curator has taken it out of search
DISTINCT_FIELD = "distinct."  # how the field of an edit starts that says: this record is someone else
DOCUMENT_TYPES = ("pdf", "docx", "doc", "rtf", "png", "jpeg", "tiff")
_ALSO_SHOWN = [PROFILE_FIELD + name for name in ("title", "organization", "email", "phone", "homepage")]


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


def _speaking(pages: Sequence[Page]) -> list[Page]:
    """The pages that say something: first those still online, those called canonical, and web pages."""
    speaking = [page for page in pages if page.title or page.text or page.profile]
    if len(speaking) > 1:
        canonical = {page.canonical for page in pages}
        speaking.sort(
            key=lambda page: (
                page.gone_at is not None,
                page.url not in canonical,
                page.is_copy,
                page.file_type in DOCUMENT_TYPES,
            )
        )
    return speaking


def _said_by(pages: Sequence[Page]) -> Fields:
    """Copies and pages that are gone only fill gaps. One that has moved is superseded."""
    if not pages:
        return {}
    gaps: Fields = {}
    full = [pages[0].fields]
    for page in pages[1:]:
        if not (page.is_copy or page.gone_at):
            full.append(page.fields)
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
        return _said_by([page for page in _speaking(self.pages) if not page.is_imported])

    @cached_property
    def imports(self) -> dict[str, Edit]:
        return effective(self.edits, imported=True)

    @cached_property
    def imported(self) -> Fields:
        first = _said_by([page for page in _speaking(self.pages) if page.is_imported])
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
    pages: list[Page] = field(default_factory=list)  # of all its parts, oldest first
    edits: list[Edit] = field(default_factory=list)  # its own, oldest first
    topics: dict[str, float] = field(default_factory=dict)  # relevance by name
    stubs: list["Record"] = field(default_factory=list)  # merged into this very one, in that order
    cut: Cut = "done"

    @cached_property
    def effective_edits(self) -> dict[str, Edit]:
        return effective(self.edits)

    @property
    def decision(self) -> Edit | None:
        return self.effective_edits.get("status")

    @cached_property
    def merge(self) -> Edit | None:
        """The edit that made a stub of it."""
        if self.status != "merged":
            return None
        change = next((edit.change for edit in reversed(self.edits) if edit.field == "status"), None)
        moves = (edit for edit in reversed(self.edits) if edit.field == "pages" and edit.change == change)
        return next((edit for edit in moves if edit.value["from"] == self.id), None)

    @property
    def merged_into(self) -> str | None:
        return self.merge.value["to"] if self.merge else None

    @property
    def family(self) -> list["Record"]:
        """Itself, then every stub under it, each before its own."""
        return [self, *(each for stub in self.stubs for each in stub.family)]

    @cached_property
    def parts(self) -> list[Part]:
        """One for each of its `family`."""
        if not self.stubs:
            return [Part(self.id, self.origin, self.pages, self.edits)]
        family = {each.id: each for each in self.family}
        parts = {each.id: Part(each.id, each.origin, [], each.edits, each.merge) for each in family.values()}
        brought: dict[str, str] = {}
        for part in list(parts.values())[1:]:
            if part.merge and part.merge.seen is None:  # it listed its pages, and copied edits to the heir
                heir = family[part.merge.value["to"]]
                brought |= dict.fromkeys(part.merge.value["urls"], part.id)
                part.covered = {*parts[heir.id].covered, *_covering(heir.edits)}
        for page in self.pages:
            twins = (each.url for each in self.pages if page.is_copy and each.text == page.text)
            owner = page.part_id or brought.get(page.url) or brought.get(next(twins, ""))
            parts.get(owner or "", parts[self.id]).pages.append(page)
        return list(parts.values())

    @cached_property
    def sources(self) -> list[Page]:
        return _speaking(self.pages)

    @property
    def main_page(self) -> Page | None:
        return next(iter(self.sources or self.pages), None)

    @property
    def url(self) -> str | None:
        return self.main_page.url if self.main_page else None

    @cached_property
    def fields(self) -> Fields:
        """What it shows."""
        if not self.stubs:
            return self.parts[0].fields
        told = [self.told_by(part) for part in self._in_order]
        singles = {name for each in told for name, value in each.items() if not isinstance(value, list)}
        leading = {name: self.speakers(name)[0].fields[name] for name in singles - {"text"}}
        shown = values.combined([leading, *told])
        if (edit := self.parts[0].corrections.get(OTHER_NAMES)) and OTHER_NAMES in shown:
            dropped = {*(edit.seen or ())} - set(map(values.mark, edit.value or ()))
            shown[OTHER_NAMES] = [each for each in shown[OTHER_NAMES] if values.mark(each) not in dropped]
        return values.filled(shown)

    def told_by(self, part: Part) -> Fields:
        """The text of a part that has gone offline gives way to those that are still there."""
        if part.is_gone and not self.is_gone and part.origin_of("text") == "crawl":
            return {name: value for name, value in part.fields.items() if name != "text"}
        return part.fields

    def speakers(self, name: str) -> list[Part]:
        """The parts that have a value for the field. The first is shown: the latest edit, else what was
        typed, imported or crawled, in that order. Only an edit renames a record."""

        def weight(part: Part) -> tuple[int, float]:
            if (origin := part.origin_of(name)) == "edit":
                return 3, part.corrections[name].made_at
            return 0 if name in (NAME, "title") else ("crawl", "import", "hand").index(origin), 0

        return sorted((part for part in self._in_order if name in part.fields), key=weight, reverse=True)

    @cached_property
    def _in_order(self) -> list[Part]:
        places = {page.url: place for place, page in enumerate(self.sources)}
        last = len(places)
        return sorted(
            self.parts,
            key=lambda part: min((places.get(page.url, last) for page in part.pages), default=last),
        )

    @cached_property
    def also(self) -> dict[str, list[str]]:
        """By profile field, the values that a merge has outranked, unless a curator has settled it since."""
        found = {}
        for name in _ALSO_SHOWN if self.stubs else ():
            first, *others = self.speakers(name) or self.parts[:1]
            merged_at = max(part.merge.made_at for part in self.parts if part.merge)
            if first.origin_of(name) != "edit" or first.corrections[name].made_at <= merged_at:
                said = values.joined(
                    [first.fields.get(name)], [*dict.fromkeys(p.fields[name] for p in others)]
                )
                found[name.removeprefix(PROFILE_FIELD)] = said[1:]
        return values.filled(found)

    @cached_property
    def corrections(self) -> dict[str, Edit]:
        """The latest in any of its parts, by field."""
        every = (edit for part in self.parts for edit in part.corrections.values())
        return {edit.field: edit for edit in sorted(every, key=lambda edit: edit.made_at)}

    @property
    def edited(self) -> Fields:
        """What curators typed, by field."""
        return {name: edit.value for name, edit in self.corrections.items()}

    @property
    def title(self) -> str:
        return self._own("title") or (self.profile or {}).get("name", "")

    @property
    def text(self) -> str:
        return self._own("text")

    @cached_property
    def profile(self) -> Profile | None:
        if self._is_one_page:
            return cast(Profile, values.filled(dict(self.pages[0].profile or {}))) or None
        return cast(Profile, values.profile_of(self.fields)) or None

    @property
    def full_text(self) -> str:
        """The text, then the words that only its copies have, and the values that a merge outranked."""
        if len(self.pages) < 2 and not self.stubs:
            return self.text
        unedited = (part for part in self.parts if "text" not in {*part.corrections, *part.covered})
        copies = (page.text for part in unedited for page in part.pages if page.is_copy and not page.gone_at)
        others = "\n".join([*copies, *(each for said in self.also.values() for each in said)])
        lines = dict.fromkeys(filter(None, others.split("\n")))
        return str(values.joined(self.text, "\n".join(lines))) if lines else self.text

    @property
    def profiles(self) -> list[Profile]:
        """The one that it shows, and each source's own."""
        found: list[Any] = [self.profile, *(page.profile for page in self.pages)]
        if self.edits:
            found += (values.profile_of(each) for part in self.parts for each in (part.fields, part.imported))
        return list(filter(None, found))

    @cached_property
    def contacts(self) -> list[str]:
        """Every address and number known of the person, also those that another source outranks."""
        known = (each.get(name) for each in self.profiles for name in ("email", "phone"))
        return [str(value) for value in dict.fromkeys(known) if value]

    @property
    def is_gone(self) -> bool:
        return bool(self.pages) and all(page.gone_at for page in self.pages)

    @property
    def is_held(self) -> bool:
        return self.status == "new" and self.held

    @property
    def awaits_cut(self) -> bool:
        return self.cut in HOLDING

    @property
    def is_searchable(self) -> bool:
        shown = self.status == "kept" or (self.status == "new" and not self.held)
        # Where every page withdrew itself, a curator's corrections to them go too.
        return shown and not self.awaits_cut and (bool(self.sources) or not self.pages)

    @property
    def _is_one_page(self) -> bool:
        """As most records are. Reading them takes no laying out."""
        return len(self.pages) == 1 and all(edit.field == "status" for edit in self.edits)

    def _own(self, name: Literal["title", "text"]) -> str:
        return str(getattr(self.pages[0], name) if self._is_one_page else self.fields.get(name, ""))


def _covering(edits: Iterable[Edit]) -> list[str]:
    """The fields in which an edit of release 0.1 took something out of a merged record."""
    standing = effective([edit for edit in edits if edit.seen is None]).values()
    return [
        edit.field
        for edit in standing
        if edit.is_content
        and edit.action != "accept"
        and edit.field != "title"
        and (edit.field == "text" or isinstance(edit.value, list) or not edit.value)
    ]
