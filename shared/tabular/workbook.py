"""Reads .xlsx, .xls, .ods and markup. The parser holds a whole sheet, so it runs in a capped process."""

import contextlib
import datetime
import json
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from shared.errors import BoleError
from shared.extract.limits import MEGABYTE, Limits
from shared.extract.unreadable import Unreadable
from shared.extract.workers import Workers
from shared.i18n import _
from shared.tabular.grid import Cells, Grid
from shared.tabular.sheet import Sheet

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MARKUP = ("<", "MIME-Version:")
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_MB = 1000
MEMORY_MB = 3000
_MAX_PACKING = 200  # real sheets pack five- to fiftyfold
_HARMLESS = 20 * MEGABYTE  # so little that it doesn't matter how well it packs


def read_workbook(path: Path) -> Iterator[Grid]:
    """Each grid can be read until the next is asked for."""
    limits = Limits(seconds=30 + _unpacked_size(path) / MEGABYTE, memory_mb=MEMORY_MB)
    with tempfile.TemporaryDirectory(prefix="bole-") as folder:
        with contextlib.closing(Workers("shared.tabular.workbook:unpack", 1, limits)) as workers:
            try:
                sheets = workers.call(path, Path(folder))
            except Unreadable as error:
                if error.reason in ("out_of_memory", "too_slow", "too_large"):
                    raise _too_large() from None
                if error.reason == "unsupported":
                    raise unknown_format() from None
                raise
        for number, (name, is_hidden) in enumerate(sheets):
            with Path(folder, str(number)).open(encoding="utf-8") as spool:
                yield Grid((Cells(*json.loads(line)) for line in spool), name, is_hidden)


def unknown_format() -> BoleError:
    return BoleError(_("This is not a table that Bole can read. Save it as .xlsx, CSV or JSON Lines."))


def _too_large() -> BoleError:
    return BoleError(
        _(
            "The workbook is too large: it may unpack to {most} MB, and have no stray cells far from "
            "its table. Save it as CSV, which has no such limit.",
            most=MAX_UNPACKED_MB,
        )
    )


def _unpacked_size(path: Path) -> int:
    size = unpacked = path.stat().st_size
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise Unreadable("damaged") from None
    if unpacked > min(MAX_UNPACKED_MB * MEGABYTE, _HARMLESS + size * _MAX_PACKING):
        raise _too_large()
    return unpacked


def unpack(path: Path, folder: Path) -> list[tuple[str, bool]]:
    """In the worker: write each sheet's rows to a numbered file. Returns the names, and which are hidden."""
    from shared.tabular import markup

    with path.open("rb") as file:
        is_markup = not file.read(4).startswith(SIGNATURES)
    written: list[tuple[str, bool]] = []
    room = MAX_UNPACKED_MB * MEGABYTE  # a merged or shared cell counts each time that it is repeated
    for sheet in markup.sheets(path.read_bytes()) if is_markup else _sheets(path):
        if is_markup and not sheet.width:
            continue
        with Path(folder, str(len(written))).open("w", encoding="utf-8") as spool:
            for cells in sheet.cells():
                room -= spool.write(json.dumps(cells, ensure_ascii=False) + "\n")
                if room < 0:
                    raise Unreadable("too_large")
        written.append((sheet.name, sheet.is_hidden))
    if is_markup and not written:
        raise Unreadable("unsupported")
    return written


def _sheets(path: Path) -> Iterator[Sheet]:
    import python_calamine as calamine

    from shared.tabular import links

    if links.is_encrypted(path):
        raise Unreadable("encrypted")
    try:
        with path.open("rb") as file:  # by its bytes, whatever its name
            book = calamine.CalamineWorkbook.from_filelike(file)
        linked = links.by_sheet(path)
        for index, about in enumerate(book.sheets_metadata):
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = Sheet(about.name, about.visible != calamine.SheetVisibleEnum.Visible)
                sheet.links = linked.get(about.name) or linked.get(index, {})
                yield _filled(sheet, book, index)
    except calamine.PasswordError:
        raise Unreadable("encrypted") from None
    except calamine.CalamineError as error:
        raise Unreadable("too_large" if "limit" in str(error) else _why_unreadable(path)) from None


def _why_unreadable(path: Path) -> str:
    data = path.read_bytes()
    return "damaged" if b"xl/" in data or "Workbook".encode("utf-16-le") in data else "unsupported"


def _filled(sheet: Sheet, book: "CalamineWorkbook", index: int) -> Sheet:
    from python_calamine import HyperlinksNotSupported, MergedCellsNotSupported

    try:
        read = book.get_sheet_by_index(index, load_merged_cells=True, load_hyperlinks=True)
        sheet.merged = read.merged_cell_ranges
        for link in read.hyperlinks:
            target = "#".join(filter(None, [link.target, link.target and link.location]))
            sheet.links.setdefault(link.range[0], [target])
    except (HyperlinksNotSupported, MergedCellsNotSupported):
        try:
            read = book.get_sheet_by_index(index, load_merged_cells=True)
            sheet.merged = read.merged_cell_ranges
        except MergedCellsNotSupported:  # in .ods
            read = book.get_sheet_by_index(index, load_merged_cells=False)
    if read.start:  # rows come from the top of the sheet, but columns only from the first in use
        sheet.left, sheet.width = read.start[1], read.width
        sheet.rows = ([_as_text(value) for value in row] for row in read.iter_rows())
    return sheet


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "").strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a phone number, as likely as not
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return str(value)
