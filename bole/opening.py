"""Opens the installation for a command."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bole.terminal import progress, say
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.index.indexer import Index
    from shared.store.database import Database


def open_database() -> "Database":
    from shared.settings import load_settings
    from shared.store.database import Database

    with contextlib.ExitStack() as opened:
        database = opened.enter_context(Database(load_settings()))
        _cut_again(database)
        opened.pop_all()
    return database


def _cut_again(database: "Database") -> None:
    """After an upgrade, or a restore of an older backup, and before anything is shown."""
    from shared.store import records

    with database.read() as connection:
        due = records.count_by_cut(connection, "due", "accepted")
    if due:
        from shared.curation import recutting

        with progress(_("Cutting private facts from stored records"), due) as advance:
            recutting.catch_up(database, advance)


@contextlib.contextmanager
def open_index() -> Iterator["Index"]:
    """Refuses at once if the installation uses the other engine."""
    from shared.index.indexer import Index

    with open_database() as database, Index(database) as index:
        index.generation()
        yield index


def make_searchable(index: "Index") -> None:
    """An engine that is down is no failure of the command: what it wrote waits in the outbox."""
    from shared.index.engine import SearchUnavailable
    from shared.store.database import DatabaseBusy

    try:
        with progress(_("Indexing"), index.waiting()) as advance:
            index.catch_up(advance=advance)
    except SearchUnavailable as error:
        say(error)
        say(_("Everything is stored. It becomes searchable when the search engine is back."))
    except DatabaseBusy as error:
        holder = error.holder or _("another process")
        say(
            _("Everything is stored. It becomes searchable when {holder} lets go of its lock.", holder=holder)
        )
    embed(index)


def embed(index: "Index", *, wait: bool = True) -> None:
    """For search by meaning, if a model is named. Without it, search still goes by words."""
    try:
        if index.meaning:
            with progress(_("Embedding")) as advance:
                index.meaning.catch_up(advance, wait=wait)
    except BoleError as error:
        say(error)
