"""Reads a text file line by line, in whatever encoding it was saved."""

from collections.abc import Iterator
from pathlib import Path

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.i18n import _

MAX_LINE = 40_000_000
COMMENTS = ("```", "#", "//")  # how lines start that people and programs put around JSON
_SAMPLE = 1_000_000


def encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        chunks = iter(lambda: file.read(_SAMPLE) + file.readline(_SAMPLE), b"")
        sample = next((chunk for chunk in chunks if not chunk.isascii()), b"")
    # Without its "<", a page quoted in a record can't pass for this file's own charset label.
    return html_to_unicode(None, sample.replace(b"<", b" "))[0] if sample else "utf-8"


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Bytes that fit no character come as lone surrogates, so that `check_decoded` can name their line."""
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(line) >= MAX_LINE:
                    raise BoleError(
                        _("Line {line} is longer than {most} characters.", line=number, most=f"{MAX_LINE:,}")
                    )
                yield line.lstrip("\ufeff")
        except UnicodeError:
            raise BoleError(_("The file is damaged or incomplete.")) from None


def check_decoded(text: str) -> None:
    try:
        text.encode()
    except UnicodeError:
        raise ValueError(_("the line is not in the same encoding as the rest of the file")) from None
