"""Tells by its bytes what kind of file this is, since names lie, and opens it as grids."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from shared.tabular.delimited import read_delimited
from shared.tabular.grid import Grid, Recognise
from shared.tabular.text_files import COMMENTS, encoding_of, read_lines
from shared.tabular.workbook import MARKUP, SIGNATURES, read_workbook, unknown_format

Kind = Literal["jsonl", "delimited", "workbook"]
JSON_SUFFIXES = (".jsonl", ".ndjson")
_OPENING = 4096


@contextlib.contextmanager
def on_disk(source: IO[bytes], suffix: str = "") -> Iterator[Path]:
    """A private copy, for as long as it is read."""
    with tempfile.NamedTemporaryFile(prefix="bole-", suffix=suffix) as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        yield Path(copy.name)


def kind_of(path: Path) -> Kind:
    with path.open("rb") as file:
        opening = file.read(_OPENING)
    if opening.startswith(SIGNATURES):
        return "workbook"
    text = opening.decode(encoding_of(path), "ignore").lstrip("\ufeff \t\r\n")
    if text.startswith(MARKUP):
        return "workbook"
    if text.startswith(("%PDF", "{\\rtf")) or text.count("\0") > len(text) / 20 or "\0" in text[:16]:
        raise unknown_format()
    while text.startswith(COMMENTS):
        text = text.partition("\n")[2].lstrip()
    is_json = text.removeprefix("[").lstrip().startswith("{")
    return "jsonl" if is_json or path.suffix.lower() in JSON_SUFFIXES else "delimited"


def read_grids(path: Path, recognise: Recognise = lambda _cells: 0) -> Iterator[Grid]:
    if kind_of(path) == "workbook":
        yield from read_workbook(path)
    else:
        yield read_delimited(read_lines(path, encoding_of(path)), recognise)
