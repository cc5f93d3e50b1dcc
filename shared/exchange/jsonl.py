"""Reads a JSON Lines file into checked rows."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError
from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.exchange.rows import Row
from shared.i18n import _

MAX_LINE = 40_000_000
_SAMPLE = 4_000_000


class BadLine(BoleError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(
            _(
                "{file}, line {line}: {cause}. Nothing was imported.",
                file=path,
                line=line,
                cause=cause.rstrip(".。"),
            )
        )


def read_rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Each record with the number of its line."""
    try:
        with path.open("rb") as raw:
            if not raw.seekable():
                raise BoleError(_("{file} is a pipe. Save it as a file first: it is read twice.", file=path))
            # Without its "<", a page quoted in a record can't pass for this file's own charset label.
            encoding = html_to_unicode(None, (raw.read(_SAMPLE) + raw.readline(_SAMPLE)).replace(b"<", b" "))[
                0
            ]
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                try:
                    if row := _parse(line):
                        yield number, row
                except (ValueError, BoleError) as error:
                    raise BadLine(path, number, str(error)) from None
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BoleError(_("Can't read {file}: {cause}", file=path, cause=cause)) from error


def _parse(line: str) -> Row | None:
    if len(line) >= MAX_LINE:
        raise ValueError(_("the line is longer than {most} characters", most=f"{MAX_LINE:,}"))
    line = line.lstrip("\ufeff").strip()
    if not line:
        return None
    try:
        line.encode()
        return Row.model_validate(json.loads(line, strict=False))
    except UnicodeError:
        raise ValueError(_("the line is not in the same encoding as the rest of the file")) from None
    except RecursionError:
        raise ValueError(_("the record is nested too deeply")) from None
    except json.JSONDecodeError as error:
        raise ValueError(
            _("this is not JSON Lines, one JSON object a line (column {column})", column=error.colno)
        ) from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = _("there is no such field") if fault["type"] == "extra_forbidden" else fault["msg"]
        place = ".".join(map(str, fault["loc"]))
        raise ValueError(f"{place}: " * bool(place) + cause.removeprefix("Value error, ")) from None
