"""Reads the automatic numbers of a .doc file, which office-oxide leaves out. Sections are of [MS-DOC]."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import pairwise

import olefile

from shared.extract.documents.numbering import Counters, Level

_STYLES, _PARAGRAPH_PAGES, _PIECES, _DEFINITIONS, _LISTS = 1, 13, 33, 73, 74  # places in the header, 2.5.6
_DEPTH, _LIST, _TABLE, _TABS = 0x260A, 0x460B, 0xD608, 0xC615  # paragraph properties, 2.6.2
_PAGE = 512
_FORMS = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    22: "decimalZero",
    23: "bullet",
    26: "decimalEnclosedFullstop",
    27: "decimalEnclosedParen",
    29: "ideographEnclosedCircle",
    30: "ideographTraditional",
    31: "ideographZodiac",
    255: "none",
    **dict.fromkeys((10, 36), "ideographDigital"),
    **dict.fromkeys((11, 33, 35, 37, 39), "chineseCounting"),
    **dict.fromkeys((16, 34, 38), "chineseLegalSimplified"),
    **dict.fromkeys((18, 28), "decimalEnclosedCircle"),
}


def labelled_paragraphs(data: bytes) -> list[tuple[str, str | None]]:
    """Each paragraph's text, with its number if it has one. Empty if the file can't be followed."""
    try:
        with olefile.OleFileIO(BytesIO(data)) as file:
            main = file.openstream("WordDocument").read()
            table = file.openstream("1Table" if main[11] & 2 else "0Table").read()
        return list(_File(main, table).paragraphs())
    except (OSError, ValueError, LookupError, struct.error, RecursionError):
        return []


class _File:
    def __init__(self, main: bytes, table: bytes) -> None:
        self._main, self._table = main, table

    def paragraphs(self) -> Iterator[tuple[str, str | None]]:
        if not self._place(_DEFINITIONS)[1]:
            return
        lists, styles, counters, begun = self._lists(), self._styles(), Counters(), set()
        ends, settings = self._settings()
        for text, mark in self._texts():
            packed = settings[min(bisect_right(ends, mark), len(ends) - 1)]
            properties = styles.get(_number(packed, 0, 2), {}) | _properties(packed[2:])
            number = properties.get(_LIST, 0)
            if number not in lists:
                yield text, None
                continue
            key, levels, restarts = lists[number]
            for depth in () if number in begun else restarts:
                counters.restart(key, depth)
            begun.add(number)
            yield text, counters.next_label(key, levels, properties.get(_DEPTH, 0))

    def _place(self, number: int) -> tuple[int, int]:
        start, length = struct.unpack_from("<II", self._main, 154 + 8 * number)
        return start, length

    def _part(self, number: int) -> bytes:
        start, length = self._place(number)
        return self._table[start : start + length]

    def _texts(self) -> Iterator[tuple[str, int]]:
        """With where in the main stream the mark lies that ends each (2.4.1)."""
        pieces = self._part(_PIECES)
        while pieces[0] == 1:
            pieces = pieces[3 + _number(pieces, 1, 2) :]
        count, text = (_number(pieces, 1, 4) - 4) // 12, ""
        for n, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", pieces, 5))):
            place = _number(pieces, 5 + 4 * (count + 1) + 8 * n + 2, 4)
            width, start = (1, (place & 0x3FFFFFFF) // 2) if place & 0x40000000 else (2, place)
            stored = self._main[start : start + (last - first) * width]
            piece = stored.decode("cp1252" if width == 1 else "utf-16-le", "replace")
            *whole, rest = piece.replace("\x07", "\r").split("\r")
            for words in whole:
                start += len(words) if width == 1 else len(words.encode("utf-16-le"))
                yield text + words, start
                text, start = "", start + width
            text += rest

    def _settings(self) -> tuple[list[int], list[bytes]]:
        """Where each stretch of the main stream ends, and its style and properties (2.9.174)."""
        index = self._part(_PARAGRAPH_PAGES)
        count, ends, settings = (len(index) - 4) // 8, [], []
        for number in struct.unpack_from(f"<{count}I", index, 4 * (count + 1)):
            page = self._main[number * _PAGE : (number + 1) * _PAGE]
            for n in range(page[-1]):
                at = 2 * page[4 * (page[-1] + 1) + 13 * n]
                start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                ends.append(_number(page, 4 * (n + 1), 4))
                settings.append(page[start : start + size] if at else b"")
        return ends, settings

    def _styles(self) -> dict[int, dict[int, int]]:
        """The paragraph properties of each, with those that it inherits (2.9.271)."""
        sheet = self._part(_STYLES)
        at, fixed, own, bases = 2 + _number(sheet, 0, 2), _number(sheet, 4, 2), {}, {}
        for number in range(_number(sheet, 2, 2)):
            style = sheet[at + 2 : at + 2 + _number(sheet, at, 2)]
            at += 2 + len(style) + len(style) % 2
            if _number(style, 2, 2) & 15 == 1:
                after_name = fixed + 4 + 2 * _number(style, fixed, 2)
                own[number] = _properties(
                    style[after_name + 4 : after_name + 2 + _number(style, after_name, 2)]
                )
                bases[number] = _number(style, 2, 2) >> 4

        def inherited(number: int) -> dict[int, int]:
            return inherited(bases[number]) | own[number] if number in own else {}

        return {number: inherited(number) for number in own}

    def _lists(self) -> dict[int, tuple[int, dict[int, Level], list[int]]]:
        """By number: its definition, its levels, and those that it starts anew (2.9.201, 2.9.200)."""
        table, (start, _length) = self._table, self._place(_DEFINITIONS)
        count = _number(table, start, 2)
        at = start + 2 + 28 * count
        definitions: dict[int, dict[int, Level]] = {}
        for head in range(start + 2, at, 28):
            levels = definitions[_number(table, head, 4)] = {}
            for depth in range(1 if table[head + 26] & 1 else 9):
                levels[depth], at = _level(table, at)
        part, lists = self._part(_LISTS), {}
        at = 4 + 16 * _number(part, 0, 4)
        for number, head in enumerate(range(4, min(at, len(part)), 16), 1):
            key, restarts = _number(part, head, 4), []
            levels, at = dict(definitions.get(key, {})), at + 4
            for _ in range(part[head + 12]):
                first, flags = struct.unpack_from("<iI", part, at)
                depth, at = flags & 15, at + 8
                if flags & 0x20:
                    levels[depth], at = _level(part, at)
                elif flags & 0x10 and depth in levels:
                    levels[depth] = replace(levels[depth], start=first)
                restarts += [depth] if flags & 0x10 else []
            lists[number] = key, levels, restarts
        return lists


def _level(data: bytes, at: int) -> tuple[Level, int]:
    """And where it ends (2.9.149). In its pattern, the characters 0 to 8 stand for the levels' numbers."""
    start, form, flags = struct.unpack_from("<iBB", data, at)
    at += 28 + data[at + 24] + data[at + 25]
    end = at + 2 + 2 * _number(data, at, 2)
    pattern = data[at + 2 : end].decode("utf-16-le", "replace").translate({n: f"%{n + 1}" for n in range(9)})
    return Level(_FORMS.get(form, "decimal"), pattern, start, bool(flags & 4)), end


def _properties(packed: bytes) -> dict[int, int]:
    """A property's code tells the size of its value (2.2.5)."""
    found, at = {}, 0
    while at + 2 < len(packed) and not ((code := _number(packed, at, 2)) == _TABS and packed[at + 2] == 255):
        variable = 1 + _number(packed, at + 2, 2 if code == _TABLE else 1)
        size = (1, 1, 2, 4, 2, 2, variable, 3)[code >> 13]
        if code in (_DEPTH, _LIST):
            found[code] = _number(packed, at + 2, size)
        at += 2 + size
    return found


def _number(data: bytes, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size], "little")
