"""`bole search` and `bole reindex`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import open_database, open_index
from bole.terminal import printable, progress, say, show_json
from shared.i18n import _

if TYPE_CHECKING:
    from shared.index.search import Results


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY")],
    size: Annotated[int, typer.Option(min=1, max=100, help=_("How many results to show."))] = 10,
    as_json: Annotated[bool, typer.Option("--json", help=_("Print JSON, as it does into a pipe."))] = False,
) -> None:
    from shared.index import search as searching

    with open_index() as index:
        with progress(_("Indexing")) as advance:
            index.catch_up(wait=index.generation() is None, advance=advance)
        # Whoever runs this can read the database anyway.
        results = searching.search(index, " ".join(query), size=size, may_see_contacts=True)
    if as_json or not sys.stdout.isatty():
        show_json(results.as_json())
    else:
        _show(results)


def _show(results: "Results") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for hit in results.hits:
        console.print(Text(printable(hit.title.text or _("Untitled")), "bold"))
        console.print(Text(printable(hit.record.url or _("Entered by hand")), "dim"))
        pieces = (
            (printable(piece), "yellow" if is_marked else "") for piece, is_marked in hit.snippet.pieces()
        )
        console.print(Text.assemble(*pieces), end="\n\n")
    say(_("1 result") if results.total == 1 else _("{count} results", count=f"{results.total:,}"))


def reindex() -> None:
    from shared.index.keeper import Index
    from shared.store import records

    with open_database() as database, Index(database) as index:
        with database.read() as connection:
            total = sum(records.count(connection).values())
        with progress(_("Indexing"), total) as advance:
            index.rebuild(advance)
            index.catch_up()
    say(_("The new index is in use. Restart any process that is set to another engine."))
