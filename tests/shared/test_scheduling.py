import threading
from datetime import UTC, datetime, timedelta

from shared import scheduling


def test_a_job_is_not_put_off_by_a_clock_that_is_set_back(monkeypatch):
    day, ran, scheduler = timedelta(days=1), threading.Event(), scheduling.Scheduler()
    offsets = iter([day.total_seconds()])  # the clock is a day fast at the start, and right from then on
    monkeypatch.setattr(scheduling, "_offset", lambda: next(offsets, 0))
    scheduler.add_job(ran.set, "interval", days=7, next_run_time=datetime.now(UTC) + day)
    scheduler.start()
    assert ran.wait(60)
    scheduler.shutdown()
