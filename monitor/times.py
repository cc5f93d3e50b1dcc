"""Moments and lengths of time, as the monitor writes and reads them."""

import re
from datetime import UTC, datetime

from babel.dates import format_timedelta

from shared.errors import BoleError
from shared.i18n import _, current_language

LONGEST_SILENCE = 7 * 24 * 3600
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600}


def moment(seconds: float) -> str:
    """With its offset from UTC, since whoever is on call may be elsewhere."""
    return datetime.fromtimestamp(seconds, UTC).astimezone().strftime("%Y-%m-%d %H:%M:%S %z")


def length(seconds: float) -> str:
    return format_timedelta(round(max(1, seconds)), threshold=2, locale=current_language())


def parse_silence(text: str) -> float:
    written = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) *([smhd])", text.strip().lower())
    if not written or not 0 < (seconds := float(written[1]) * _UNITS[written[2]]) <= LONGEST_SILENCE:
        raise BoleError(_("Give a silence's length as 30m, 2h or 1d, at most 7d."))
    return seconds
