"""Gives the demo a lexicon, so that its terms and proofreading pages have something to show."""

import logging
import threading

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store import records, tables
from shared.store.database import Database

log = logging.getLogger(__name__)

_UNFINISHED = sql.select(tables.addresses.c.id).where(
    tables.addresses.c.state.in_(["waiting", "in_progress"])
)


def mine_after_the_crawl(database: Database, stop: threading.Event) -> None:
    from shared.lexicon import building, builds

    try:
        while not _has_crawled(database):
            if stop.wait(1):
                return
        with database.read() as connection:
            if builds.current(connection):
                return
        building.build(database)
        log.info(_("The demo's lexicon is built."))
    except BoleError as error:
        log.warning("%s", error)


def _has_crawled(database: Database) -> bool:
    with database.read() as connection:
        return records.any_exist(connection) and connection.scalar(_UNFINISHED.limit(1)) is None
