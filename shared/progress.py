"""How long work tells whoever waits for it how far it is. The command draws this as a bar."""

import contextlib
from collections.abc import Callable

Advance = Callable[[int], object]  # by so many steps
Progress = Callable[[str, int | None], contextlib.AbstractContextManager[Advance]]  # of a title and a total


def unwatched(_steps: int) -> None:
    """The `Advance` of work that nobody waits for."""


def no_progress(_title: str, _total: int | None) -> contextlib.AbstractContextManager[Advance]:
    return contextlib.nullcontext(unwatched)
