"""The status page, and the schedule of probes."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler
from flask import Flask, render_template

from monitor.probes import WATCHED
from monitor.watch import Watch
from shared.topic.reasons import moment
from shared.web.app import base_app


def create_app(watch: Watch) -> Flask:
    app = base_app("monitor", watch.settings)

    @app.get("/")
    def status_page() -> str:
        return render_template("status.html", watch=watch, watched=WATCHED, moment=moment)

    @app.get("/healthz")
    def healthz() -> dict[str, str]:
        return {"service": "monitor"}

    return app


@contextlib.contextmanager
def probing(watch: Watch) -> Iterator[None]:
    """A round now, then every `probe_seconds`. A tick that comes late still runs."""
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
    scheduler.add_job(
        watch.run_round, "interval", seconds=watch.settings.probe_seconds, next_run_time=datetime.now(UTC)
    )
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)
