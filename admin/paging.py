"""Which page of a list is asked for, and how many there are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self, TypeVar

from shared.web.forms import page_number

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Pagination:
    number: int
    last: int
    offset: int

    @classmethod
    def among(cls, count: int, size: int) -> Self:
        """A number beyond the end means the last page."""
        last = max(1, ceil(count / size))
        number = min(page_number(), last)
        return cls(number, last, (number - 1) * size)


def uncounted(fetch: Callable[[int, int], Sequence[T]], size: int) -> tuple[Sequence[T], Pagination]:
    """For a list too long to count. `fetch` takes an offset and a limit."""
    number = page_number()
    offset = (number - 1) * size
    rows = fetch(offset, size + 1)
    return rows[:size], Pagination(number, number + (len(rows) > size), offset)
