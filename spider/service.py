"""`bole spider`: crawls the active topics for as long as it runs, and answers for its health."""

import logging
import threading
import time
from typing import Any

from flask import Flask

from shared.i18n import _
from shared.store.database import DatabaseUnavailable
from spider.crawler import Crawler

log = logging.getLogger(__name__)

STUCK_SECONDS = 120  # the loop turns every second, even with nothing to do
REPORT_SECONDS = 10


def create_app(crawler: Crawler) -> Flask:
    app = Flask("spider", static_folder=None)

    @app.get("/healthz")
    def healthz() -> tuple[dict[str, Any], int]:
        silent = round(time.monotonic() - crawler.stepped_at)
        health = {"service": "spider", "fetched": crawler.fetched.total(), "seconds_since_step": silent}
        return health, 503 if silent > STUCK_SECONDS else 200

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
