"""Reads a .docx character by character, so that some can be changed and every other byte can stay."""

import html
import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice

from shared.extract.documents.containers import check_docx
from shared.extract.limits import MEGABYTE, Limits
from shared.extract.unreadable import Unreadable

_MAX_MARKUP = 50 * MEGABYTE
_KINDS = ("document", "footnotes", "endnotes", "header", "footer")
_PART = re.compile(rf"word[/\\]({'|'.join(_KINDS)})\d*\.xml", re.IGNORECASE)
_TAG = re.compile(
    r"<(?:\w+:)?t(?:\s[^<>]*)?(?<!/)>(?P<text>[^<]*)|<(?P<closing>/?)\w+:Fallback\b[^<>]*(?<!/)>"
    r"|(?P<tab><\w+:tab ?/>)|</(?:\w+:)?p>|<\w+:(?:br|cr|txbxContent)\b"
)
_CHARACTER = re.compile(r"&#?\w{1,8};|.", re.DOTALL)


def text_of(data: bytes, at_most: int) -> str:
    """A line for each paragraph: the body, then notes, headers and footers."""
    characters = (shown for markup in _parts(data).values() for shown, _span in _characters(markup))
    return "".join(islice(characters, at_most))


def with_changes(data: bytes, changes: dict[int, str]) -> bytes:
    """`changes` gives what stands in place of a character of `text_of`, by its offset."""
    parts, offset = _parts(data), 0
    for name, markup in parts.items():
        pieces, copied = [], 0
        for _shown, span in _characters(markup):
            if span and offset in changes:
                pieces += [markup[copied : span[0]], html.escape(changes[offset], quote=False)]
                copied = span[1]
            offset += 1
        parts[name] = "".join([*pieces, markup[copied:]])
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


def _characters(markup: str) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """Each with its place in the markup; a break has none."""
    hidden = 0  # Word stores a text box a second time, for its older versions
    for tag in _TAG.finditer(markup):
        if tag["closing"] is not None:
            hidden += -1 if tag["closing"] else 1
        elif hidden:
            continue
        elif tag["text"] is None:
            yield "\t" if tag["tab"] else "\n", None
        else:
            for each in _CHARACTER.finditer(markup, *tag.span("text")):
                yield html.unescape(each[0])[:1] or " ", each.span()
