"""What reading a file finds besides records: its columns, its bad rows, and what was passed over."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.exchange.columns import NAMING, PRIVATE, PROFILE_COLUMNS, UNUSED
from shared.i18n import _
from shared.privacy.sensitive import cut_identity_numbers

MAX_LISTED = 200


class Place(NamedTuple):
    line: int
    sheet: str = ""

    def __str__(self) -> str:
        if self.sheet:
            return _("sheet {sheet}, line {line}", sheet=self.sheet, line=self.line)
        return _("line {line}", line=self.line)


class Fault(NamedTuple):
    place: Place
    cause: str

    def __str__(self) -> str:
        return _("{place}: {cause}", place=self.place, cause=self.cause)


@dataclass(slots=True)
class Column:
    field: str
    example: str = ""  # never of a private column


@dataclass(slots=True)
class Findings:
    columns: dict[str, Column] = field(default_factory=dict)  # by heading
    faults: list[Fault] = field(default_factory=list)  # the first few
    bad: int = 0
    remarks: list[Place] = field(default_factory=list)  # totals and notes among a table's rows
    skipped_sheets: list[str] = field(default_factory=list)
    refusal: str = ""  # why nothing in the file can be imported

    def add_fault(self, place: Place, cause: object) -> None:
        self.bad += 1
        if len(self.faults) < MAX_LISTED:
            self.faults.append(Fault(place, cut_identity_numbers(str(cause)).rstrip(".。")))

    @contextlib.contextmanager
    def faults_at(self, place: Place) -> Iterator[None]:
        """A ValueError makes this a bad row, and reading goes on."""
        try:
            yield
        except ValueError as error:
            self.add_fault(place, error)
        except RecursionError:
            self.add_fault(place, _("the record is nested too deeply"))

    def add_remark(self, place: Place) -> None:
        if len(self.remarks) < MAX_LISTED:
            self.remarks.append(place)

    def add_column(self, heading: str, field: str, example: str = "") -> None:
        if len(self.columns) < MAX_LISTED:
            column = self.columns.setdefault(heading, Column(field))
            if example and not column.example and field != PRIVATE:
                column.example = cut_identity_numbers(example[:200])[:80]

    def likely_column_of_names(self) -> str:
        """Its heading, if the columns are of people and none is known to hold their names."""
        fields = {column.field for column in self.columns.values()}
        if fields & NAMING or fields.isdisjoint(PROFILE_COLUMNS):
            return ""
        unused = (heading for heading, column in self.columns.items() if column.field == UNUSED)
        return next((each for each in unused if self.columns[each].example[:1].isalpha()), "")

    def notes(self) -> list[str]:
        """Everything that the file holds and an import leaves out, as sentences."""

        def headings(wanted: str) -> str:
            return ", ".join(heading for heading, column in self.columns.items() if column.field == wanted)

        notes = []
        if private := headings(PRIVATE):
            notes.append(_("Private, so never stored: {columns}.", columns=private))
        if unused := headings(UNUSED):
            notes.append(_("Columns left out: {columns}.", columns=unused))
        if self.skipped_sheets:
            sheets = ", ".join(self.skipped_sheets)
            notes.append(
                _("Sheets left out, being hidden or without known headings: {sheets}.", sheets=sheets)
            )
        if self.remarks:
            places = "; ".join(map(str, self.remarks[:10])) + " …" * (len(self.remarks) > 10)
            notes.append(_("Taken for totals or notes, and left out: {places}.", places=places))
        return notes
