"""`bole import` and `bole export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bole.opening import make_searchable, open_database, open_index
from bole.terminal import progress, say, show_json
from shared.i18n import _


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_("JSON Lines, as export gives."))],
) -> None:
    from shared.exchange.importing import check_file, import_rows
    from shared.exchange.jsonl import read_rows

    with open_index() as index:
        with progress(_("Checking")) as advance:
            total = check_file(file, advance)
        with progress(_("Importing"), total) as advance:
            outcomes = import_rows(index.database, (row for _line, row in read_rows(file)), advance)
        make_searchable(index)
    counts = {name: outcomes[name] for name in ("added", "updated", "unchanged")}
    say(_("{added} records added, {updated} updated, {unchanged} already there.", **counts))
    if outcomes["erased"]:
        say(
            _(
                "{count} were left out: they describe people who asked to be removed.",
                count=outcomes["erased"],
            )
        )


def export(
    _format: Annotated[Literal["jsonl"], typer.Option("--format", help=_("The format to print."))] = "jsonl",
    everything: Annotated[
        bool, typer.Option("--all", help=_("Hidden records, pages and edits too."))
    ] = False,
) -> None:
    from shared.exchange.rows import exported
    from shared.store import records

    with open_database() as database, progress(_("Exporting"), hidden=sys.stdout.isatty()) as advance:
        for batch in records.every(database):
            for record in batch:
                if everything or record.is_searchable:
                    show_json(exported(record, whole=everything))
            advance(len(batch))
