"""`bole spider`: crawls the active topics for as long as it runs, and answers for its health."""

import logging
import threading
import time
from collections.abc import Iterator
from typing import Any

from flask import Flask
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from shared.i18n import _
from shared.store.database import DatabaseUnavailable
from spider.crawler import Crawler

log = logging.getLogger(__name__)

REPORT_SECONDS = 10


def health(crawler: Crawler) -> dict[str, Any]:
    """Stuck is a loop that has stopped turning, or work that is due while none ends. Idle is healthy."""
    settings, now = crawler.settings, time.monotonic()
    silent, waited = now - crawler.stepped_at, now - crawler.progressed_at
    is_stuck = silent > settings.stuck_seconds or waited > settings.stuck_seconds + settings.fetch_seconds
    return {
        "service": "spider",
        "state": "stuck" if is_stuck else "idle" if crawler.is_idle else "working",
        "due": crawler.has_work_due,
        "in_flight": crawler.in_flight.total(),
        "fetched": sum(dict(crawler.fetched).values()),
        "seconds_since_step": round(silent),
        "seconds_since_progress": round(waited),
    }


class _Metrics(Collector):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    def collect(self) -> Iterator[Metric]:
        books, state = self._crawler.books, health(self._crawler)
        for name, meaning, counts in (
            ("pages_fetched", "Pages that got a final answer.", books.fetched),
            ("failures", "Tries that failed.", books.failed),
        ):
            counter = CounterMetricFamily(f"bole_spider_{name}", meaning, labels=["reason"])
            for reason, count in dict(counts).items():
                counter.add_metric([reason], count)
            yield counter
        for name, meaning, value in (
            ("in_flight", "Visits under way.", state["in_flight"]),
            (
                "waiting",
                "Waiting addresses of the topics it has worked on.",
                sum(dict(books.waiting).values()),
            ),
            ("seconds_since_progress", "How long due work has waited.", state["seconds_since_progress"]),
            ("stuck", "1 if it is stuck.", state["state"] == "stuck"),
        ):
            yield GaugeMetricFamily(f"bole_spider_{name}", meaning, value)


def collector(crawler: Crawler) -> Collector:
    return _Metrics(crawler)


def create_app(crawler: Crawler) -> Flask:
    app = Flask("spider", static_folder=None)

    @app.get("/healthz")
    def healthz() -> tuple[dict[str, Any], int]:
        state = health(crawler)
        return state, 503 if state["state"] == "stuck" else 200

    return app


def crawl_until(stop: threading.Event, crawler: Crawler) -> None:
    reported, reported_at = 0, time.monotonic()
    with crawler.running():
        while not stop.is_set():
            try:
                crawler.step()
            except DatabaseUnavailable as error:  # what was fetched is held, and written when it is back
                log.error("%s", error)
                stop.wait(5)
            total = crawler.fetched.total()
            if total > reported and (crawler.is_idle or time.monotonic() - reported_at > REPORT_SECONDS):
                line = _("{fetched} pages fetched, {kept} on topic.", fetched=total, kept=crawler.kept)
                log.info("%s %s", line, _("Nothing more is due.") * crawler.is_idle)
                reported, reported_at = total, time.monotonic()
