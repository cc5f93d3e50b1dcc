"""APScheduler, for jobs that are to run after so long, whatever is done to the clock meanwhile."""

import contextlib
import threading
import time
from datetime import UTC, timedelta
from typing import Any

from apscheduler.jobstores.base import JobLookupError
from apscheduler.schedulers.background import BackgroundScheduler

LOOK_SECONDS = 1.0


class Scheduler(BackgroundScheduler):
    """A run that comes late is still made, once."""

    def __init__(self, **options: Any) -> None:
        super().__init__(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True}, **options)

    def start(self) -> None:
        offset = _offset()
        super().start()
        threading.Thread(target=self._follow_the_clock, args=(offset,), name="clock", daemon=True).start()

    def _follow_the_clock(self, offset: float) -> None:
        while self.running:
            before, offset = offset, _offset()
            if (set_back := before - offset) > LOOK_SECONDS:
                for job in self.get_jobs():
                    with contextlib.suppress(JobLookupError):
                        job.modify(next_run_time=job.next_run_time - timedelta(seconds=set_back))
            time.sleep(LOOK_SECONDS)


def _offset() -> float:
    return time.time() - time.monotonic()
