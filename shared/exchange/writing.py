"""The writes that a batch of rows comes to: worked out on a reading connection, and carried out later."""

import sqlalchemy as sql

from shared.errors import BoleError
from shared.exchange.matching import plan, topic_speller
from shared.exchange.staging import Batch
from shared.exchange.tally import Tally
from shared.i18n import _
from shared.store import edits, merges, pages, prepared, records, tables, topics
from shared.store.database import upsert
from shared.topic.topic import Topic


class Writing:
    """It may be carried out only while its `snapshot` holds."""

    def __init__(self, connection: sql.Connection, erasure_key: bytes, batch: Batch, author: str) -> None:
        plans, self.snapshot = plan(connection, erasure_key, batch.rows(), author)
        self.tally = Tally.of(plans, batch.places)
        self._author = author
        added = [each for each in plans if each.outcome == "added"]
        updated = [each for each in plans if each.outcome == "updated"]
        known = [each for each in plans if each.outcome in ("updated", "unchanged")]
        filed = {pair for each in added + known for pair in each.aliases}
        aliases = [{"alias": alias, "record_id": record_id} for alias, record_id in sorted(filed)]
        self._inserts = [
            *prepared.whole_records(connection.dialect, [each.record for each in added]),
            prepared.insert(connection.dialect, tables.edits, [row for each in known for row in each.rows]),
            prepared.insert(connection.dialect, tables.aliases, aliases),
        ]
        self._added = [each.record.id for each in added]
        self._merged = [
            each.record.id for each in added if any(edit.field == "pages" for edit in each.record.edits)
        ]
        self._changed = {each.record.id for each in known if each.rows or each.topics}
        self._changed |= {row["record_id"] for each in known for row in each.rows}
        self._hidden = [each.record.id for each in updated if each.hides]
        self._pages = [page for each in updated for page in each.pages]
        self._memberships = [
            (each.record.id, name, relevance)
            for each in added + updated
            for name, relevance in each.topics.items()
        ]

    @property
    def hides_any(self) -> bool:
        return bool(self._hidden)

    def carry_out(self, connection: sql.Connection, erasure_key: bytes) -> None:
        try:
            for insert in self._inserts:
                insert.run(connection)
        except sql.exc.IntegrityError as error:  # PostgreSQL lets a spider write meanwhile
            raise BoleError(
                _("A crawl stored one of these addresses just now. Run the import again.")
            ) from error
        if self._memberships:
            self._join_topics(connection)
        records.enqueue(connection, self._added)
        records.mark_changed(connection, self._changed)
        merges.gather(connection, self._merged)
        edits.set_status(connection, self._hidden, "hidden", self._author)
        for page in self._pages:
            pages.refresh(connection, erasure_key, page)

    def _join_topics(self, connection: sql.Connection) -> None:
        ids = {topic.name: topic.id for topic in topics.every(connection)}
        spelt = topic_speller(ids)  # an earlier batch may have added one since this was planned
        for name in sorted({spelt(name) for _record_id, name, _relevance in self._memberships} - ids.keys()):
            ids[name] = topics.add(connection, Topic(name=name, active=False)).id
        rows = [
            {"record_id": record_id, "topic_id": ids[spelt(name)], "relevance": relevance}
            for record_id, name, relevance in self._memberships
        ]
        connection.execute(upsert(connection, tables.memberships).on_conflict_do_nothing(), rows)
