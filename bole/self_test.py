"""The work that the search site and the admin app do when they are probed."""

import logging
import time
from collections.abc import Callable
from functools import partial

import sqlalchemy as sql

from shared import deadline
from shared.health.report import Condition, Report
from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index
from shared.search.searcher import search, warm_up
from shared.settings import Service
from shared.store import records, tables
from shared.store.database import DatabaseUnavailable

log = logging.getLogger(__name__)

START_SECONDS = 120
QUERY = "教授 research"  # both languages, so that both analysers and the dictionary run
_OLDEST = sql.select(tables.records.c.id).order_by(tables.records.c.created_at).limit(10)

_Step = tuple[Callable[[Index], object], Condition]  # the work, and what is reported if it hangs


def of_admin(index: Index, seconds: float) -> Report:
    return _attempt("admin", index, [(_read_the_store, "no_database")], seconds)


class OfFrontend:
    """Making it starts to load the dictionaries, so that no search has to wait for them."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._warming = deadline.begin(partial(warm_up, index))
        self._warm_by = time.monotonic() + START_SECONDS

    def __call__(self, seconds: float) -> Report:
        if not self._warming.done() and time.monotonic() < self._warm_by:
            return Report(service="frontend", state="starting")
        steps: list[_Step] = [(_read_the_store, "no_database"), (_search, "no_search")]
        return _attempt("frontend", self._index, steps, seconds)


def _attempt(service: Service, index: Index, steps: list[_Step], seconds: float) -> Report:
    """It answers in time even when a step hangs, so that the part that hangs gets the blame."""
    ends = time.monotonic() + seconds
    for work, if_late in steps:
        if time.monotonic() > ends - seconds / 2:  # too little is left to be fair to this step
            if_late = "frozen"
        try:
            deadline.begin(partial(work, index)).result(max(0, ends - time.monotonic()))
        except TimeoutError:
            late = _("It gave no answer within {seconds} seconds.", seconds=f"{seconds:g}")
            return Report(service=service, state=if_late, detail=late)
        except DatabaseUnavailable as error:
            return Report(service=service, state="no_database", detail=str(error))
        except SearchUnavailable as error:
            return Report(service=service, state="no_search", detail=str(error))
        except Exception as error:
            log.exception(_("The probe failed."))
            return Report(service=service, state="broken", detail=type(error).__name__)
    return Report(service=service)


def _read_the_store(index: Index) -> None:
    with index.database.read() as connection:
        records.any_exist(connection)


def _search(index: Index) -> None:
    """An index that answers but has lost its records is no better than none."""
    search(index, QUERY, with_facets=True)
    with index.database.read() as connection:
        oldest = records.load(connection, connection.scalars(_OLDEST).all())
    known = [record.id for record in oldest.values() if record.is_searchable]
    if known and not index.waiting() and not search(index, "", only_ids=known).hits:
        raise SearchUnavailable(_("The index lacks records that the database has. Run `bole reindex`."))
