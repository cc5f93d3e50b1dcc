"""Finds the headings in a grid, and reads each row under them as a record."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest

from shared.exchange.cells import patch_of
from shared.exchange.columns import NAMING, PRIVATE, SUBJECTS, Choices, fields_of, meaning, recognise
from shared.exchange.findings import Findings, Place
from shared.exchange.grid import Cells, Grid
from shared.exchange.rows import Patch, Row, checked
from shared.i18n import _
from shared.text.sensitive import cut_identity_numbers

_OPENING = 30  # rows in which the headings are looked for
_EXAMPLES = 20
_REMARK = re.compile(
    r"(?:[合总小共] *计|total|subtotal)(?:$|[\s:：\d])|共 ?\d+ ?[人名条位]"
    r"|(?:备?注|说明|填表说明|(?:填表|填报|制表|审核|负责)(?:人|单位|日期|时间)?|notes?|source) ?[:：]",
    re.IGNORECASE,
)


def read_tables(grids: Iterable[Grid], choices: Choices, findings: Findings) -> Iterator[tuple[Place, Row]]:
    usable, likeliest = False, list[Cells]()
    for grid in grids:
        opening = list(islice(grid.rows, _OPENING))
        if opening and not grid.is_hidden and (header := _find_header(opening, choices)):
            usable = True
            count, headings = header
            yield from _read(chain(opening[count:], grid.rows), headings, grid.sheet, choices, findings)
        elif opening:
            findings.skipped_sheets += [grid.sheet] if grid.sheet else []
            likeliest = likeliest or ([] if grid.is_hidden else opening)
    if likeliest and not usable:
        _refuse(likeliest, choices, findings)


def _find_header(opening: list[Cells], choices: Choices) -> tuple[int, list[str]] | None:
    """How many rows end with the headings, and the headings. They may take two rows: groups, then names."""
    best, found = 0, None
    for count, (above, cells) in enumerate(zip([Cells(0, []), *opening], opening, strict=False), 1):
        if found and count > found[0] + 1 and _are_mostly_known(found[1]):
            break  # any further headings are a second table's
        is_under_groups = above.line + 1 == cells.line and sum(map(bool, above.values)) > 1
        candidates = [cells.values] if recognise(cells.values) or choices.keys() & cells.values else []
        if candidates and is_under_groups:
            candidates.insert(0, _stacked(above.values, cells.values))
        for headings in map(_named, candidates):
            fields = fields_of(headings, choices)
            score = sum(bool(field or meaning(each)) for field, each in zip(fields, headings, strict=True))
            is_lower_half = score == best and bool(cells.merged_up) and found and found[0] == count - 1
            if (score > best or is_lower_half) and SUBJECTS.intersection(fields):
                best, found = score, (count, headings)
    return found


def _named(headings: list[str]) -> list[str]:
    """A column without a heading goes by its number."""
    return [heading or f"#{number}" for number, heading in enumerate(headings, 1)]


def _are_mostly_known(headings: list[str]) -> bool:
    return recognise(headings) > max(1, sum(not each.startswith("#") for each in _named(headings)) / 2)


def _stacked(groups: list[str], names: list[str]) -> list[str]:
    headings, group = [], ""
    for above, own in zip_longest(groups, names, fillvalue=""):
        group = above or group
        is_private = (
            own and own != group and meaning(group) == PRIVATE
        )  # under 配偶, 姓名 is not the person's
        headings.append(f"{group} {own}" if is_private else own or above)
    return headings


def _refuse(opening: list[Cells], choices: Choices, findings: Findings) -> None:
    """Offer the likeliest row as headings, so that the user can say what they mean."""
    header = max(opening, key=lambda cells: (recognise(cells.values), sum(map(bool, cells.values))))
    headings = [cut_identity_numbers(each) for each in _named(header.values)]
    fields = fields_of(headings, choices)
    for cells in [Cells(0, []), *opening[opening.index(header) + 1 :]]:
        _note_columns(headings, fields, cells.values, findings)
    findings.skipped_sheets.clear()
    findings.refusal = header.fault or _(
        "No column holds a name, a title or a text. A row of headings is needed, such as 姓名 or Name; "
        "line {line} has: {headings}.",
        line=header.line,
        headings=cut_identity_numbers(", ".join(filter(None, header.values)))[:300],
    )


def _note_columns(headings: list[str], fields: list[str], values: list[str], findings: Findings) -> None:
    for heading, field, value in zip(headings, fields, chain(values, [""] * len(fields)), strict=False):
        if value or not heading.startswith("#"):
            findings.add_column(heading, field, value)


def _read(
    rows: Iterator[Cells], headings: list[str], sheet: str, choices: Choices, findings: Findings
) -> Iterator[tuple[Place, Row]]:
    fields = fields_of(headings, choices)
    _note_columns(headings, fields, [], findings)
    subject = next(fields.index(each) for each in (*sorted(NAMING), "title", "text") if each in fields)
    for number, group in enumerate(_records(rows, subject)):
        place, values = Place(group[0].line, sheet), group[0].values
        if _is_header(values, subject, headings):  # again on each printed page, or a second table's
            headings = _named(values)
            fields = fields_of(headings, choices)
            _note_columns(headings, fields, [], findings)
        elif group[0].is_caption or _is_remark(values):
            findings.add_remark(place)
        else:
            if number < _EXAMPLES:
                _note_columns(headings, fields, values, findings)
            try:
                row = _with_fields(group, fields)
                if any(cell for field, cell in row if field != "id"):  # a template's spare rows are numbered
                    yield place, checked(Patch, patch_of(row))
            except ValueError as error:
                findings.add_fault(place, error)


def _records(rows: Iterator[Cells], subject: int) -> Iterator[list[Cells]]:
    """Rows that share one merged name are one record, with a paper or a post on each."""
    group: list[Cells] = []
    for cells in rows:
        if group and subject not in cells.merged_up:
            yield group
            group = []
        group.append(cells)
    if group:
        yield group


def _is_header(values: list[str], subject: int, headings: list[str]) -> bool:
    if values == headings:
        return True
    if set(headings).isdisjoint(values) and not any(map(meaning, values[subject : subject + 1])):
        return False  # spares most rows the look-up of each cell
    return _are_mostly_known(values) and not SUBJECTS.isdisjoint(map(meaning, values))


def _is_remark(values: list[str]) -> bool:
    filled = list(filter(None, values))
    if not filled or not _REMARK.match(filled[0]):
        return False
    # "Total recall" or "Note: a study" with a text beside it is a record.
    return all(len(each) < 20 and (_REMARK.match(each) or re.search(r"[\d:：]", each)) for each in filled[1:])


def _with_fields(group: list[Cells], fields: list[str]) -> list[tuple[str, str]]:
    if group[0].fault:
        raise ValueError(group[0].fault)
    if any(group[0].values[len(fields) :]):
        raise ValueError(
            _("it has more cells than there are headings. Quote a cell that holds the separator")
        )
    return [
        (field, value)
        for cells in group
        for field, value in zip(fields, cells.values, strict=False)
        if field and field != PRIVATE
    ]
