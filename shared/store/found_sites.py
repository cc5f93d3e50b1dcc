"""What the last metasearch found for a topic. It is kept, since a SearXNG may be asked only so often."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql

from shared.fetch import urls
from shared.store import erasures, frontier, sites
from shared.store.tables.sources import found_sites
from shared.text.storable import storable
from shared.topic.metasearch import Site
from shared.topic.topic import Topic


def keep(connection: sql.Connection, topic_id: int, found: Sequence[Site]) -> None:
    rows = [
        {"url": site.url, "title": storable(site.title), "score": site.score, "results": len(site.results)}
        for site in found
    ]
    if frontier.lock(connection, topic_id):
        connection.execute(found_sites.delete().where(found_sites.c.topic_id == topic_id))
        if rows:
            connection.execute(found_sites.insert().values(topic_id=topic_id), rows)


def on_offer(connection: sql.Connection, erasure_key: bytes, topic: Topic) -> list[sql.Row[Any]]:
    """Best first, without those that are seeds by now, blocked, or kept out by the ledger."""
    of_topic = found_sites.select().where(found_sites.c.topic_id == topic.id)
    rows = connection.execute(of_topic.order_by(found_sites.c.score.desc())).all()
    seeded, rules = {urls.host(seed.url) for seed in topic.seeds}, sites.rules(connection)
    suppressed = erasures.suppressed(connection, erasure_key, [row.url for row in rows])
    return [
        row
        for row in rows
        if row.url not in suppressed
        and (host := urls.host(row.url)) not in seeded
        and not rules.of(host).blocked
    ]
