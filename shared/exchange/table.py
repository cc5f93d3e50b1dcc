"""Reads each row under a grid's headings as a record."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, repeat, zip_longest
from urllib.parse import unquote

from shared.exchange.columns import (
    ADDRESSES,
    NAMING,
    PRIVATE,
    SUBJECTS,
    Choices,
    fields_of,
    meaning,
    recognise,
)
from shared.exchange.findings import Findings, Place
from shared.exchange.nameless import without_private_facts
from shared.exchange.patches import patch_of
from shared.exchange.rows import Patch, Row, checked
from shared.i18n import _
from shared.privacy.sensitive import cut_identity_numbers
from shared.tabular.grid import Cells, Grid

_OPENING = 30  # rows in which the headings are looked for
_EXAMPLES = 20
_SHOWS_AN_ADDRESS = re.compile(
    r"\w@\w|^(?:https?://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?)(?<!\.\.)(?<!…)(?:\s|$)"
)
_REMARK = re.compile(
    r"(?:[合总小共] *计|total|subtotal)(?:$|[\s:：\d])|共 ?\d+ ?[人名条位]"
    r"|(?:备?注|说明|填表说明|(?:填表|填报|制表|审核|负责)(?:人|单位|日期|时间)?|notes?|source) ?[:：]",
    re.IGNORECASE,
)


class _Header:
    """The headings under which the rows now stand. A second table below the first replaces them."""

    def __init__(self, headings: list[str], choices: Choices, findings: Findings) -> None:
        self._choices, self._findings = choices, findings
        self.replace(headings)

    def replace(self, headings: list[str]) -> None:
        self.headings, self.fields = headings, fields_of(headings, self._choices)
        subjects = (each for each in (*sorted(NAMING), "title", "text") if each in self.fields)
        self.subject = next(map(self.fields.index, subjects), 0)  # the column that tells records apart
        self.note_examples([])

    def note_examples(self, values: list[str]) -> None:
        for heading, field, value in zip(self.headings, self.fields, chain(values, repeat("")), strict=False):
            if value or not heading.startswith("#"):
                self._findings.add_column(heading, field, value)

    def is_renewed_by(self, values: list[str]) -> bool:
        """Headings come again on each printed page, and above a second table."""
        if values == self.headings:
            return True
        subject = values[self.subject : self.subject + 1]
        if set(self.headings).isdisjoint(values) and not any(map(meaning, subject)):
            return False  # spares most rows the look-up of each cell
        return are_mostly_known(values) and not SUBJECTS.isdisjoint(map(meaning, values))


def read_tables(grids: Iterable[Grid], choices: Choices, findings: Findings) -> Iterator[tuple[Place, Row]]:
    usable, likeliest = False, list[Cells]()
    for grid in grids:
        opening = list(islice(grid.rows, _OPENING))
        if opening and not grid.is_hidden and (found := find_header(opening, choices)):
            usable = True
            count, headings = found
            header = _Header(headings, choices, findings)
            yield from _read(chain(opening[count:], grid.rows), header, grid.sheet, findings)
        elif opening:
            findings.skipped_sheets += [grid.sheet] if grid.sheet else []
            likeliest = likeliest or ([] if grid.is_hidden else opening)
    if likeliest and not usable:
        _refuse(likeliest, choices, findings)


def _refuse(opening: list[Cells], choices: Choices, findings: Findings) -> None:
    """Offer the likeliest row as headings, so that the user can say what they mean."""
    likeliest = max(opening, key=lambda cells: (recognise(cells.values), sum(map(bool, cells.values))))
    header = _Header([cut_identity_numbers(each) for each in named(likeliest.values)], choices, findings)
    for cells in opening[opening.index(likeliest) + 1 :]:
        header.note_examples(cells.values)
    findings.skipped_sheets.clear()
    findings.refusal = likeliest.fault or _(
        "No column holds a name, a title or a text. A row of headings is needed, such as 姓名 or Name; "
        "line {line} has: {headings}.",
        line=likeliest.line,
        headings=cut_identity_numbers(", ".join(filter(None, likeliest.values)))[:300],
    )


def _read(
    rows: Iterator[Cells], header: _Header, sheet: str, findings: Findings
) -> Iterator[tuple[Place, Row]]:
    for number, group in enumerate(_records(rows, header)):
        place, values = Place(group[0].line, sheet), group[0].values
        if header.is_renewed_by(values):
            header.replace(named(values))
        elif group[0].is_caption or _is_remark(values):
            findings.add_remark(place)
        else:
            if number < _EXAMPLES:
                header.note_examples(_with_links(group[0], header.fields))
            with findings.faults_at(place):
                row = _with_fields(group, header.fields)
                if any(cell for field, cell in row if field != "id"):  # a template's spare rows are numbered
                    cells = zip(header.headings, values, strict=False)
                    yield place, without_private_facts(checked(Patch, patch_of(row)), cells)


def _records(rows: Iterator[Cells], header: _Header) -> Iterator[list[Cells]]:
    """Rows that share one merged name are one record, with a paper or a post on each."""
    group: list[Cells] = []
    for cells in rows:
        if group and header.subject not in cells.merged_up:
            yield group
            group = []
        group.append(cells)
    if group:
        yield group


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
        for field, value in zip(fields, _with_links(cells, fields), strict=False)
        if field and field != PRIVATE
    ]


def _with_links(cells: Cells, fields: list[str]) -> list[str]:
    """A cell that shows 点击查看 means its link. One that shows an address means that address."""
    values = list(cells.values)
    for column, target in cells.links:
        if not 0 <= column < min(len(values), len(fields)) or _SHOWS_AN_ADDRESS.search(values[column]):
            continue
        field, scheme = fields[column], target.partition(":")[0].lower()
        if scheme == "mailto" and field in ("email", "contact"):
            address = unquote(target.partition(":")[2].partition("?")[0])
            values[column] = (
                f"{values[column]}\n{address}" if re.search(r"\d{5}", values[column]) else address
            )
        elif field in (*ADDRESSES, "url") and (scheme in ("http", "https") or target.startswith("www.")):
            values[column] = target
    return values


# Finds a table's headings among its first rows, under any titles.


def find_header(opening: list[Cells], choices: Choices) -> tuple[int, list[str]] | None:
    """How many rows end with the headings, and the headings. They may take two rows: groups, then names."""
    best, end, found = 0, 0, list[str]()
    for count, (above, cells) in enumerate(pairwise([Cells(0, []), *opening]), 1):
        if count > end + 1 and are_mostly_known(found):
            break  # any further headings are a second table's
        for headings in _readings(above, cells, choices):
            fields = fields_of(headings, choices)
            score = sum(bool(field or meaning(each)) for field, each in zip(fields, headings, strict=True))
            is_lower_half = found and score == best and cells.merged_up and end == count - 1
            if (score > best or is_lower_half) and SUBJECTS.intersection(fields):
                best, end, found = score, count, headings
    return (end, found) if found else None


def named(headings: list[str]) -> list[str]:
    """A column without a heading goes by its number."""
    return [heading or f"#{number}" for number, heading in enumerate(headings, 1)]


def are_mostly_known(headings: list[str]) -> bool:
    return recognise(headings) > max(1, sum(not each.startswith("#") for each in named(headings)) / 2)


def _readings(above: Cells, cells: Cells, choices: Choices) -> list[list[str]]:
    """The ways to take a row for headings: with the groups above it, and alone."""
    if not (recognise(cells.values) or choices.keys() & cells.values):
        return []
    is_under_groups = above.line + 1 == cells.line and sum(map(bool, above.values)) > 1
    stacked = [named(_stacked(above.values, cells.values))] if is_under_groups else []
    return [*stacked, named(cells.values)]


def _stacked(groups: list[str], names: list[str]) -> list[str]:
    headings, group = [], ""
    for above, own in zip_longest(groups, names, fillvalue=""):
        group = above or group
        is_private = own and own != group and meaning(group) == PRIVATE  # under 配偶, 姓名 is a spouse's
        headings.append(f"{group} {own}" if is_private else own or above)
    return headings
