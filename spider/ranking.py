"""Step 7, ranking: a weighted sum of topic relevance and PageRank over the crawled links."""

import numpy as np
import sqlalchemy as sql
from numpy.typing import NDArray

from shared.store.database import Database, batches
from shared.store.tables import addresses, links, memberships, pages, records

RELEVANCE_WEIGHT, PAGERANK_WEIGHT = 0.6, 0.4
DAMPING = 0.85
MAX_ROUNDS, SETTLED = 60, 1e-6


def pagerank(size: int, sources: NDArray[np.intp], targets: NDArray[np.intp]) -> NDArray[np.float64]:
    """Of nodes 0 to size - 1. It sums to 1; a page without links shares its rank with all."""
    out = np.bincount(sources, minlength=size)
    ranks = np.full(size, 1 / size)
    for _ in range(MAX_ROUNDS):
        passed = DAMPING * np.bincount(targets, weights=(ranks / np.maximum(out, 1))[sources], minlength=size)
        new = passed + (1 - passed.sum()) / size
        change, ranks = np.abs(new - ranks).sum(), new
        if change < SETTLED:
            break
    return ranks


def rank_topic(database: Database, topic_id: int) -> None:
    """Search reads ranks from SQL, so none of this goes through the outbox."""
    of_topic = addresses.c.topic_id == topic_id
    with database.read() as connection:
        graph = connection.execute(
            sql.select(links).join(addresses).where(of_topic).order_by(links.c.source_id)
        ).all()
        stored = connection.execute(
            sql.select(addresses.c.id, memberships.c.record_id)
            .join(pages, pages.c.url == addresses.c.url)
            .join(
                memberships,
                (memberships.c.record_id == pages.c.record_id) & (memberships.c.topic_id == topic_id),
            )
            .where(of_topic)
        ).all()
    if not graph or not stored:
        return
    nodes = np.array([row.source_id for row in graph])
    sources = np.repeat(np.arange(len(nodes)), [len(row.targets) // 8 for row in graph])
    target_ids = np.frombuffer(b"".join(row.targets for row in graph), dtype="<i8")
    targets = np.searchsorted(nodes, target_ids) % len(nodes)
    fetched = nodes[targets] == target_ids
    by_address = dict(
        zip(nodes.tolist(), pagerank(len(nodes), sources[fetched], targets[fetched]).tolist(), strict=True)
    )

    by_record: dict[str, float] = {}
    for address_id, record_id in stored:  # copies pool what links to them
        by_record[record_id] = by_record.get(record_id, 0.0) + by_address.get(address_id, 0.0)
    _write(
        database, topic_id, dict(zip(by_record, _standing(np.array(list(by_record.values()))), strict=True))
    )


def _standing(ranks: NDArray[np.float64]) -> list[float]:
    """Each rank as the share of the others below it, ties halfway: raw PageRank spans many powers of ten."""
    sizes = np.round(np.log(ranks + 1e-300), 6)
    ordered = np.sort(sizes)
    places = np.searchsorted(ordered, sizes, "left") + np.searchsorted(ordered, sizes, "right")
    return list((places / (2 * len(ranks))).tolist())


def _write(database: Database, topic_id: int, standings: dict[str, float]) -> None:
    member = (memberships.c.record_id == sql.bindparam("record")) & (memberships.c.topic_id == topic_id)
    merit = RELEVANCE_WEIGHT * memberships.c.relevance + PAGERANK_WEIGHT * memberships.c.pagerank
    best = sql.select(sql.func.max(merit)).where(memberships.c.record_id == records.c.id).scalar_subquery()
    for batch in batches(standings):
        with database.write(durable=False) as connection:
            connection.execute(
                memberships.update().where(member),
                [{"record": each, "pagerank": standings[each]} for each in batch],
            )
            connection.execute(
                records.update()
                .where(records.c.id.in_(batch))
                .values(rank=sql.func.coalesce(best, records.c.rank))
            )
