"""Says where in a text a finding is, as an editor would."""

import re
from bisect import bisect_right

_LINE_END = re.compile("\r\n|[\r\n]")


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in _LINE_END.finditer(text))]

    def place(self, offset: int) -> tuple[int, int]:
        """The line and the column, both from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


def context(text: str, start: int, end: int, reach: int = 20) -> tuple[str, str]:
    """What stands before and after a span, on its line."""
    before = _LINE_END.split(text[max(0, start - reach - 1) : start])[-1].lstrip()
    after = _LINE_END.split(text[end : end + reach + 1])[0].rstrip()
    return (
        "…" + before[1:] if len(before) > reach else before,
        after[:-1] + "…" if len(after) > reach else after,
    )
