"""What the entry form holds, exactly as it was typed, and the record that it stands for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Self, cast

from werkzeug.datastructures import MultiDict

from admin.changes.entering import Content
from shared.exchange import lists, typed
from shared.exchange.cells import as_cell
from shared.exchange.columns import ENTRY_LISTS, PROFILE_COLUMNS
from shared.exchange.patches import MAX_LINE, MAX_LIST, listed
from shared.exchange.rows import MAX_TEXT, MAX_TITLE
from shared.extract.people.periods import YEAR
from shared.extract.profile import Profile
from shared.i18n import _
from shared.text.storable import storable

MAX_ROWS = 2000  # of one kind
ROW_PARTS: dict[str, tuple[str, ...]] = {
    "positions": ("title", "organization", "start", "end"),
    "education": ("degree", "major", "school", "start", "end"),
} | dict.fromkeys(ENTRY_LISTS, ("text", "year"))
ROW_PARTS["papers"] += ("title", "venue", "doi")
LISTS = {"other_names": lists.names, "research_areas": lists.areas}
# The inputs of one line, by the profile's field.
INPUTS = {field: column for column, field in PROFILE_COLUMNS.items() if field not in (*ROW_PARTS, *LISTS)}
_LONGEST = {"title": MAX_TITLE, "text": MAX_TEXT} | dict.fromkeys(LISTS, 20 * MAX_LINE)
_LONGEST_IN_ROW = 10 * MAX_LINE
_CHECKS: dict[str, Callable[[str], str]] = {
    "email": typed.email,
    "homepage": typed.web_address,
    "orcid": typed.orcid,
    "google_scholar": typed.web_address,
    "dblp": typed.web_address,
    "country": typed.country,
}


@dataclass
class Draft:
    values: dict[str, str] = field(default_factory=dict)
    rows: dict[str, list[dict[str, str]]] = field(default_factory=lambda: {kind: [] for kind in ROW_PARTS})
    errors: dict[str, str] = field(default_factory=dict)  # by input: "email", "papers-3-year"

    @classmethod
    def of_content(cls, title: str, text: str, profile: Mapping[str, Any] | None) -> Self:
        person = profile or {}
        values = {name: typed.line(as_cell(name, person.get(key))) for key, name in INPUTS.items()}
        values |= {name: "\n".join(person.get(name) or ()) for name in LISTS}
        rows = {
            kind: [
                {part: typed.line(str(row.get(part, ""))) for part in parts} for row in person.get(kind) or ()
            ]
            for kind, parts in ROW_PARTS.items()
        }
        return cls(values | {"title": typed.line(title), "text": text}, rows)

    @classmethod
    def of_form(cls, form: MultiDict[str, str]) -> Self:
        names = (*INPUTS.values(), *LISTS, "title", "text", "address")
        draft = cls({name: storable(form.get(name, "")).strip() for name in names})
        for kind, parts in ROW_PARTS.items():
            columns = (map(typed.line, storable(form.getlist(f"{kind}.{part}"))) for part in parts)
            draft.rows[kind] = [
                dict(zip(parts, row, strict=True)) for row in zip_longest(*columns, fillvalue="")
            ]
        return draft

    def paste(self, kind: str, text: str) -> int:
        """Add a row for each entry of a pasted list. Returns how many were new."""
        if len(text) > MAX_LIST:
            self.values[f"{kind}-paste"] = text
            self.errors[f"{kind}-paste"] = _too_long(MAX_LIST)
            return 0
        return self._add_rows(kind, Draft.of_content("", "", {kind: listed(kind, storable(text))}).rows[kind])

    def fill(self, other: "Draft") -> int:
        """Take what `other` has and this lacks; nothing typed is replaced. Returns how much was taken."""
        taken = {name: value for name, value in other.values.items() if value and not self.values.get(name)}
        self.values |= taken
        return len(taken) + sum(self._add_rows(kind, rows) for kind, rows in other.rows.items())

    def absorb(self, other: "Draft") -> dict[str, str]:
        """Add the lines and rows of `other`, and take its single values. Returns those replaced."""
        self.fill(other)
        replaced = {}
        for name, value in other.values.items():
            if value and name in (*LISTS, "text"):
                own = self.values[name].split("\n")
                added = LISTS[name](value) if name in LISTS else value.split("\n")
                self.values[name] = "\n".join(own + [line for line in added if line not in own])
            elif value and value != self.values[name] and name in (*INPUTS.values(), "title"):
                replaced[name], self.values[name] = self.values[name], value
        return replaced

    def _add_rows(self, kind: str, rows: list[dict[str, str]]) -> int:
        kept = [row for row in self.rows[kind] if any(row.values())]
        present = {tuple(row.values()) for row in kept}
        added = [row for row in rows if tuple(row.values()) not in present]
        self.rows[kind] = kept + added
        return len(added)

    def content(self, stored: "Draft") -> Content:
        """Sets `errors`. What is `stored` already is never refused or reworded, however its page wrote it."""
        values = {name: self._value(name, stored) for name in (*INPUTS.values(), *LISTS, "title", "text")}
        person: dict[str, Any] = {key: values[name] for key, name in INPUTS.items()}
        person["doctoral_supervisor"] = bool(person["doctoral_supervisor"])
        for name, split in LISTS.items():
            known = stored.values.get(name, "").split("\n")
            lines = filter(None, map(str.strip, values[name].split("\n")))
            person[name] = [part for line in lines for part in ([line] if line in known else split(line))]
        person |= {kind: self._entries(kind, stored.rows[kind]) for kind in ROW_PARTS}
        person = {name: value for name, value in person.items() if value}
        if person and not values["name"] and (stored.values.get("name") or not stored.values):
            self.errors["name"] = _("A person needs a name.")
        elif not (person or values["title"] or (stored.values and values["text"])):
            self.errors["name"] = _("Give a name, or a title.")
        return values["title"], values["text"], cast(Profile, person) or None

    def _value(self, name: str, stored: "Draft") -> str:
        value, before = self.values.get(name, ""), stored.values.get(name, "")
        if not value or value == before:
            return value
        try:
            if len(value) > (most := _LONGEST.get(name, MAX_LINE)):
                raise ValueError(_too_long(most))
            return _CHECKS[name](value) if name in _CHECKS else value
        except ValueError as error:
            self.errors[name] = str(error)
            return value

    def _entries(self, kind: str, stored: list[dict[str, str]]) -> list[dict[str, Any]]:
        known = {tuple(row.values()) for row in stored}
        entries: list[dict[str, Any]] = []
        for number, row in enumerate(self.rows[kind]):
            entry: dict[str, Any] = {part: value for part, value in row.items() if value}
            is_new = tuple(row.values()) not in known
            if is_new and (fault := _fault_of(entry)):
                self.errors[f"{kind}-{number}-{fault[0]}"] = fault[1]
            elif entry:
                if "year" in entry:
                    entry["year"] = int(entry["year"].removesuffix("年"))
                entries.append(_completed(kind, entry) if is_new and kind in ENTRY_LISTS else entry)
        if len(entries) > max(MAX_ROWS, len(stored)):
            self.errors[kind] = _("At most {most} rows.", most=f"{MAX_ROWS:,}")
        return entries


def _completed(kind: str, entry: dict[str, Any]) -> dict[str, Any]:
    """With the year that its text gives, an honour's one name, and a bare DOI."""
    text = entry.pop("text", "") or ". ".join(filter(None, map(entry.get, ("title", "venue"))))
    text = text or entry.get("doi", "")
    honours = lists.honours(text) if kind == "honours" else []
    found = honours[0] if len(honours) == 1 else lists.entry_of(text)
    return {**found, **entry} | ({"doi": typed.doi(entry["doi"])} if "doi" in entry else {})


def _fault_of(row: dict[str, str]) -> tuple[str, str] | None:
    """The part of a row that is wrong, and why."""
    for part, value in row.items():
        if len(value) > _LONGEST_IN_ROW:
            return part, _too_long(_LONGEST_IN_ROW)
    if "year" in row and not re.fullmatch(r"\d{4}年?", row["year"]):
        return "year", _("A year has four digits, such as 2024.")
    try:
        if "doi" in row:
            typed.doi(row["doi"])
    except ValueError as error:
        return "doi", str(error)
    if row and row.keys() <= {"year", "start", "end"}:
        return next(iter(row)), _("This row has only a date. Say what it is, or clear it.")
    start, end = (YEAR.search(row.get(part, "")) for part in ("start", "end"))
    if start and end and end[0] < start[0]:
        return "end", _("It ends before it starts.")
    return None


def _too_long(most: int) -> str:
    return _("At most {most} characters.", most=f"{most:,}")
