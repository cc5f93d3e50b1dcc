"""Dates and spans of time, as CVs write them in either language."""

import re
from typing import NamedTuple

_MONTH_NAME = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|Spring|Summer|Fall|Autumn|Winter)"
)
_MONTH = rf"{_MONTH_NAME}(?:\.?,? |\.)"
_YEAR = r"(?<!\d)(?:19[3-9]\d|20[0-4]\d)(?!\d)"
_DATE = (
    rf"(?:(?:{_YEAR}|[一二][九零〇○][零〇○一二三四五六七八九]{{2}}) ?年"
    r"(?: ?[\d一二三四五六七八九十元]{1,2} ?月份?(?:[\d一二三四五六七八九十]{1,3}日)?|[初底末])?"
    rf"|(?:{_MONTH}|(?<!\d)[01]?\d/)?{_YEAR}(?:[./][01]?\d(?:[./][0-3]?\d)?(?!\d)月?|-[01]\d(?!\d))?)"
)
_NOW = r"(?:至今|迄今|今|现在|目前|[Pp]resent|[Nn]ow|[Cc]urrent|[Dd]ate|[Tt]oday)"
_PERIOD = re.compile(
    rf"(?P<start>{_DATE})(?:起? ?(?:[-–—―－~～至到]{{1,3}}|to|until) ?"
    rf"(?:(?P<end>{_DATE}|\d{{1,2}}月)|(?P<now>{_NOW}))"
    r"|(?P<onwards> ?(?:迄今|以来|起|开始|[-–—~](?=\s|$|\)))))?"
)
YEAR = re.compile(_YEAR)


class Period(NamedTuple):
    start: str  # or the only date
    end: str
    ongoing: bool
    span: tuple[int, int]

    def of_study(self) -> tuple[str, str]:
        """Start and end. A lone date beside a degree is when it was won."""
        return (self.start, self.end) if self.end or self.ongoing else ("", self.start)


def is_month(word: str) -> bool:
    return re.fullmatch(_MONTH_NAME, word.strip()) is not None


def find_period(text: str) -> Period | None:
    if not (match := _PERIOD.search(text)):
        return None
    ongoing = bool(match["now"] or match["onwards"])
    return Period(match["start"], match["end"] or "", ongoing, match.span())


def dates_first(row: str) -> str:
    """Move the dates that a CV sets at the end of a row to its start."""
    period = find_period(row)
    if not period or not period.span[0] or len(row) - period.span[1] > 6:
        return row
    return f"{row[period.span[0] : period.span[1]]}\t{row[: period.span[0]].rstrip('(（')}"
