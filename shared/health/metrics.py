"""Prometheus figures. Labels come from the code alone, never from a query, an address or an account."""

import contextlib
import time
from collections.abc import Iterator

import sqlalchemy as sql
from flask import Flask, Response, request
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from shared.store.database import Database, DatabaseUnavailable
from shared.store.tables import outbox

STARTED = "bole.started"  # in a request's environment
BUCKETS = (0.005, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)


def registry_of(app: Flask) -> CollectorRegistry:
    """The figures that every process has."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    answered = Counter("bole_requests", "Requests answered.", ["endpoint", "status"], registry=registry)
    taken = Histogram(
        "bole_request_seconds", "Time to answer.", ["endpoint"], registry=registry, buckets=BUCKETS
    )

    @app.after_request
    def count(response: Response) -> Response:
        endpoint = request.endpoint or "unknown"
        answered.labels(endpoint, response.status_code).inc()
        taken.labels(endpoint).observe(time.monotonic() - request.environ[STARTED])
        return response

    return registry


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
