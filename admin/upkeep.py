"""The admin process's chores: sorting the queues, teaching the classifiers, emptying the bin, purging."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor

from shared.curation import bin, purging, recutting, summaries
from shared.errors import BoleError
from shared.index.indexer import Index
from shared.scheduling import Scheduler
from shared.store import classifiers, topics
from shared.store.database import Database

log = logging.getLogger(__name__)

STOP_SECONDS = 10

Chore = Callable[[Database], object]


def sort(database: Database) -> None:
    """For a few seconds at most, so that a long backlog starves no other chore."""
    until = time.monotonic() + 5
    while summaries.take_in(database) == summaries.BATCH and time.monotonic() < until:
        pass


def teach(database: Database) -> None:
    with database.read() as connection:
        every = topics.every(connection)
    for topic in every:
        if classifiers.retrain(database, topic.id):
            summaries.rescore(database, topic.id)


# Each rests for so many seconds, or for so many times as long as it took, whichever is more.
CHORES: dict[Chore, tuple[float, float]] = {
    sort: (0.5, 0),
    teach: (2, 5),
    recutting.work: (0.5, 0.5),
    bin.empty_what_is_due: (60, 20),
    purging.purge: (1, 20),
}


@contextlib.contextmanager
def running(index: Index) -> Iterator[None]:
    """One chore at a time. Each names its own next run, since its rest depends on how long it took."""
    scheduler = Scheduler(executors={"default": ThreadPoolExecutor(1)})

    at_work = threading.Semaphore()

    def run(chore: Chore, last_fault: str = "") -> None:
        with at_work:
            if scheduler.running:
                started, (rest, times) = time.monotonic(), CHORES[chore]
                fault = _attempt(chore, index.database, last_fault)
                pause = timedelta(seconds=max(rest, times * (time.monotonic() - started)))
                scheduler.add_job(run, "date", (chore, fault), run_date=datetime.now(UTC) + pause)

    for chore in CHORES:
        scheduler.add_job(run, args=(chore,))
    scheduler.start()
    try:
        yield
    finally:
        scheduler.shutdown(wait=False)  # its own waiting holds the lock that `add_job` needs
        if at_work.acquire(timeout=STOP_SECONDS):
            at_work.release()


def _attempt(chore: Chore, database: Database, last_fault: str) -> str:
    """Returns its fault, which is logged only when it is a new one."""
    try:
        with database.lock("upkeep", wait=False) as got:  # there may be several admin processes
            if got:
                chore(database)
    except Exception as error:  # the chore must run again
        if str(error) != last_fault:
            log.warning("%s", error, exc_info=not isinstance(error, BoleError))
        return str(error)
    return ""
