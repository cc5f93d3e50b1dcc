"""Chinese numerals and their values: 一千零七十九 is 1079."""

import re

_DIGITS = {each: value for value, each in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}
CHINESE_NUMBER = "[零〇一二两三四五六七八九十百千万]{1,15}"
# Digits and units in turn, the units falling; 十 alone needs no digit.
_BELOW_TEN_THOUSAND = re.compile(r"(?:[1-9]千0?)?(?:[1-9]百0?)?(?:[1-9]?十)?[1-9]?")
_AS_DIGITS = str.maketrans({each: str(value) for each, value in _DIGITS.items()})


def value_of(numeral: str) -> int | None:
    """Of `1079`, `一千零七十九` or `一〇七九`. None for what is no number, such as 十十."""
    written = numeral.translate(_AS_DIGITS)
    if written.isdecimal():
        return int(written) if len(written) <= 15 else None
    high, ten_thousand, low = written.rpartition("万")
    parts = [high, low.removeprefix("0")] if ten_thousand else [low]
    if not parts[0] or not all(map(_BELOW_TEN_THOUSAND.fullmatch, parts)):
        return None
    values = [
        sum(int(digit or 1) * _UNITS.get(unit, 1) for digit, unit in re.findall(r"(?=[^0])(\d?)(\D?)", part))
        for part in parts
    ]
    return values[0] * 10_000 + values[1] if ten_thousand else values[0]


def in_chinese(number: int) -> str:
    """As laws number their articles: 十二, 一百一十, 一千零七十九. Below a hundred million."""
    if number >= 10_000:
        high, low = divmod(number, 10_000)
        return f"{in_chinese(high)}万{'零' * (0 < low < 1000)}{_below_ten_thousand(low)}"
    return re.sub("^一十", "十", _below_ten_thousand(number)) or "零"


def _below_ten_thousand(number: int) -> str:
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    written = "".join(
        "零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + unit for digit, unit in places
    )
    return re.sub("零+", "零", written).strip("零")
