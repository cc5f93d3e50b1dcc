"""Topics and their seeds in the database."""

from collections.abc import Mapping
from dataclasses import asdict, replace

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store import frontier, records, replanting, tables
from shared.store.database import upsert
from shared.store.tables import memberships, seeds, topics
from shared.topic.topic import Seed, Topic, checked_keywords, checked_name

_COUNT_VISITS = (
    topics.update()
    .where(topics.c.id == sql.bindparam("topic"))
    .values(fetched=topics.c.fetched + sql.bindparam("visits"))
    .returning(topics.c.fetched)
)


def every(connection: sql.Connection) -> list[Topic]:
    seeds_of: dict[int, list[Seed]] = {}
    for row in connection.execute(seeds.select().order_by(seeds.c.url)):
        seeds_of.setdefault(row.topic_id, []).append(Seed(row.url, row.source, row.landing))
    rows = connection.execute(topics.select().order_by(topics.c.id))
    return [Topic(**row._mapping, seeds=tuple(seeds_of.get(row.id, ()))) for row in rows]


def by_id(connection: sql.Connection, topic_id: int) -> Topic | None:
    return next((topic for topic in every(connection) if topic.id == topic_id), None)


def named(connection: sql.Connection, name: str) -> Topic:
    for topic in every(connection):
        if topic.name == name.strip():
            return topic
    raise BoleError(_("There is no topic called {name}. `bole topic list` shows them.", name=name))


def _columns(topic: Topic) -> dict[str, object]:
    return {
        name: value
        for name, value in asdict(topic).items()
        if name not in ("id", "seeds", "fetched", "version")
    }


def add(connection: sql.Connection, topic: Topic) -> Topic:
    name = checked_name(topic.name)
    insert = upsert(connection, topics).on_conflict_do_nothing().returning(topics.c.id)
    topic_id = connection.scalar(insert, _columns(topic) | {"name": name})
    if topic_id is None:
        raise BoleError(_("There is already a topic called {name}. `bole topic edit` changes it.", name=name))
    topic = replace(topic, id=topic_id, name=name)
    _set_seeds(connection, topic)
    return topic


def update(connection: sql.Connection, topic: Topic) -> None:
    """Its records stay as they are. A running spider takes the change up within a second."""
    connection.execute(
        topics.update().where(topics.c.id == topic.id).values(**_columns(topic), version=topics.c.version + 1)
    )
    _set_seeds(connection, topic)


def set_active(connection: sql.Connection, topic_id: int, active: bool) -> None:
    connection.execute(topics.update().where(topics.c.id == topic_id).values(active=active))


def add_keywords(connection: sql.Connection, topic_id: int, weights: Mapping[str, float]) -> list[str]:
    """Returns the words that were new. Its pages are then judged again, as after any change of keywords."""
    old = by_id(connection, topic_id)
    if old is None:
        raise BoleError(_("The topic has been deleted."))
    added = {word: weight for word, weight in weights.items() if word not in old.keywords}
    if added:
        revise(connection, old, replace(old, keywords=checked_keywords(old.keywords | added)))
    return list(added)


def revise(connection: sql.Connection, old: Topic, new: Topic) -> bool:
    """Save a change and bring the frontier into line. True if every page is now to be judged again."""
    update(connection, new)
    replanting.replant(connection, old, new)
    return new.is_redefinition_of(old)


def _set_seeds(connection: sql.Connection, topic: Topic) -> None:
    connection.execute(seeds.delete().where(seeds.c.topic_id == topic.id))
    if rows := {seed.url: asdict(seed) | {"topic_id": topic.id} for seed in topic.seeds}:
        connection.execute(seeds.insert(), list(rows.values()))


def note_landing(connection: sql.Connection, topic_id: int, source: str, target: str) -> None:
    """A seed, or the place that it has led to so far, redirects to `target`."""
    leads_here = (seeds.c.url == source) | (seeds.c.landing == source)
    connection.execute(seeds.update().where(seeds.c.topic_id == topic_id, leads_here).values(landing=target))


def count_visits(connection: sql.Connection, topic_id: int, visits: int) -> int:
    """Spend so many pages of the budget. Returns how many are spent."""
    spent: int = connection.execute(_COUNT_VISITS, {"topic": topic_id, "visits": visits}).scalar_one()
    return spent


def record_count(connection: sql.Connection, topic: Topic) -> int:
    """Without those in the bin, or merged into another."""
    live = tables.records.c.status.not_in(["deleted", "merged"])
    counting = sql.select(sql.func.count()).join_from(memberships, tables.records)
    return connection.execute(counting.where(memberships.c.topic_id == topic.id, live)).scalar_one()


def deletable_records(connection: sql.Connection, topic: Topic) -> list[str]:
    """Those that only it crawled, and no curator touched."""
    table, other = tables.records, memberships.alias()
    untouched = (
        sql.select(table.c.id)
        .join(memberships)
        .where(memberships.c.topic_id == topic.id, table.c.origin == "crawl", table.c.status == "new")
        .where(~sql.exists().where(other.c.record_id == table.c.id, other.c.topic_id != topic.id))
        .where(~sql.exists().where(tables.edits.c.record_id == table.c.id))
    )
    return list(connection.scalars(untouched))


def remove(connection: sql.Connection, topic: Topic, *, with_records: bool) -> int:
    """Returns how many records were deleted: at most the `deletable_records`."""
    frontier.lock(connection, topic.id)
    doomed = deletable_records(connection, topic) if with_records else []
    records.delete(connection, doomed)
    members = sql.select(memberships.c.record_id).where(memberships.c.topic_id == topic.id)
    records.mark_changed(connection, connection.scalars(members).all())
    connection.execute(topics.delete().where(topics.c.id == topic.id))
    return len(doomed)
