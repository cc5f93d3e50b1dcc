"""Each topic's page classifier: trained on the stored decisions, read by the queues and the spider."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sql

from shared.store import tables
from shared.store.database import Database, batches, upsert
from shared.store.tables.curation import classifiers, features, summaries
from shared.topic.classifier import LEAST_EXAMPLES, Classifier, Features, train

MOST_EXAMPLES = 400  # of each kind; training takes time by the cube


@dataclass(frozen=True, slots=True)
class Progress:
    kept: int
    refused: int
    agreement: float | None  # None while there is no classifier

    @property
    def lacks_good_examples(self) -> bool:
        """The least certain records may nearly all be bad ones, and those alone teach nothing."""
        return not self.agreement and self.kept < 2 * LEAST_EXAMPLES <= self.refused


def load(connection: sql.Connection, topic_id: int) -> Classifier | None:
    stored = connection.scalar(sql.select(classifiers.c.weights).where(classifiers.c.topic_id == topic_id))
    return Classifier(stored) if stored else None


def load_all(connection: sql.Connection) -> dict[int, Classifier]:
    rows = connection.execute(sql.select(classifiers.c.topic_id, classifiers.c.weights))
    return {topic_id: Classifier(stored) for topic_id, stored in rows if stored}


def versions(connection: sql.Connection) -> dict[int, int]:
    """By topic id. A version changes whenever its classifier does."""
    rows = connection.execute(sql.select(classifiers.c.topic_id, classifiers.c.version))
    return {row.topic_id: row.version for row in rows}


def progress(connection: sql.Connection) -> dict[int, Progress]:
    rows = connection.execute(sql.select(*classifiers.c["topic_id", "kept", "refused", "agreement"]))
    return {topic_id: Progress(*values) for topic_id, *values in rows}


def features_of(connection: sql.Connection, ids: Sequence[str]) -> dict[str, Features]:
    return {
        record_id: np.frombuffer(hashes, dtype="<u4")
        for batch in batches(ids)
        for record_id, hashes in connection.execute(features.select().where(features.c.record_id.in_(batch)))
    }


def retrain(database: Database, topic_id: int) -> bool:
    """Learn from the topic's decisions, if they have changed. True if its records need scoring anew."""
    with database.read() as connection:
        kept = _examples(connection, topic_id, ["kept"])
        refused = _examples(connection, topic_id, ["hidden", "deleted"])
        examples = hashlib.blake2b(repr((sorted(kept), sorted(refused))).encode(), digest_size=8).hexdigest()
        old = connection.execute(
            sql.select(*classifiers.c["examples", "version", "agreement"]).where(
                classifiers.c.topic_id == topic_id
            )
        ).first()
        if old and old.examples == examples:
            return False
        pages = [list(features_of(connection, ids).values()) for ids in (kept, refused)]
    trained = train(*pages)
    values = {
        "version": old.version + 1 if old else 1,
        "examples": examples,
        "kept": len(kept),
        "refused": len(refused),
        "agreement": trained and trained.agreement,
        "weights": trained and trained.weights,
    }
    with database.write(durable=False) as connection:
        if connection.scalar(sql.select(tables.topics.c.id).where(tables.topics.c.id == topic_id)):
            put = upsert(connection, classifiers).on_conflict_do_update(
                index_elements=["topic_id"], set_=values
            )
            connection.execute(put, values | {"topic_id": topic_id})
    return bool(trained or (old and old.agreement))


def _examples(connection: sql.Connection, topic_id: int, statuses: list[str]) -> list[str]:
    """The latest, and those judged one by one before those judged in bulk."""
    found: list[str] = []
    for lesson in 2, 1:
        query = sql.select(summaries.c.record_id).where(
            summaries.c.lesson == lesson,
            summaries.c.status.in_(statuses),
            summaries.c.topics.contains(f" {topic_id} "),
        )
        latest = query.order_by(summaries.c.moment.desc(), summaries.c.record_id)
        found += connection.scalars(latest.limit(MOST_EXAMPLES - len(found)))
    return found
