"""`bole import` and `bole export`."""

import contextlib
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer

from bole.opening import make_searchable, open_database, open_index
from bole.terminal import progress, say, show_table
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.exchange.findings import Findings

AUTHOR = "bole"
FAULTS_SHOWN = 20


def import_file(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help=_("CSV, .xlsx, .xls, .ods or JSON Lines; - for standard input.")),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help=_("Show the columns and the counts, and write nothing."))
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING=FIELD", help=_("What a column holds. An empty field leaves it out.")),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help=_("Import the good rows even if some are bad."))
    ] = False,
) -> None:
    from shared.exchange import importing
    from shared.exchange.staging import Stage

    choices = _choices(column or [])
    with open_index() as index, Stage() as stage:
        with _readable(file) as path, progress(_("Checking")) as advance:
            importing.stage_file(stage, path, choices, advance)
        if dry_run:
            _show_columns(stage.findings)
        _report(file, stage.findings, choices, skip_bad)
        with progress(_("Comparing") if dry_run else _("Importing"), stage.count) as advance:
            tally = (importing.preview if dry_run else importing.write)(index.database, stage, advance)
        if not dry_run:
            importing.log(index.database, AUTHOR, file.name, tally)
            make_searchable(index)
    if dry_run:
        say(_("{added} records would be added, {updated} updated, {unchanged} are there.", **tally.counts))
    else:
        say(_("{added} records added, {updated} updated, {unchanged} already there.", **tally.counts))
    for note in tally.notes():
        say(note)


def _choices(options: list[str]) -> dict[str, str]:
    from shared.exchange.columns import LABELS, meaning

    choices = {}
    for heading, equals, wanted in (option.rpartition("=") for option in options):
        field = wanted if wanted in LABELS else meaning(wanted)
        if not equals or (wanted and field not in LABELS):
            raise BoleError(
                _("--column takes HEADING=FIELD. The fields are: {fields}.", fields=", ".join(LABELS))
            )
        choices[heading.strip()] = field
    return choices


@contextlib.contextmanager
def _readable(file: Path) -> Iterator[Path]:
    """A pipe can be read only once, so it is copied. An error names the file."""
    from shared.tabular.files import on_disk

    try:
        if file.is_file():
            yield file
            return
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source, on_disk(source) as copy:
            yield copy
    except (BoleError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BoleError(_("Can't read {file}: {cause}", file=file, cause=cause)) from error


def _show_columns(findings: "Findings") -> None:
    from shared.exchange.columns import LABELS

    rows = [
        (heading, _(LABELS[each.field]) if each.field in LABELS else "—", " ".join(each.example.split())[:40])
        for heading, each in findings.columns.items()
    ]
    if rows:
        show_table([_("Column"), _("Read as"), _("Example")], rows)


def _report(file: Path, findings: "Findings", choices: dict[str, str], skip_bad: bool) -> None:
    """Raises unless the import may go on."""
    if findings.refusal:
        hint = " " + _("Say what a column holds with --column HEADING=name.") if findings.columns else ""
        raise BoleError(_("Can't read {file}: {cause}", file=file, cause=findings.refusal + hint))
    if missing := choices.keys() - findings.columns.keys():
        raise BoleError(_("The file has no column {heading}.", heading=", ".join(sorted(missing))))
    for note in findings.notes():
        say(note)
    for fault in findings.faults[:FAULTS_SHOWN]:
        say(f"{file}, {fault}")
    if findings.bad and not skip_bad and (heading := findings.likely_column_of_names()):
        choice = f"{heading}=name" if heading.isalnum() else shlex.quote(f"{heading}=name")
        raise BoleError(
            _(
                "No column of names is known, so nothing was imported. Name it, as in --column {choice}.",
                choice=choice,
            )
        )
    if findings.bad and not skip_bad:
        raise BoleError(
            _("Bad rows: {count}. Nothing was imported. Fix them, or pass --skip-bad.", count=findings.bad)
        )
    if findings.bad:
        say(_("Bad rows left out: {count}.", count=findings.bad))


def export(
    suffix: Annotated[
        Literal["jsonl", "csv", "xlsx"] | None,
        typer.Option("--format", help=_("By default that of --output's ending, or else jsonl.")),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=_("Write this file, not print."))
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help=_("Hidden records, pages and edits too."))
    ] = False,
) -> None:
    from shared.exchange import exporting

    ending = output.suffix[1:].lower() if output else ""
    chosen = suffix or (ending if ending in exporting.MIMETYPES else "jsonl")
    if everything and chosen != "jsonl":
        raise BoleError(_("A table can't hold statuses and histories, so --all needs --format jsonl."))
    on_screen = not output and sys.stdout.isatty()
    if on_screen and chosen != "jsonl":
        raise BoleError(_("Name a file for the table with --output."))
    with (
        open_database() as database,
        _opened(output) as file,
        progress(_("Exporting"), hidden=on_screen) as advance,
    ):
        written = exporting.export(database, file, chosen, AUTHOR, whole=everything, advance=advance)
    if output:
        say(_("{count} records written to {file}.", count=written.count, file=output))
    if written.cut:
        count = written.cut
        say(_("Records too long for Excel's cells, and cut: {count}. CSV holds them whole.", count=count))


@contextlib.contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    """A file appears only when it is whole, and only its owner may read it: it holds contact details."""
    if not output:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if output.exists() and not output.is_file():  # a device or a pipe must not be replaced
            with output.open("wb") as device:
                yield device
            return
        with tempfile.TemporaryDirectory(dir=output.resolve().parent, prefix=".bole-") as folder:
            draft = Path(folder, "export")
            draft.touch(0o600)
            with draft.open("wb") as file:
                yield file
            draft.replace(output.resolve())
    except OSError as error:
        raise BoleError(_("Can't write {file}: {cause}", file=output, cause=error.strerror)) from error
