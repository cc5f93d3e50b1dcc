"""Reads a .docx character by character, so that some can be changed and every other byte can stay."""

import html
import re
import zipfile
import zlib
from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from itertools import islice

from shared.extract.documents.containers import check_docx
from shared.extract.limits import MEGABYTE, Limits
from shared.extract.unreadable import Unreadable

_MAX_MARKUP = 50 * MEGABYTE
_KINDS = ("document", "footnotes", "endnotes", "header", "footer")
_PART = re.compile(rf"word[/\\]({'|'.join(_KINDS)})\d*\.xml", re.IGNORECASE)
_TAG = re.compile(
    r"<(?:\w+:)?t(?:\s[^<>]*)?(?<!/)>(?P<text>[^<]*)|<(?P<closing>/?)\w+:(?P<part>Choice|Fallback|rt)\b[^<>]*(?<!/)>"
    r"|(?P<tab><\w+:tab ?/>)|</(?:\w+:)?p>|<\w+:(?:br|cr|txbxContent)\b"
)
_CHARACTER = re.compile(r"&#?\w{1,8};|.", re.DOTALL)

Span = tuple[int, int]


def text_of(data: bytes, at_most: int) -> str:
    """A line for each paragraph: the body, then notes, headers and footers."""
    characters = (shown for markup in _parts(data).values() for shown, _span, _offset in _characters(markup))
    return "".join(islice(characters, at_most))


def with_changes(data: bytes, changes: dict[int, str]) -> bytes:
    """`changes` gives what stands in place of a character of `text_of`, by its offset."""
    parts, before = _parts(data), 0
    for name, markup in parts.items():
        pieces, copied, length = [], 0, 0
        for shown, span, offset in _characters(markup):
            if span and before + offset in changes:
                pieces += [markup[copied : span[0]], html.escape(changes[before + offset], quote=False)]
                copied = span[1]
            length += len(shown)
        parts[name], before = "".join([*pieces, markup[copied:]]), before + length
    packed = BytesIO()
    with zipfile.ZipFile(BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for entry in old.infolist():
            new.writestr(
                entry, parts[entry.filename].encode() if entry.filename in parts else _read(old, entry)
            )
    return packed.getvalue()


def _parts(data: bytes) -> dict[str, str]:
    check_docx(data, Limits())
    with zipfile.ZipFile(BytesIO(data)) as archive:
        ranked = [
            (_KINDS.index(match[1].lower()), entry)
            for entry in archive.infolist()
            if (match := _PART.fullmatch(entry.filename))
        ]
        if sum(entry.file_size for _rank, entry in ranked) > _MAX_MARKUP:
            raise Unreadable("too_large")
        ranked.sort(key=lambda each: (each[0], each[1].filename))
        try:
            return {entry.filename: _read(archive, entry).decode() for _rank, entry in ranked}
        except UnicodeError:
            raise Unreadable("damaged") from None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(entry) as part:
            return part.read(entry.file_size + 1)  # no more is unpacked than the archive owns up to
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError):
        raise Unreadable("damaged") from None


def _characters(markup: str) -> Iterator[tuple[str, Span | None, int]]:
    """Each with its place in the markup (a break has none) and its offset.

    Word stores a text box a second time, for its older versions. A character of that copy is not shown, and
    has the offset of the one that it repeats.
    """
    shown: list[str] = []
    copy: list[tuple[str, Span | None]] = []
    choices: list[int] = []  # where each box begins that is still open
    hidden = box_start = 0
    for tag in _TAG.finditer(markup):
        if tag["part"] == "Choice":
            if not tag["closing"]:
                choices.append(len(shown))
            elif choices:
                start = choices.pop()
                box_start = box_start if hidden else start
        elif tag["part"]:  # a phonetic guide is hidden too
            hidden = max(0, hidden + (-1 if tag["closing"] else 1))
            if not hidden:
                if tag["part"] == "Fallback":
                    yield from _twins(shown[box_start:], box_start, copy)
                copy, box_start = [], len(shown)
        elif hidden:
            copy += _in_tag(markup, tag)
        else:
            for character, span in _in_tag(markup, tag):
                yield character, span, len(shown)
                shown.append(character)


def _in_tag(markup: str, tag: re.Match[str]) -> Iterator[tuple[str, Span | None]]:
    if tag["text"] is None:
        yield "\t" if tag["tab"] else "\n", None
    else:
        for each in _CHARACTER.finditer(markup, *tag.span("text")):
            yield html.unescape(each[0])[:1] or " ", each.span()


def _twins(
    box: list[str], start: int, copy: list[tuple[str, Span | None]]
) -> Iterator[tuple[str, Span | None, int]]:
    repeated = [character for character, _span in copy]
    alike = (
        [(0, 0, len(box))] if box == repeated else SequenceMatcher(None, box, repeated).get_matching_blocks()
    )
    for in_box, in_copy, length in alike:
        yield from (("", copy[in_copy + n][1], start + in_box + n) for n in range(length))
