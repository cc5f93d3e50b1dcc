"""The Chinese characters in everyday use, as GB 2312 lists them."""

from functools import cache

_FIRST_LEVEL = 3755


@cache
def everyday_characters() -> str:
    """All 6,763."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312", "ignore") for code in codes)


@cache
def commonest_characters() -> frozenset[str]:
    return frozenset(everyday_characters()[:_FIRST_LEVEL])
