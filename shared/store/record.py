"""A record is what a searcher finds. Each of its values stays with its source, and is laid out on reading.

A record has one part of its own, and one for each record that was merged into it. Each part keeps its
pages and edits, so a merge or a split moves no value.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, cast

from shared.extract.profile import Profile
from shared.store import values
from shared.store.part import DOCUMENT_TYPES, Action, Edit, Origin, Page, Part, effective, speaking
from shared.store.values import NAME, OTHER_NAMES, PROFILE_FIELD, Fields

__all__ = [
    "DOCUMENT_TYPES",
    "PROFILE_FIELD",
    "Action",
    "Edit",
    "Origin",
    "Page",
    "Part",
    "Record",
    "effective",
]

# `deleted` is in the bin. `merged` is a stub, which is shown as a part of another record.
Status = Literal["new", "kept", "hidden", "deleted", "merged"]
# Of private facts, in what an earlier release stored. `proposed` and `accepted` hold a record out of search.
Cut = Literal["done", "due", "proposed", "accepted"]
HOLDING: tuple[Cut, ...] = ("proposed", "accepted")
STATUSES: tuple[Status, ...] = ("new", "kept", "hidden", "deleted", "merged")
WITHHELD: tuple[Status, ...] = ("hidden", "deleted")  # a curator has taken it out of search
DISTINCT_FIELD = "distinct."  # how the field of an edit starts that says: this record is someone else
_ALSO_SHOWN = [PROFILE_FIELD + name for name in ("title", "organization", "email", "phone", "homepage")]
_TELLS_PEOPLE_APART = [PROFILE_FIELD + name for name in ("organization", "email")]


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
        return speaking(self.pages)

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

    @property
    def former_profiles(self) -> list[Profile]:
        """The employers that its pages used to name, and what earlier imports said, each with its name."""
        jobs = (change["before"] for page in self.pages for change in page.job_changes or ())
        said: list[Any] = [{"organization": job["organization"]} for job in jobs]
        imports = (edit for part in self.parts for edit in part.edits if edit.is_imported)
        said += (values.profile_of({e.field: e.value}) for e in imports if e.field in _TELLS_PEOPLE_APART)
        name = (self.profile or {}).get("name", "")
        return [each | {"name": name} for each in said if name and any(each.values())]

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
