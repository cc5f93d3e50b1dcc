"""A table as its file has it: numbered rows of text, before anyone asks what the columns mean."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Recognise = Callable[[list[str]], int]  # how many of a row's cells are known headings


class Cells(NamedTuple):
    line: int  # as an editor or a spreadsheet numbers it
    values: list[str]
    merged_up: Collection[int] = ()  # the columns whose cell is merged with the one above, and repeats it
    is_caption: bool = False  # one cell, merged across the table
    fault: str = ""  # why the row could not be read
    links: Sequence[tuple[int, str]] = ()  # each column whose cell has one, with its target


@dataclass(slots=True)
class Grid:
    rows: Iterator[Cells]  # without the empty ones
    sheet: str = ""  # only a workbook's have names
    is_hidden: bool = False
