"""Finds a table's headings among its first rows, under any titles."""

from itertools import pairwise, zip_longest

from shared.exchange.columns import PRIVATE, SUBJECTS, Choices, fields_of, meaning, recognise
from shared.exchange.grid import Cells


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
