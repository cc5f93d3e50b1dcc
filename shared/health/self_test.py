"""The work that the search site and the admin app do when they are probed."""

import logging
import time
from collections.abc import Callable
from typing import Literal

import sqlalchemy as sql

from shared import deadline
from shared.health.report import Report
from shared.i18n import _
from shared.index.engine import SearchUnavailable
from shared.index.keeper import Index
from shared.index.search import search
from shared.store import records, tables
from shared.store.database import DatabaseUnavailable

log = logging.getLogger(__name__)

QUERY = "教授 research"  # both languages, so that both analysers and the dictionary run
_OLDEST = sql.select(tables.records.c.id).order_by(tables.records.c.created_at).limit(10)


def of_admin(index: Index, seconds: float) -> Report:
    return _attempt("admin", "no_database", lambda: _read_the_store(index), seconds)


def of_frontend(index: Index, seconds: float) -> Report:
    started = time.monotonic()
    report = _attempt("frontend", "no_database", lambda: _read_the_store(index), seconds)
    if report.state != "working":
        return report
    return _attempt("frontend", "no_search", lambda: _search(index), seconds - (time.monotonic() - started))


def _attempt(
    service: Literal["frontend", "admin"],
    if_late: Literal["no_database", "no_search"],
    work: Callable[[], object],
    seconds: float,
) -> Report:
    """It answers in time even when the work hangs, so that the part that hangs gets the blame."""
    try:
        deadline.begin(work).result(seconds)
    except TimeoutError:
        late = _("It gave no answer within {seconds} seconds.", seconds=f"{max(seconds, 0):.2g}")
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
