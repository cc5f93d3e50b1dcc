"""Dates and spans of time, as CVs write them in either language."""

import re
from typing import NamedTuple

_MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]{0,6}\.?,? "
)
_YEAR = r"(?<!\d)(?:19[3-9]\d|20[0-4]\d)(?!\d)"
_DATE = (
    rf"(?:(?:{_YEAR}|[一二][九零〇○][零〇○一二三四五六七八九]{{2}}) ?年"
    r"(?: ?[\d一二三四五六七八九十元]{1,2} ?月份?(?:[\d一二三四五六七八九十]{1,3}日)?|[初底末])?"
    rf"|(?:{_MONTH}|(?<!\d)[01]?\d/)?{_YEAR}(?:[./][01]?\d(?:[./][0-3]?\d)?(?!\d)月?|-[01]\d(?!\d))?)"
)
_NOW = r"(?:至今|迄今|今|现在|目前|[Pp]resent|[Nn]ow|[Cc]urrent|[Dd]ate|[Tt]oday)"
_PERIOD = re.compile(
    rf"(?P<start>{_DATE})(?:起? ?(?:[-–—―－~～至到]{{1,3}}|to|until) ?(?:(?P<end>{_DATE}|\d{{1,2}}月)|(?P<now>{_NOW}))"
    r"|(?P<onwards> ?(?:迄今|以来|起|开始|[-–—~](?= |$|\)))))?"
)
YEAR = re.compile(_YEAR)


class Period(NamedTuple):
    start: str  # or the only date
    end: str
    ongoing: bool
    span: tuple[int, int]


def find_period(text: str) -> Period | None:
    if not (match := _PERIOD.search(text)):
        return None
    ongoing = bool(match["now"] or match["onwards"])
    return Period(match["start"], match["end"] or "", ongoing, match.span())
