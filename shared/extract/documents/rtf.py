"""Reads RTF. striprtf does the parsing, once what it would lose is written in a way that it keeps."""

import re

from striprtf.striprtf import rtf_to_text

from shared.extract.documents.characters import close_up
from shared.extract.documents.draft import Draft, Line
from shared.extract.reading import CELL
from shared.extract.unreadable import Unreadable

_TOKEN = re.compile(
    r"(?:\\\*\s*)?\\(?P<word>[a-z]+)(?P<number>-?\d+)? ?|\\'[0-9a-fA-F]{2}|\\.|[\x80-\xff]", re.DOTALL
)
# Groups that hold text of the page: list numbers, text boxes and notes.
_OPENED = {"listtext", "pntext", "shp", "shpgrp", "shpinst", "shptxt", "footnote"}
_DOUBLE_BYTE = re.compile(r"\\ansicpg9(?:32|36|49|50)\b")
_BYTE_PAIR = re.compile(
    r"\\\\|(\\'[89a-fA-F][0-9a-fA-F])[\r\n]*(?:\\'[0-9a-fA-F]{2}|\\([\\{}])|([@-\[\]-z|~]))"
)
_PICTURE_DATA = re.compile(r"[0-9a-fA-F\r\n]{1000,}")
_FIELD = re.compile(r"\\fldinst\b((?:[^{}]|\{[^{}]*\})*+)\}")


def read_rtf(data: bytes) -> Draft:
    source = _PICTURE_DATA.sub("", data.decode("latin-1")).replace("HYPERLINK", "LINK")  # without addresses
    source = _TOKEN.sub(_plainer, _FIELD.sub(_with_guided_characters, source))
    if _DOUBLE_BYTE.search(source):
        source = _BYTE_PAIR.sub(_escaped_pair, source)
    try:
        text = rtf_to_text(source, errors="replace")
    except (ValueError, TypeError, LookupError):
        raise Unreadable("damaged") from None
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # 𠮷 is written in two halves
    lines = [Line(close_up(line.rstrip(CELL))) for line in text.splitlines()]
    return Draft(lines, has_pictures=b"\\pict" in data)


def _plainer(token: re.Match[str]) -> str:
    if token["word"] in _OPENED:
        return "\\plain "
    if token["word"] in ("cell", "nestcell"):
        return "\\tab "
    return f"\\'{ord(token[0]):02x}" if len(token[0]) == 1 else token[0]


def _escaped_pair(pair: re.Match[str]) -> str:
    """The second byte of a character may be written as the letter that it happens to be."""
    second = pair[2] or pair[3]
    return f"{pair[1]}\\'{ord(second):02x}" if second else pair[0]


def _with_guided_characters(field: re.Match[str]) -> str:
    """Characters under a phonetic guide are the last argument of an equation field."""
    if "\\\\up" not in field[1] or not (base := re.search(r"\)[,;]([^,;]*)\)[^()]*$", field[1])):
        return field[0]
    return field[0] + "{" + re.sub("[{}]", "", base[1]) + "}"
