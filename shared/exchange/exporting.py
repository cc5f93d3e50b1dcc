"""Writes the records as JSON Lines, CSV or .xlsx."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from shared.exchange.cells import EDITABLE, WIDTHS, cells_of
from shared.exchange.columns import LABELS
from shared.exchange.json_line import json_line
from shared.exchange.rows import exported
from shared.i18n import N_, _
from shared.progress import Advance, unwatched
from shared.store import audit, records
from shared.store.database import Database
from shared.store.record import Record
from shared.tabular import spreadsheet

MIMETYPES = {name: each.mimetype for name, each in spreadsheet.FORMATS.items()} | {
    "jsonl": "application/jsonl"
}


@dataclass(slots=True)
class Written:
    count: int = 0
    cut: int = 0  # records with a cell that was too long for Excel


def export(
    database: Database,
    file: IO[bytes],
    suffix: str,
    author: str,
    *,
    whole: bool = False,
    advance: Advance = unwatched,
) -> Written:
    """The searchable records. Only JSON Lines can be `whole`: every record, with its pages and history."""
    written = Written()

    def chosen() -> Iterator[Record]:
        for batch in records.every(database):
            for record in batch:
                if whole or record.is_searchable:
                    written.count += 1
                    yield record
            advance(len(batch))

    def rows() -> Iterator[list[str]]:
        for cells in map(cells_of, chosen()):
            written.cut += suffix == "xlsx" and max(map(len, cells)) > spreadsheet.MAX_CELL
            yield cells

    try:
        if suffix == "jsonl":
            file.writelines(json_line(exported(record, whole=whole)) for record in chosen())
        else:
            columns = {_(LABELS[column]): width for column, width in WIDTHS.items()}
            spreadsheet.FORMATS[suffix].write(file, columns, rows())
    finally:  # what was read before a pipe closed has left too
        with database.write() as connection:
            said = N_("Exported {count} records as {format}")
            audit.log(
                connection, "export", author, said, count=written.count, format=suffix + " --all" * whole
            )
    return written


def write_blank(file: IO[bytes]) -> None:
    """A workbook to fill in and import. Its columns are text, so that Excel leaves phone numbers alone."""
    wanted = (column for column in WIDTHS if column in EDITABLE and column != "title")
    spreadsheet.write_xlsx(file, {_(LABELS[column]): WIDTHS[column] for column in wanted}, [])
