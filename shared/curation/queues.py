"""The review queues: which records are in each, in what order, and how many."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sql

from shared.store import tables
from shared.store.record import Status
from shared.store.tables.curation import summaries
from shared.text.fold import fold

Queue = Literal["new", "doubtful", "changed", "gone", "kept", "hidden", "deleted", "all"]
Outlook = Literal["wanted", "unsure", "unwanted"]
QUEUES: tuple[Queue, ...] = ("new", "doubtful", "changed", "gone", "kept", "hidden", "deleted", "all")
TO_REVIEW = QUEUES[:4]  # least certain first; the others have the latest first
OUTLOOKS: dict[Outlook, tuple[float, float]] = {
    "wanted": (0.85, 2),
    "unsure": (0.15, 0.85),
    "unwanted": (0, 0.15),
}
LISTED: tuple[Status, ...] = ("new", "kept", "hidden")  # outside the bin, and no stub
_MOST_WORDS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    queue: Queue = "new"
    topic_id: int | None = None
    site: str = ""  # a host, with all that lies under it
    text: str = ""
    in_whole_text: bool = False
    outlook: Outlook | None = None
    is_reversed: bool = False
    until: float | None = None  # leaves out what arrived, or was decided, later

    @property
    def is_filtered(self) -> bool:
        return bool(self.topic_id or self.site or self.text or self.outlook)


@dataclass(frozen=True, slots=True)
class QueueEntry:
    """Where a record stands in the queues."""

    record_id: str
    attention: str
    chance: float
    faults: str


_ENTRY = summaries.c[tuple(QueueEntry.__slots__)]


def counts(connection: sql.Connection, selection: Selection) -> Counter[Queue]:
    """How many records pass the selection's filters in each queue."""
    group = [_unindexed(each) if selection.text else each for each in summaries.c["status", "attention"]]
    query = sql.select(*group, sql.func.count()).where(*_filters(connection, selection)).group_by(*group)
    totals: Counter[Any] = Counter()
    for row in connection.execute(query):
        status, attention, count = row[0], row[1], row[2]
        totals.update({status: count, attention: count, "all": count * (status in LISTED)})
    return Counter({queue: totals[queue] for queue in QUEUES})


def page_of(connection: sql.Connection, selection: Selection, offset: int, limit: int) -> list[QueueEntry]:
    query = _ordered(connection, selection, by_scan=selection.is_filtered).offset(offset).limit(limit)
    ids = connection.scalars(query).all()
    found = entries(connection, list(ids))
    return [found[each] for each in ids if each in found]


def entries(connection: sql.Connection, ids: list[str]) -> dict[str, QueueEntry]:
    rows = connection.execute(sql.select(*_ENTRY).where(summaries.c.record_id.in_(ids)))
    return {row.record_id: QueueEntry(*row) for row in rows}


def neighbour(
    connection: sql.Connection, selection: Selection, record_id: str, *, back: bool = False
) -> str | None:
    """The record after this one in the queue, whether or not this one is still there."""
    key = _order_key(selection)
    place = connection.scalar(sql.select(key).where(summaries.c.record_id == record_id))
    if place is None:
        return None
    own = sql.tuple_(sql.literal(place), sql.literal(record_id))
    other = sql.tuple_(key, summaries.c.record_id)
    beyond = other > own if _ascends(selection) != back else other < own
    query = _ordered(connection, selection, by_scan=bool(selection.text), back=back)
    return connection.scalar(query.where(_unindexed(beyond) if selection.text else beyond).limit(1))


def to_decide(connection: sql.Connection, selection: Selection, status: Status | None) -> list[str]:
    """Every record of the selection for which this status would settle anything."""
    query = _selected(connection, selection, by_scan=True)
    if status:
        query = query.where((summaries.c.status != status) | (summaries.c.attention != ""))
    if status == "kept" and selection.queue != "hidden":  # no sweep brings back what someone hid
        query = query.where(_unindexed(summaries.c.status) != "hidden")
        query = query.where(~summaries.c.faults.contains("like_hidden"))
    return list(connection.scalars(query))


def _ascends(selection: Selection) -> bool:
    return (selection.queue in TO_REVIEW) != selection.is_reversed


def _order_key(selection: Selection) -> sql.Column[Any]:
    return summaries.c.certainty if selection.queue in TO_REVIEW else summaries.c.moment


def _ordered(
    connection: sql.Connection, selection: Selection, *, by_scan: bool, back: bool = False
) -> sql.Select[str]:
    """With a filter, one pass over the table beats following an index to rows that mostly fail it."""
    key = _order_key(selection)
    order: list[Any] = [key + 0 if by_scan else key, summaries.c.record_id]
    if _ascends(selection) == back:
        order = [each.desc() for each in order]
    return _selected(connection, selection, by_scan=by_scan).order_by(*order)


def _selected(connection: sql.Connection, selection: Selection, *, by_scan: bool) -> sql.Select[str]:
    conditions = _in_queue(selection, by_scan=by_scan), *_filters(connection, selection)
    return sql.select(summaries.c.record_id).where(*conditions)


def _in_queue(selection: Selection, *, by_scan: bool) -> sql.ColumnElement[bool]:
    if selection.queue == "all":
        return _unindexed(summaries.c.status).in_(LISTED)
    column = summaries.c.attention if selection.queue in TO_REVIEW[1:] else summaries.c.status
    return (_unindexed(column) if by_scan else column) == selection.queue


def _unindexed(expression: sql.ColumnElement[Any]) -> sql.ColumnElement[Any]:
    """The same value, in a form for which the database won't choose an index."""
    return sql.func.coalesce(expression, sql.null())


def _filters(connection: sql.Connection, selection: Selection) -> list[sql.ColumnElement[bool]]:
    filters: list[sql.ColumnElement[bool]] = []
    if selection.topic_id:
        filters.append(summaries.c.topics.like(f"% {selection.topic_id} %"))
    if selection.site:
        filters.append(summaries.c.sites.like(_anywhere(f".{selection.site} "), escape="\\"))
    if selection.outlook:
        least, most = OUTLOOKS[selection.outlook]
        filters += [summaries.c.chance >= least, summaries.c.chance < most]
    if selection.until:
        filters.append(summaries.c.moment + 0 <= selection.until)
    for word in selection.text.split()[:_MOST_WORDS]:
        in_gist = summaries.c.gist.like(_anywhere(re.sub("^https?://", "", fold(word))), escape="\\")
        filters.append(in_gist | _in_whole_text(connection, word) if selection.in_whole_text else in_gist)
    return filters


def _in_whole_text(connection: sql.Connection, word: str) -> sql.ColumnElement[bool]:
    def holds(text: sql.ColumnElement[str]) -> sql.ColumnElement[bool]:
        # SQLite's LIKE ignores case already, and `ilike` would copy every text to lower it.
        like = text.like if connection.dialect.name == "sqlite" else text.ilike
        return like(_anywhere(word), escape="\\")

    pages, edits = tables.pages, tables.edits
    holders = sql.union_all(
        sql.select(pages.c.record_id).where(holds(pages.c.text)),
        sql.select(edits.c.record_id).where(
            edits.c.action.in_(["edit", "import"]), holds(sql.cast(edits.c.value, sql.Text))
        ),
    ).cte()
    # What was typed for a record that is merged away stays with its stub.
    own, heirs = edits.alias(), edits.alias()
    merged_into = (
        sql.select(heirs.c.record_id)
        .join(own, (own.c.change == heirs.c.change) & (own.c.field == "pages") & (own.c.change != ""))
        .join(tables.records, tables.records.c.id == own.c.record_id)
        .where(tables.records.c.status == "merged", own.c.record_id.in_(holders.select()))
    )
    return _unindexed(summaries.c.record_id).in_(sql.union_all(holders.select(), merged_into))


def _anywhere(text: str) -> str:
    return "%" + re.sub(r"[\\%_]", r"\\\g<0>", text) + "%"
