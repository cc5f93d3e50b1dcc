"""A record as the cells of one row. `patches` reads them back."""

import re
import zlib
from typing import Any

from shared.exchange import careers, lists, typed
from shared.exchange.columns import OF_ANY_RECORD, PROFILE_COLUMNS
from shared.extract.people.layout import ENTRY_KINDS
from shared.store.edits import fields_of
from shared.store.record import PROFILE_FIELD, Record
from shared.tabular.spreadsheet import MAX_CELL

WIDTHS = {
    "name": 16, "other_names": 16, "job_title": 20, "organization": 30, "country": 10, "email": 28,
    "phone": 18, "homepage": 30, "research_areas": 36, "positions": 50, "education": 50, "achievements": 50,
    "conferences": 50, "papers": 70, "books": 50, "title": 30, "text": 70, "url": 40, "date": 12,
    "topics": 14, "id": 36,
}  # fmt: skip
# The record's field behind each column whose cells can change it, in the order of an export's stamps.
EDITABLE = {
    column: PROFILE_FIELD + PROFILE_COLUMNS[column] for column in WIDTHS if column not in OF_ANY_RECORD
} | {"title": "title", "text": "text"}
COLUMN_OF = {name: column for column, name in EDITABLE.items()}

CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff]")


def cells_of(record: Record) -> list[str]:
    fields = fields_of(record)
    cells = {column: as_cell(column, fields.get(name)) for column, name in EDITABLE.items()}
    if cells["title"] == cells["name"]:
        cells["title"] = ""
    cells |= {
        "url": "\n".join(page.url for page in record.sources),
        "date": (record.main_page and record.main_page.date) or "",
        "topics": "\n".join(record.topics),
        # The prefix keeps Excel from taking the id for a number.
        "id": f"bole:{record.id}:" + "".join(stamp(cells[column]) for column in EDITABLE),
    }
    return [cells[column] for column in WIDTHS]


def stamp(cell: str) -> str:
    """A short digest that outlasts what Excel does to a cell unasked, such as dropping a leading zero."""
    plain = CONTROLS.sub("", "".join(cell.strip()[:MAX_CELL].split())).lstrip("'+0")
    return f"{zlib.crc32(plain.encode(errors='replace')) >> 12:05x}"


def as_cell(field: str, value: Any) -> str:
    if not isinstance(value, list):
        return value or ""
    if field in careers.PARTS:
        return "\n".join(careers.step_line(field, step) for step in value)
    if field in ENTRY_KINDS:
        return "\n".join(map(lists.entry_line, value))
    return "; ".join(map(typed.line, value))
