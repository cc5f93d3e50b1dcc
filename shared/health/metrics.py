"""Prometheus figures. Labels come from the code alone, never from a query, an address or an account."""

import contextlib
import math
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sql
from flask import Flask, Response, request
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from shared.store.database import Database, DatabaseUnavailable
from shared.store.tables import outbox
from shared.tallies import Tallies

STARTED = "bole.started"  # in a request's environment
BUCKETS = (0.005, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, math.inf)


def registry_of(app: Flask, home: Path) -> CollectorRegistry:
    """The figures that every process has."""
    registry, requests = CollectorRegistry(), _Requests(home)
    first = os.getpid()  # whichever of its workers is asked
    ProcessCollector(pid=lambda: first, registry=registry)
    registry.register(requests)
    app.after_request(requests.count)
    return registry


class _Requests(Collector):
    """Of this process and all that are forked from it."""

    def __init__(self, home: Path) -> None:
        self._tallies = Tallies(8192, home)

    def count(self, response: Response) -> Response:
        endpoint, seconds = request.endpoint or "unknown", time.monotonic() - request.environ[STARTED]
        bucket = next(place for place, bound in enumerate(BUCKETS) if seconds <= bound)
        self._tallies.add(f"{endpoint} {response.status_code} {bucket}", 1)
        self._tallies.add(endpoint, seconds)
        return response

    def collect(self) -> Iterator[Metric]:
        answered = CounterMetricFamily("bole_requests", "Requests answered.", labels=["endpoint", "status"])
        taken = HistogramMetricFamily("bole_request_seconds", "Time to answer.", labels=["endpoint"])
        tallies = self._tallies.every()
        by_status: defaultdict[tuple[str, str], float] = defaultdict(float)
        within: defaultdict[str, list[float]] = defaultdict(lambda: [0.0] * len(BUCKETS))
        for name in filter(lambda name: " " in name, tallies):
            endpoint, status, bucket = name.split()
            by_status[endpoint, status] += tallies[name]
            for place in range(int(bucket), len(BUCKETS)):
                within[endpoint][place] += tallies[name]
        for labels, count in by_status.items():
            answered.add_metric(labels, count)
        for endpoint, counts in within.items():
            buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
            taken.add_metric([endpoint], buckets, tallies.get(endpoint, 0))
        yield from (answered, taken)


def index_backlog(connection: sql.Connection) -> tuple[int, float]:
    """How many changes wait for the index, and how many seconds the oldest has waited."""
    count, oldest = connection.execute(sql.select(sql.func.count(), sql.func.min(outbox.c.queued_at))).one()
    return count, max(0.0, time.time() - oldest) if count else 0.0


class StoreCollector(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[GaugeMetricFamily]:
        backlog = None
        with contextlib.suppress(DatabaseUnavailable), self._database.read() as connection:
            backlog = index_backlog(connection)
        yield GaugeMetricFamily("bole_database_up", "1 if this process reaches it.", int(backlog is not None))
        if backlog:
            yield GaugeMetricFamily("bole_index_waiting", "Changes that wait for the index.", backlog[0])
            yield GaugeMetricFamily("bole_index_lag_seconds", "How long the oldest has waited.", backlog[1])
