"""Pairs of records that seem to be one person, kept up to date as records change."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.curation import likeness
from shared.curation.likeness import Evidence, Traits
from shared.i18n import N_
from shared.store import edits, records
from shared.store.database import batches, upsert
from shared.store.record import DISTINCT_FIELD, WITHHELD, Record
from shared.store.tables.curation import likenesses, merge_proposals

_CROWD = 12  # a key that more records share is an office's, or a very common name's
_KEYS = (
    sql.select(likenesses.c.key)
    .where(likenesses.c.key.in_(sql.bindparam("keys", expanding=True)))
    .group_by(likenesses.c.key)
)
_BEARERS, _UNCROWDED = (
    likenesses.select().where(likenesses.c.key.in_(_KEYS.having(sql.func.count().between(least, _CROWD))))
    for least in (2, 1)
)


@dataclass(frozen=True, slots=True)
class Proposal:
    first: Record
    second: Record
    evidence: list[Evidence]


def refresh(connection: sql.Connection, changed: Mapping[str, Traits]) -> None:
    """File these records under their keys, and propose them anew."""
    ids, table = list(changed), merge_proposals
    connection.execute(likenesses.delete().where(likenesses.c.record_id.in_(ids)))
    connection.execute(table.delete().where(table.c.first_id.in_(ids) | table.c.second_id.in_(ids)))
    rows = [
        {"key": key, "record_id": each} for each, traits in changed.items() for key in traits.lookup_keys()
    ]
    titles = [
        {"key": key, "record_id": each}
        for each, traits in changed.items()
        if traits.record.status in WITHHELD
        for key in traits.title_keys()
    ]
    if rows or titles:
        connection.execute(likenesses.insert(), rows + titles)
    bearers = by_key(connection, _BEARERS, {row["key"] for row in rows})
    pairs = {
        (one, two)
        for group in bearers.values()
        for one in group
        for two in group
        if one < two and (one in changed or two in changed)
    }
    others = records.load(connection, {each for pair in pairs for each in pair} - changed.keys())
    traits = {each: Traits(record) for each, record in others.items()} | dict(changed)
    proposed = [
        {"first_id": one, "second_id": two, "strength": likeness.strength(found)}
        for one, two in pairs
        if {one, two} <= traits.keys()
        and _is_open(traits[one].record, traits[two].record)
        and (found := likeness.evidence(traits[one], traits[two]))
    ]
    if proposed:
        connection.execute(upsert(connection, table).on_conflict_do_nothing(), proposed)


def by_key(connection: sql.Connection, bearers: sql.Executable, keys: Iterable[Any]) -> dict[int, list[str]]:
    """The ids that a query for `keys` finds under each."""
    found: dict[int, list[str]] = {}
    for batch in batches(keys):
        for key, record_id in connection.execute(bearers, {"keys": batch}):
            found.setdefault(key, []).append(record_id)
    return found


def sharing_a_key(connection: sql.Connection, people: Collection[Traits]) -> list[Traits]:
    """Every other record that has a key of theirs, however common."""
    ids: set[str] = set()
    for batch in batches({key for each in people for key in each.lookup_keys()}):
        ids.update(connection.scalars(sql.select(likenesses.c.record_id).where(likenesses.c.key.in_(batch))))
    ids -= {each.record.id for each in people}
    return [Traits(record) for record in records.load(connection, sorted(ids)).values()]


def with_lookalikes(connection: sql.Connection, newcomers: Collection[Traits]) -> set[str]:
    """The ids of those that would be proposed for merging with a stored record."""
    keyed = [(each, each.lookup_keys()) for each in newcomers]
    bearers = by_key(connection, _UNCROWDED, {key for _each, keys in keyed for key in keys})
    stored = records.load(connection, {each for ids in bearers.values() for each in ids})
    known = {each.id: Traits(each) for each in stored.values() if each.status != "merged"}
    return {
        newcomer.record.id
        for newcomer, keys in keyed
        for each in {each for key in keys for each in bearers.get(key, ())} & known.keys()
        if likeness.evidence(newcomer, known[each])
    }


def count(connection: sql.Connection) -> int:
    return connection.execute(sql.select(sql.func.count()).select_from(merge_proposals)).scalar_one()


def listing(connection: sql.Connection, offset: int, limit: int, *, of: str | None = None) -> list[Proposal]:
    """The strongest first."""
    table = merge_proposals
    query = table.select().order_by(table.c.strength.desc(), table.c.first_id, table.c.second_id)
    if of:
        query = query.where((table.c.first_id == of) | (table.c.second_id == of))
    rows = connection.execute(query.offset(offset).limit(limit)).all()
    found = records.load(connection, {each for row in rows for each in (row.first_id, row.second_id)})
    pairs = ((found.get(row.first_id), found.get(row.second_id)) for row in rows)
    return [
        Proposal(one, two, likeness.evidence(Traits(one), Traits(two)))
        for one, two in pairs
        if one and two and _is_open(one, two)
    ]


def dismiss(connection: sql.Connection, first: Record, second: Record, author: str) -> str:
    """They are two people, and won't be proposed again. Returns the change."""
    change = edits.Change(author, "decide")
    pairs = (first, second), (second, first)
    edits.write(connection, [change.row(one.id, DISTINCT_FIELD + two.id, True) for one, two in pairs])
    edits.log(connection, change, N_("Kept two records apart"), record=first.id)
    return change.token


def are_told_apart(first: Record, second: Record) -> bool:
    """A curator has said that they are two people, or has split one from the other."""
    splits = (edit for edit in first.edits if edit.field == "pages" and edit.action == "split")
    return DISTINCT_FIELD + second.id in first.effective_edits or any(
        second.id in (edit.value["from"], edit.value["to"]) for edit in splits
    )


def _is_open(first: Record, second: Record) -> bool:
    return {first.status, second.status} <= {"new", "kept"} and not are_told_apart(first, second)
