"""Talking to a terminal: data goes to stdout, progress and errors to stderr, and crawled text stays text."""

import contextlib
import logging
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from shared.exchange.json_line import json_line

# Escape sequences, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
LINE_SECONDS = 5  # between lines of progress in a log


class Advance(Protocol):
    def __call__(self, steps: int = 1, note: str = "") -> None: ...


def printable(text: object) -> str:
    return _UNPRINTABLE.sub("", str(text))


def show(text: object = "") -> None:
    print(printable(text), flush=True)


def say(text: object = "") -> None:
    # One write with its line end, or the lines of several processes would run into each other.
    print(printable(text) + "\n", end="", file=sys.stderr, flush=True)


def show_json(value: Any) -> None:
    sys.stdout.buffer.write(json_line(value))
    sys.stdout.buffer.flush()


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 400).print(table)


@contextlib.contextmanager
def progress_lines(title: str, total: int | None = None, *, hidden: bool = False) -> Iterator[Advance]:
    done, said_at = 0, time.monotonic()

    def log_line(steps: int = 1, note: str = "") -> None:
        nonlocal done, said_at
        done += steps
        if not hidden and time.monotonic() - said_at >= LINE_SECONDS:
            said_at = time.monotonic()
            say(f"{title}: {done:,}" + (f"/{total:,}" if total else "") + f" {note}".rstrip())

    yield log_line


@contextlib.contextmanager
def progress(title: str, total: int | None = None, *, hidden: bool = False) -> Iterator[Advance]:
    """A bar on a terminal; elsewhere a line now and then. Hide it where the output itself scrolls past."""
    if hidden or not sys.stderr.isatty():
        with progress_lines(title, total, hidden=hidden) as log_line:
            yield log_line
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    note_column = TextColumn("{task.fields[note]}", markup=False)
    with Progress(
        *columns, note_column, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(printable(title), total=total, note="")

        def move_bar(steps: int = 1, note: str = "") -> None:
            bar.update(task, advance=steps, note=printable(note))

        yield move_bar


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):  # whoever read the log may be gone
            say(self.format(record))


def start_log(name: str) -> None:
    """Lines that say when and which process, so that four of them read as one log."""
    line = f"%(asctime)s {name:<8} %(message)s"
    logging.basicConfig(
        format=line, datefmt="%Y-%m-%d %H:%M:%S", handlers=[_LogHandler()], level=logging.WARNING
    )
    for package in "admin", "bole", "frontend", "monitor", "shared", "spider":
        logging.getLogger(package).setLevel(logging.INFO)
    for chatty in "elastic_transport", "urllib3", "waitress.queue", "apscheduler.scheduler":
        logging.getLogger(chatty).setLevel(logging.ERROR)  # Bole says these things itself, once
