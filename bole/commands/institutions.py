"""`bole institutions import`."""

from pathlib import Path
from typing import Annotated

import typer

from bole.opening import make_searchable, open_index
from bole.terminal import progress, say
from shared.i18n import _


def import_dump(
    file: Annotated[Path, typer.Argument(help=_("The zip file, or the JSON or CSV file in it."))],
) -> None:
    from shared.exchange import ror
    from shared.store import institutions, records, tables

    with open_index() as index:
        with progress(_("Reading")):
            organizations = ror.read(file)
        with progress(_("Reading"), len(organizations)) as advance:
            named = ror.by_key(organizations, advance)
        with index.database.long_write(), index.database.write() as connection:
            institutions.replace_imported(connection, named.items())
            # In the same transaction, so that the index follows even if this command is stopped.
            records.enqueue(
                connection,
                connection.scalars(tables.records.select().with_only_columns(tables.records.c.id)).all(),
            )
        say(_("Imported {count} institutions.", count=f"{len(organizations):,}"))
        make_searchable(index)
