"""Reads a file that was named on the command line."""

import sys
from pathlib import Path

from shared.errors import BoleError
from shared.i18n import _


def read_input(file: Path, limit: int) -> bytes:
    """`-` is standard input. One byte past `limit` is read, which is enough to refuse the file."""
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            return stream.read(limit + 1)
    except OSError as error:
        raise BoleError(_("Can't read {file}: {cause}", file=file, cause=error.strerror)) from None
