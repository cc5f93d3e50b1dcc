"""Reads the lexicon: the mined terms of the live builds, with curators' decisions laid over them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import sqlalchemy as sql

from shared.i18n import N_, _
from shared.lexicon.builds import Build
from shared.lexicon.keys import MAX_LENGTH, blurred, key_of
from shared.store.database import batches
from shared.store.records import IS_SHOWN
from shared.store.tables import records
from shared.store.tables.lexicon import lexicon_builds, term_decisions, term_sources, terms

Status = Literal["undecided", "approved", "rejected"]
STATUSES: tuple[Status, ...] = ("undecided", "approved", "rejected")
STATUS_NAMES = {"undecided": N_("Undecided"), "approved": N_("Approved"), "rejected": N_("Rejected")}
IN_USE: tuple[Status, ...] = ("undecided", "approved")

_LIVE = sql.select(lexicon_builds.c.id).where(lexicon_builds.c.state == "live")
_IS_LIVE = terms.c.build_id.in_(_LIVE)


@dataclass(frozen=True, slots=True)
class Term:
    id: int | None  # like `rank`, None for a term that a curator added and no build has met
    key: str
    text: str
    sound: str
    rank: int | None
    uses: int
    record_count: int
    site_count: int
    status: Status
    definition: str  # a curator's; `sources` has those that records give
    note: str
    added_at: float | None  # by a curator

    @property
    def counts(self) -> str:
        if not self.uses:
            return _("Added by a curator")
        return _(
            "Uses: {uses} · records: {records} · sites: {sites}",
            uses=f"{self.uses:,}",
            records=f"{self.record_count:,}",
            sites=self.site_count,
        )


def _has_source(table: sql.FromClause) -> sql.Exists:
    return sql.exists().where(
        term_sources.c.term_id == table.c.id, term_sources.c.record_id == records.c.id, IS_SHOWN
    )


def _rows(build: Build | None = None) -> sql.Subquery:
    """One build's terms or every live one's, and those that curators added.

    A mined term that no curator has decided on lasts only while a record that uses it is shown. Of a term in
    two lexicons, the one with more uses is given.
    """
    decided = term_decisions.c
    is_curated = (decided.status != "undecided") | decided.added_at.is_not(None)
    said = (
        sql.func.coalesce(decided.status, "undecided").label("status"),
        sql.func.coalesce(decided.definition, "").label("definition"),
        sql.func.coalesce(decided.note, "").label("note"),
        decided.added_at,
    )
    text = sql.func.coalesce(decided.text, terms.c.text).label("text")
    rival = terms.alias()
    is_outdone = sql.exists().where(
        rival.c.key == terms.c.key,
        rival.c.build_id.in_(_LIVE),
        sql.tuple_(rival.c.uses, rival.c.id) > sql.tuple_(terms.c.uses, terms.c.id),
        is_curated | _has_source(rival),
    )
    mined = (
        sql.select(
            *terms.c["id", "key"],
            text,
            *terms.c["sound", "rank", "uses", "record_count", "site_count"],
            *said,
        )
        .outerjoin(term_decisions, decided.key == terms.c.key)
        .where(terms.c.build_id == build.id if build else _IS_LIVE & ~is_outdone)
        .where(is_curated | _has_source(terms))
    )
    zeros = (sql.literal(0) for _count in range(3))
    added = sql.select(sql.null(), *decided["key", "text", "sound"], sql.null(), *zeros, *said).where(
        is_curated, ~sql.exists().where(terms.c.key == decided.key, _IS_LIVE)
    )
    return sql.union_all(mined, added).subquery()


def _best_first(rows: sql.Subquery) -> tuple[Any, ...]:
    return rows.c.status != "approved", rows.c.rank.nulls_last(), rows.c.added_at, rows.c.key


def _holding(rows: sql.Subquery, text: str) -> sql.ColumnElement[bool]:
    key = key_of(text[:MAX_LENGTH])
    if not key:
        return sql.true()
    in_key = rows.c.key.contains(key, autoescape=True)
    return in_key | rows.c.sound.startswith(blurred(key), autoescape=True) if len(key) > 2 else in_key


def listing(
    connection: sql.Connection,
    build: Build | None,
    statuses: Collection[Status] = IN_USE,
    text: str = "",
    *,
    offset: int = 0,
    limit: int | None = None,
) -> list[Term]:
    """The terms that hold `text`: itself, then the approved, then by rank."""
    rows = _rows(build)
    query = sql.select(rows).where(rows.c.status.in_(statuses), _holding(rows, text))
    query = query.order_by(rows.c.key != key_of(text[:MAX_LENGTH]), *_best_first(rows))
    return [Term(*row) for row in connection.execute(query.offset(offset).limit(limit))]


def count(connection: sql.Connection, build: Build | None, text: str = "") -> dict[Status, int]:
    rows = _rows(build)
    query = sql.select(rows.c.status, sql.func.count()).where(_holding(rows, text)).group_by(rows.c.status)
    return dict.fromkeys(STATUSES, 0) | {row[0]: row[1] for row in connection.execute(query)}


@cache
def _with_keys() -> sql.Executable:
    """Built once, as every search asks."""
    rows = _rows()
    return sql.select(rows).where(rows.c.key.in_(sql.bindparam("keys", expanding=True)))


def by_keys(connection: sql.Connection, keys: Collection[str]) -> dict[str, Term]:
    """In the order asked for, rejected ones too."""
    found = {}
    for batch in batches(keys):
        for row in connection.execute(_with_keys(), {"keys": batch}):
            found[row.key] = Term(*row)
    return {key: found[key] for key in keys if key in found}


def named(connection: sql.Connection, text: str) -> Term | None:
    key = key_of(text[: 2 * MAX_LENGTH])
    return by_keys(connection, [key]).get(key)


def like(
    connection: sql.Connection, keys: Collection[str], sounds: Collection[str], limit: int
) -> list[Term]:
    """The terms in use whose key or sound fits one of the LIKE patterns, which are escaped with `/`."""
    rows = _rows()
    fits = sql.or_(
        *(rows.c.key.like(each, escape="/") for each in keys),
        *(rows.c.sound.like(each, escape="/") for each in sounds),
    )
    query = sql.select(rows).where(fits, rows.c.status != "rejected").order_by(*_best_first(rows))
    return [Term(*row) for row in connection.execute(query.limit(limit))]


def company(connection: sql.Connection, term: Term) -> tuple[list[tuple[str, int]], list[Term]]:
    """Its collocations with their counts, and the related terms that are in use."""
    row = connection.execute(sql.select(terms).where(terms.c.id == term.id)).first()
    if row is None:
        return [], []
    related = [each for each in by_keys(connection, row.related).values() if each.status != "rejected"]
    return [(phrase, uses) for phrase, uses in row.collocations], related


def approved_keys(connection: sql.Connection) -> frozenset[str]:
    return frozenset(
        connection.scalars(sql.select(term_decisions.c.key).where(term_decisions.c.status == "approved"))
    )


def forget(connection: sql.Connection, names: Collection[str] = ()) -> None:
    """For after an erasure: delete the mined terms whose records are all gone, and these people's names."""
    is_unsourced = ~sql.exists().where(term_sources.c.term_id == terms.c.id)
    connection.execute(terms.delete().where(is_unsourced | terms.c.key.in_([key_of(each) for each in names])))
