"""A worksheet of any format, and its rows with merged cells repeated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from shared.tabular.grid import Cells

Spot = tuple[int, int]  # row and column, from 0
Link = list[str | int]  # texts, and the columns of the same row whose values stand between them


@dataclass(slots=True)
class Sheet:
    name: str
    is_hidden: bool = False
    rows: Iterable[list[str]] = ()  # all from the top, each `width` long
    width: int = 0
    left: int = 0  # the column with which they start
    merged: list[tuple[Spot, Spot]] = field(default_factory=list)  # the first and last cell of each
    links: dict[Spot, Link] = field(default_factory=dict)

    def fill(self, values: dict[Spot, str]) -> None:
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        for (row, column), value in values.items():
            rows[row][column] = value
        self.width = max((column + 1 for _row, column in values), default=0)
        self.rows = (
            [rows[row].get(column, "") for column in range(self.width)] if row in rows else []
            for row in range(max(rows, default=-1) + 1)
        )

    def cells(self) -> Iterator[Cells]:
        starting, spanning, linked = defaultdict(list), set(), defaultdict(list)
        for (top, column), (bottom, right) in self.merged:
            if right - column + 1 > max(1, self.width / 2):
                spanning.add(top)
            if bottom > top and 0 <= column - self.left < self.width:
                starting[top].append((column - self.left, bottom))
        for (row, column), link in self.links.items():
            linked[row].append((column - self.left, link))
        running: dict[int, tuple[int, str, str]] = {}  # by column: its merged cell's last row, value and link
        for number, values in enumerate(self.rows):
            running = {column: cell for column, cell in running.items() if cell[0] >= number}
            links = {column: self._target(link, values) for column, link in linked.get(number, ())}
            if any(values):
                for column, (_bottom, value, target) in running.items():
                    values[column], links[column] = value, target
                is_caption = number in spanning and sum(map(bool, values)) == 1
                targets = [pair for pair in links.items() if pair[1]]
                yield Cells(number + 1, values, list(running), is_caption, links=targets)
                running |= {
                    column: (bottom, values[column], links.get(column, ""))
                    for column, bottom in starting.get(number, ())
                }

    def _target(self, link: Link, values: list[str]) -> str:
        by_column = dict(enumerate(values, self.left))
        return "".join(each if isinstance(each, str) else by_column.get(each, "") for each in link).strip()
