"""Replaces text character by character, as `str.translate` does, but several times as fast on a long text."""

import sys
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_SHORT = 150  # characters, below which the arrays cost more than they save
_FEW = 20  # kinds of character that don't become exactly one


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(codes: NDArray[np.uint32]) -> str:
    return str(codes.tobytes(), "utf-32-le", "surrogatepass")


class CharacterMap(dict[int, str]):
    """Asks `convert` about each character once. What that gives must convert to itself."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        converted = self[code] = self._convert(chr(code))
        return converted

    @cached_property
    def _codes(self) -> NDArray[np.uint32]:
        """By code point: the one that it becomes, or 0 if that is not yet known or is not one."""
        return np.zeros(sys.maxunicode + 1, "<u4")

    def apply(self, text: str) -> str:
        if len(text) < _SHORT or text.isascii():
            return text.translate(self)
        codes = code_points(text)
        converted = self._codes.take(codes)
        if converted.all():
            return text_of(converted)
        uneven = []
        for code in set(codes[converted == 0].tolist()):
            if len(self[code]) == 1:
                self._codes[code] = ord(self[code])
            else:
                uneven.append(code)
        if len(uneven) > _FEW:
            return text.translate(self)
        converted = self._codes.take(codes)
        text = text_of(np.where(converted, converted, codes))
        for code in uneven:
            text = text.replace(chr(code), self[code])
        return text
