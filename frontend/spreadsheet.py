"""A shortlist as .xlsx or CSV. Every cell is text, whatever a crawled page or a note put in it."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date

import xlsxwriter

from shared.i18n import N_, _
from shared.store.shortlists import Entry
from shared.web.record_view import career, visible_profile

Rows = list[list[str]]

_COLUMN_WIDTHS = {
    N_("Name"): 20,
    N_("Job title"): 22,
    N_("Organisation"): 32,
    N_("Country or region"): 12,
    N_("E-mail"): 30,
    N_("Phone"): 18,
    N_("Research areas"): 36,
    N_("Positions"): 50,
    N_("Education"): 50,
    N_("Note"): 40,
    N_("Added"): 12,
    N_("Sources"): 50,
}
_MAX_CELL = 32_000  # characters; Excel's limit is a little higher


def rows(entries: Iterable[Entry]) -> Rows:
    return [list(map(_, _COLUMN_WIDTHS))] + [[cell[:_MAX_CELL] for cell in _row(entry)] for entry in entries]


def _row(entry: Entry) -> list[str]:
    profile = visible_profile(entry.record, may_see_contacts=True)

    def steps(kind: str) -> str:
        chosen = (step for step in career(profile) if step.kind == kind)
        return "\n".join("  ".join(filter(None, (each.period, each.where, each.what))) for each in chosen)

    return [
        profile.get("name") or entry.record.title,
        *(profile.get(name, "") for name in ("title", "organization", "country", "email", "phone")),
        "; ".join(profile.get("research_areas", [])),
        steps("post"),
        steps("study"),
        entry.note,
        date.fromtimestamp(entry.added_at).isoformat(),
        "\n".join(page.url for page in entry.record.sources),
    ]


def as_xlsx(table: Rows) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        heading = book.add_format({"bold": True, "bottom": 1})
        # The text format keeps a cell from turning into a formula when someone edits it.
        body = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for column, width in enumerate(_COLUMN_WIDTHS.values()):
            sheet.set_column(column, column, width)
        for number, row in enumerate(table):
            for column, cell in enumerate(row):
                # XlsxWriter takes a string within <r> and </r> for ready-made XML.
                text = f"{cell} " if cell.startswith("<r>") else cell
                sheet.write_string(number, column, text, body if number else heading)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(table) - 1, len(_COLUMN_WIDTHS) - 1)
    return file.getvalue()


def as_csv(table: Rows) -> bytes:
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_defused, row) for row in table)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel reads Chinese in the local code page


def _defused(cell: str) -> str:
    """Chinese Excel also takes the full-width signs as the start of a formula."""
    return f"'{cell}" if unicodedata.normalize("NFKC", cell).lstrip().startswith(tuple("=+-@")) else cell


FORMATS: dict[str, tuple[Callable[[Rows], bytes], str]] = {
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "csv": (as_csv, "text/csv"),
}
