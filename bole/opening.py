"""Opens the installation for a command."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from bole.terminal import progress, say
from shared.i18n import _

if TYPE_CHECKING:
    from shared.index.indexer import Index
    from shared.store.database import Database


def open_database() -> "Database":
    from shared.settings import load_settings
    from shared.store.database import Database

    return Database(load_settings())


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

    try:
        with progress(_("Indexing"), index.waiting()) as advance:
            index.catch_up(advance=advance)
    except SearchUnavailable as error:
        say(error)
        say(_("Everything is stored. It becomes searchable when the search engine is back."))
