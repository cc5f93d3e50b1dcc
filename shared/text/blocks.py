"""Groups the lines of stored body text into headings, paragraphs, lists and tables, for showing."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from shared.extract.reading import BULLET, CELL

Kind = Literal["heading", "paragraph", "list", "table"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    rows: list[list[str]]  # the cells of each line; only a table has more than one


def blocks(text: str, headings: Collection[str]) -> list[Block]:
    known = set(headings)

    def kind_of(line: str) -> Kind:
        if line in known:
            return "heading"
        if line.startswith(BULLET):
            return "list"
        return "table" if CELL in line.strip() else "paragraph"

    return [
        Block(kind, [line.split(CELL) if kind == "table" else [line.removeprefix(BULLET)] for line in lines])
        for kind, lines in groupby(filter(str.strip, text.split("\n")), kind_of)
    ]
