"""`bole extract`: shows what Bole reads out of files and addresses, and stores nothing."""

import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bole.terminal import Advance, progress, progress_lines, say, show_json
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.extract.reader import Reader
    from shared.extract.reading import Reading
    from shared.settings import Settings

MAX_WORKERS = 8


def extract(
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE|URL...", help=_("HTML, PDF, Word, a scan or plain text."))
    ],
    as_json: Annotated[bool, typer.Option("--json", help=_("Print a line of JSON for each file."))] = False,
) -> None:
    failed = False
    with progress(_("Reading"), len(sources), hidden=sys.stdout.isatty()) as advance:
        for source, outcome in _read_all(sources):
            if as_json:
                show_json(_as_json(source, outcome))
            elif isinstance(outcome, BoleError):
                say(f"bole: {source}: {outcome}")
            else:
                from bole.commands.extract_view import show_reading

                show_reading(source, outcome)
            failed |= isinstance(outcome, BoleError)
            advance()
    if failed:
        raise typer.Exit(1)


def _read_all(sources: list[str]) -> Iterator[tuple[str, "Reading | BoleError"]]:
    """In the order given, reading a few files ahead on every core."""
    from concurrent.futures import Future, ThreadPoolExecutor

    from shared.extract.reader import Reader
    from shared.settings import load_settings

    settings = load_settings()
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    ahead: deque[tuple[str, Future[Reading | BoleError]]] = deque()
    # The reader closes first, so that Ctrl-C doesn't wait for the files under way.
    with ThreadPoolExecutor(workers + 1) as threads, Reader(workers, settings.read_limits()) as reader:
        for source in sources:
            ahead.append((source, threads.submit(read_source, source, reader, settings)))
            # An address is finished before the next is begun: a site gets one request at a time.
            while len(ahead) > (0 if _is_address(source) else 8 * workers):
                name, outcome = ahead.popleft()
                yield name, outcome.result()
        for name, outcome in ahead:
            yield name, outcome.result()


def _is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def read_source(source: str, reader: "Reader", settings: "Settings") -> "Reading | BoleError":
    from shared.extract.reader import ReaderUnavailable

    def of_scan(title: str, total: int | None) -> AbstractContextManager[Advance]:
        return progress_lines(f"{source}: {title}", total)  # several files are read at once, so no bar

    try:
        if not _is_address(source):
            return reader.read(_file_bytes(Path(source), reader.limits.max_bytes + 1), progress=of_scan)
        from shared.fetch.named import fetch_named

        reply = fetch_named(source, settings)
        return reader.read(reply.body, url=reply.url, content_type=reply.content_type, progress=of_scan)
    except ReaderUnavailable:
        raise
    except BoleError as error:
        return error


def _file_bytes(path: Path, at_most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(at_most)
    except FileNotFoundError:
        raise BoleError(_("There is no such file. An address must begin with http:// or https://.")) from None
    except IsADirectoryError:
        raise BoleError(_("This is a folder. Name the files in it.")) from None
    except OSError as error:
        raise BoleError(_("The file can't be opened: {cause}", cause=error.strerror)) from None


def _as_json(source: str, outcome: "Reading | BoleError") -> dict[str, Any]:
    from shared.extract.unreadable import Unreadable

    if isinstance(outcome, BoleError):
        reason = outcome.reason if isinstance(outcome, Unreadable) else "unavailable"
        return {"file": source, "error": str(outcome), "reason": reason}
    content, person = outcome.content, outcome.person
    return {
        "file": source,
        "title": content.title,
        "text": content.text,
        "is_profile": outcome.is_profile,
        "profile": person.profile if person else None,
        "confidence": round(outcome.confidence, 3),
        "evidence": person.evidence if person else {},
        "file_type": content.file_type,
        "ocr": content.ocr,
        "date": content.date,
        "language": content.language,
        "headings": content.headings,
    }
