"""Step 7, ranking: a weighted sum of topic relevance and PageRank over the crawled links."""

from array import array
from collections.abc import Iterable
from itertools import groupby

import numpy as np
import sqlalchemy as sql
from numpy.typing import NDArray

from shared.store import frontier
from shared.store.database import Database, batches
from shared.store.tables import addresses, links, memberships, pages, records

RELEVANCE_WEIGHT, PAGERANK_WEIGHT = 0.6, 0.4
DAMPING = 0.85
MAX_ROUNDS, TOLERANCE = 60, 1e-6
BLOCK = 5000  # pages at a time, so that a link never costs more than its four bytes
LEAST_CHANGE = 0.002  # of a rank that is worth writing

Numbers = NDArray[np.int32]
Ranks = NDArray[np.float64]


def pagerank(out: Numbers, targets: Numbers) -> Ranks:
    """Page n has `out[n]` links, which follow those of page n - 1 in `targets`.

    The ranks sum to 1. A page without links shares its rank with all.
    """
    size, starts = len(out), np.concatenate([[0], np.cumsum(out)])
    ranks = np.full(size, 1 / size)
    for _ in range(MAX_ROUNDS):
        shares, new = DAMPING * ranks / np.maximum(out, 1), np.zeros(size)
        for first in range(0, size, BLOCK):
            end = min(first + BLOCK, size)
            np.add.at(new, targets[starts[first] : starts[end]], np.repeat(shares[first:end], out[first:end]))
        new += (1 - new.sum()) / size
        change, ranks = np.abs(new - ranks).sum(), new
        if change < TOLERANCE:
            break
    return ranks


def rank_topic(database: Database, topic_id: int) -> int:
    """Returns how many pages were ranked. Search reads ranks from SQL, so none go through the outbox."""
    with database.read() as connection:
        nodes, out, targets = _graph(connection, topic_id)
    if not len(nodes):
        return 0
    ranks = pagerank(out, targets)
    del targets
    record_ids, pooled, written = [], array("d"), array("d")
    with database.read() as connection:
        for record_id, rows in groupby(_members(connection, topic_id), lambda row: row[0]):
            copies = list(rows)  # they pool what links to them
            places = ((int(nodes.searchsorted(row.id)) % len(nodes), row.id) for row in copies)
            record_ids.append(record_id)
            pooled.append(sum(ranks[place] for place, address_id in places if nodes[place] == address_id))
            written.append(copies[0].percentile)
    percentiles = _percentiles(np.array(pooled))
    moved = np.flatnonzero(np.abs(percentiles - np.array(written)) * PAGERANK_WEIGHT >= LEAST_CHANGE)
    _write(database, topic_id, ((record_ids[place], float(percentiles[place])) for place in moved))
    return len(nodes)


def _graph(connection: sql.Connection, topic_id: int) -> tuple[NDArray[np.int64], Numbers, Numbers]:
    """The ids of the fetched addresses in order, and the links between them as `pagerank` takes them."""
    # Adding keeps the planner on the primary key, which is already in order.
    fetched = sql.select(links.c.source_id).join(addresses).where(addresses.c.topic_id + 0 == topic_id)
    fetched = fetched.order_by(links.c.source_id).execution_options(yield_per=BLOCK)
    nodes = np.fromiter(connection.scalars(fetched), np.int64)
    out, targets = np.zeros(len(nodes), np.int32), array("i")
    if not len(nodes):
        return nodes, out, out
    places = np.full(nodes[-1] - nodes[0] + 2, -1, np.int32)  # by id; the last stands for every other id
    places[nodes - nodes[0]] = np.arange(len(nodes))

    def placed(ids: NDArray[np.int64]) -> Numbers:
        return np.asarray(places[np.clip(ids - nodes[0], -1, len(places) - 1)])

    for rows in connection.execute(fetched.add_columns(links.c.targets)).partitions():
        sources = np.repeat(placed(np.array([row[0] for row in rows])), [len(row[1]) // 8 for row in rows])
        linked = placed(np.frombuffer(b"".join(row[1] for row in rows), dtype="<i8"))
        within = (sources >= 0) & (linked >= 0)
        np.add.at(out, sources[within], np.int32(1))
        targets.frombytes(linked[within].tobytes())
    return nodes, out, np.frombuffer(targets, np.int32)


def _members(connection: sql.Connection, topic_id: int) -> Iterable[sql.Row[str, int, float]]:
    """Each record with each of its addresses, and the percentile that its present rank implies."""
    percentile = (records.c.rank - RELEVANCE_WEIGHT * memberships.c.relevance) / PAGERANK_WEIGHT
    query = (
        sql.select(memberships.c.record_id, addresses.c.id, percentile.label("percentile"))
        .join_from(memberships, records)
        .join(pages, pages.c.record_id == memberships.c.record_id)
        .join(addresses, (addresses.c.url == pages.c.url) & (addresses.c.topic_id == topic_id))
        .where(memberships.c.topic_id == topic_id)
        .order_by(memberships.c.record_id)
    )
    return connection.execute(query.execution_options(yield_per=BLOCK))


def _percentiles(ranks: Ranks) -> Ranks:
    """Each rank as the share of the others below it, ties halfway: raw PageRank spans many powers of ten."""
    sizes = np.round(np.log(ranks + 1e-300), 6)
    ordered = np.sort(sizes)
    places = np.searchsorted(ordered, sizes, "left") + np.searchsorted(ordered, sizes, "right")
    return places / (2 * max(len(ranks), 1))


def _write(database: Database, topic_id: int, percentiles: Iterable[tuple[str, float]]) -> None:
    member = (memberships.c.record_id == sql.bindparam("record")) & (memberships.c.topic_id == topic_id)
    merit = RELEVANCE_WEIGHT * memberships.c.relevance + PAGERANK_WEIGHT * memberships.c.pagerank
    best = sql.select(sql.func.max(merit)).where(memberships.c.record_id == records.c.id).scalar_subquery()
    for batch in batches(percentiles):
        with database.write(durable=False) as connection:
            frontier.lock(connection, topic_id)
            connection.execute(
                memberships.update().where(member),
                [{"record": record_id, "pagerank": percentile} for record_id, percentile in batch],
            )
            connection.execute(
                records.update()
                .where(records.c.id.in_([record_id for record_id, _percentiles in batch]))
                .values(rank=sql.func.coalesce(best, records.c.rank))
            )
