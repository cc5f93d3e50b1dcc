"""Keeps an import from bringing back what was erased, deleted or hidden."""

import time

import sqlalchemy as sql

from shared.curation import withheld
from shared.exchange.incoming import Incoming
from shared.exchange.plans import AUTHOR, Plan
from shared.store import erasures, tables
from shared.store.record import Edit, Record


def hold_twins_of_the_hidden(connection: sql.Connection, plans: list[Plan]) -> None:
    shown = [each for each in plans if each.outcome == "added" and each.record.is_searchable]
    twins = withheld.twins(connection, [each.record for each in shown])
    for planned in (each for each in shown if each.record.id in twins):
        record = planned.record
        if record.decision:  # it was kept somewhere else
            record.edits.append(Edit("status", "new", AUTHOR, time.time(), "decide", over=record.status))
        record.status, record.held, planned.is_like_hidden = "new", True, True


def apply_ledger(connection: sql.Connection, key: bytes, rows: list[Incoming], plans: list[Plan]) -> None:
    """Bar erased people and deleted records."""
    if not connection.execute(tables.erasures.select().limit(1)).first():
        return
    checks: list[tuple[Plan, set[str], list[str]]] = []
    for row, each in zip(rows, plans, strict=True):
        if each.outcome == "added":
            urls = [page.url for page in each.record.pages]
            deleted = erasures.deletion_prints(key, urls, each.record.text, each.record.id)
            checks.append((each, _prints(key, row.record), deleted))
        elif each.outcome == "updated":  # what it said before is no reason: an erasure has spared that
            checks.append((each, _prints(key, row.record) - _prints(key, each.record), []))
    asked = [one for _plan, erased, deleted in checks for one in (*erased, *deleted)]
    found = erasures.erased_among(connection, asked)
    for each, erased, deleted in checks:
        if found & erased or found.intersection(deleted):
            each.outcome = "erased" if found & erased else "deleted"


def _prints(key: bytes, record: Record) -> set[str]:
    return erasures.of_person(key, record.profile, [page.url for page in record.pages])
