"""`bole erase`: remove a person for good."""

import sys
from typing import Annotated

import typer

from bole.opening import open_index
from bole.terminal import progress, say, show_table
from shared.errors import BoleError
from shared.i18n import _

AUTHOR = "bole erase"


def erase(
    record: Annotated[str, typer.Argument(help=_("The id of the person's record, or an address of theirs."))],
    yes: Annotated[bool, typer.Option("--yes", help=_("Don't ask first."))] = False,
) -> None:
    from shared.curation import erasing, purging
    from shared.fetch.urls import normalise
    from shared.store import records

    with open_index() as index:
        with index.database.read() as connection:
            by_url = records.ids_by_url(connection, [record, normalise(record) or ""])
            found = records.heir(connection, next(iter(by_url.values()), record))
        if not found:
            raise BoleError(_("No record has the id or the address {text}.", text=record[:200]))
        lookalikes = erasing.lookalikes(index.database, found)
        doomed = [found, *(each.record for each in lookalikes if each.is_likely)]
        show_table(
            [_("Record"), _("Title"), _("Address")],
            [(each.id, each.title, each.url or "") for each in doomed],
        )
        for spared in (each.record for each in lookalikes if not each.is_likely):
            say(_("Spared as a namesake: {record}", record=" ".join([spared.id, spared.url or spared.title])))
        if not yes and not (sys.stdin.isatty() and typer.confirm(_("Erase these for good?"), err=True)):
            raise BoleError(_("Nothing was erased. With --yes, you are not asked."))
        count = erasing.erase(index.database, [each.id for each in doomed], AUTHOR)
        say(_("The person is erased. Records removed: {count}", count=count))
        with progress(_("Rewriting the files")) as advance:
            purging.purge(index.database)
            index.catch_up()
            index.purge(advance)
        with index.database.read() as connection:
            if purging.is_owed(connection):
                raise BoleError(_("The files are in use, and not yet rewritten. `bole admin` will do that."))
