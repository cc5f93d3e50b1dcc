"""The admin process's chores: sorting the queues, teaching the classifiers, emptying the bin, purging."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator

from shared.curation import bin, purging, summaries
from shared.errors import BoleError
from shared.index.indexer import Index
from shared.store import classifiers, topics
from shared.store.database import Database

log = logging.getLogger(__name__)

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
    bin.empty_what_is_due: (60, 20),
    purging.purge: (1, 20),
}


@contextlib.contextmanager
def running(index: Index) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=(index.database, stop), name="upkeep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(10)


def _work(database: Database, stop: threading.Event) -> None:
    due, faults = dict.fromkeys(CHORES, 0.0), dict.fromkeys(CHORES, "")
    while not stop.wait(0.1):
        for chore, (rest, times) in CHORES.items():
            started = time.monotonic()
            if started < due[chore] or stop.is_set():
                continue
            fault = ""
            try:
                with database.lock("upkeep", wait=False) as got:  # there may be several admin processes
                    if got:
                        chore(database)
            except Exception as error:  # this thread must outlive any fault
                fault = str(error)
                if fault != faults[chore]:
                    log.warning("%s", fault, exc_info=not isinstance(error, BoleError))
            faults[chore], ended = fault, time.monotonic()
            due[chore] = ended + max(rest, times * (ended - started))
