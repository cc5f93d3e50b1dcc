"""Reads CSV and its kin, whichever separator they use."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from shared.i18n import _
from shared.tabular.grid import Cells, Grid, Recognise
from shared.tabular.spreadsheet import as_typed
from shared.tabular.text_files import MAX_LINE, check_decoded

_SEPARATORS = ",\t;|，"
_SAMPLE_LINES = 60
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)
_LINKED = re.compile(r'=HYPERLINK\("([^"]*)"(?: ?[,;] ?"([^"]*)")?\)$', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop Excel from dropping a leading zero


def read_delimited(lines: Iterator[str], recognise: Recognise) -> Grid:
    csv.field_size_limit(MAX_LINE)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (declared := _DECLARED.fullmatch(sample[0])) and declared[1] not in '" ':
        separator, sample[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, recognise))
    return Grid(_rows(chain(sample, lines), separator))


def _fit(sample: list[str], separator: str, recognise: Recognise) -> tuple[int, int]:
    """The right separator uncovers the headings. Failing that, it gives many rows of one width."""
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):
        rows.extend(csv.reader(sample, delimiter=separator, skipinitialspace=True))
    known = max(map(recognise, rows), default=0)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return known, 0 if known else max(widths.values(), default=0)


def _rows(lines: Iterator[str], separator: str) -> Iterator[Cells]:
    # Strict, or one stray quotation mark would silently swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            row = next(reader)
            check_decoded("".join(row))
        except StopIteration:
            return
        except csv.Error:
            yield Cells(line, [], fault=_("a quotation mark is not closed, or stands inside a quoted cell"))
        except ValueError as error:
            yield Cells(line, [], fault=str(error))
        else:
            values = [_unwrapped(cell.strip()) for cell in row]
            calls = [
                (column, call)
                for column, cell in enumerate(row)
                if cell.startswith("=") and (call := _LINKED.match(cell))
            ]
            for column, call in calls:
                values[column] = call[2] or call[1]
            if any(values) and not (values[0].startswith("```") and not any(values[1:])):
                yield Cells(line, values, links=[(column, call[1]) for column, call in calls])


def _unwrapped(cell: str) -> str:
    if cell.startswith('="') and (kept := _KEPT_AS_TEXT.fullmatch(cell)):
        return kept[1]
    return as_typed(cell)
