"""Turns text into the symbols that the model counts: one for each Chinese character, and a few classes."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.lexicon.characters import everyday_characters
from shared.text.character_map import code_points
from shared.text.fold import fold_aligned

Symbols = NDArray[np.uint16]
Indexes = NDArray[np.intp]
Floats = NDArray[np.float32]

STOP, COMMA, LIST_MARK, DIGIT, LETTER, OPENING, CLOSING, OTHER, FIRST_HAN = range(9)
_FIRST_CODE, _LAST_CODE = 0x4E00, 0x9FFF
SYMBOL_COUNT = FIRST_HAN + _LAST_CODE - _FIRST_CODE + 1
_CLASSES = {
    STOP: "\n\r\t 。;!?:",
    COMMA: ",",
    LIST_MARK: "、",
    DIGIT: "0123456789.%〇",
    LETTER: "abcdefghijklmnopqrstuvwxyz",
    OPENING: "([“‘《〈「『【〔",
    CLOSING: ")]”'》〉」』】〕",
}


@cache
def _by_code() -> Symbols:
    table = np.full(0x10000, OTHER, np.uint16)
    table[_FIRST_CODE : _LAST_CODE + 1] = np.arange(FIRST_HAN, SYMBOL_COUNT)
    for symbol, characters in _CLASSES.items():
        table[list(map(ord, characters))] = symbol
    return table


def encode_folded(text: str) -> Symbols:
    return _by_code().take(code_points(text), mode="clip")


def encode(text: str) -> Symbols:
    """One symbol for each character, whatever its script or width."""
    return encode_folded(fold_aligned(text))


def character(symbol: int) -> str:
    return chr(int(symbol) - FIRST_HAN + _FIRST_CODE)


@cache
def everyday() -> Symbols:
    """Only these are ever suggested."""
    return encode_folded(everyday_characters())


@cache
def columns() -> Indexes:
    """By symbol, its place among the everyday characters, or -1."""
    places = np.full(SYMBOL_COUNT, -1)
    places[everyday()] = np.arange(len(everyday()))
    return places
