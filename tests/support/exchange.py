"""Files into and out of a test's installation."""

import io
import json

import openpyxl

from shared.exchange import exporting, importing
from shared.exchange.staging import Stage


class Exchange:
    """Imports and exports, as the command and the app do."""

    def __init__(self, database, folder):
        self.database, self.path = database, folder / "upload"

    def load(self, content, choices=None, *, into=None):
        """`content` is bytes, text, or a list of JSON objects. Returns the counts, if any row is good."""
        if isinstance(content, list):
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
        self.path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with Stage() as stage:
            importing.stage_file(stage, self.path, choices or {}, lambda _: None)
            self.findings, self.faults = stage.findings, list(map(str, stage.findings.faults))
            self.foreseen = importing.preview(into or self.database, stage, lambda _: None)
            self.tally = importing.write(into or self.database, stage, lambda _: None)
        assert self.foreseen.outcomes == self.tally.outcomes
        return dict(+self.tally.outcomes)

    def export(self, suffix, *, whole=False, of=None):
        file = io.BytesIO()
        self.written = exporting.export(of or self.database, file, suffix, "tester", whole=whole)
        return file.getvalue()

    def records(self, of=None):
        rows = map(json.loads, self.export("jsonl", of=of).splitlines())
        return sorted(rows, key=lambda row: (row["title"], row["text"], str(row["profile"])))

    def people(self):
        return [row["profile"] for row in self.records()]

    @staticmethod
    def workbook(merged=(), hidden=(), **sheets):
        book, file = openpyxl.Workbook(), io.BytesIO()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        for cells in merged:
            book.worksheets[0].merge_cells(cells)
        book.save(file)
        return file.getvalue()
