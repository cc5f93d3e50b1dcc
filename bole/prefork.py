"""Forks workers, which share what is loaded, and replaces those that end. None outlives this process."""

import contextlib
import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from shared.extract.limits import MEGABYTE
from shared.i18n import _

log = logging.getLogger(__name__)

MOST_WORKERS = 8
SHARE_OF_MEMORY = 0.25
STOP_SECONDS = 15
_CGROUP = Path("/sys/fs/cgroup")

Work = Callable[[], None]


def affordable_workers(megabytes_each: int, cgroup: Path = _CGROUP) -> int:
    """One a core, within a share of the memory. A container's limits count, where it has any."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, (cgroup / "cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    with contextlib.suppress(OSError, ValueError):
        memory = min(memory, int((cgroup / "memory.max").read_text()))
    return max(1, min(cores, MOST_WORKERS, int(memory * SHARE_OF_MEMORY / MEGABYTE / megabytes_each)))


def run(works: Sequence[Work], stop: threading.Event) -> None:
    """The caller has no connection open and no thread at work. SIGTERM sets a worker's own copy of `stop`."""
    lifeline, our_end = os.pipe()

    def die_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    def live(work: Work) -> None:
        os.close(our_end)
        threading.Thread(target=die_with_parent, daemon=True).start()
        work()
        os._exit(0)  # without waiting for threads that a visitor's file keeps busy

    def fork(work: Work) -> BaseProcess:
        worker = multiprocessing.get_context("fork").Process(target=live, args=(work,))
        worker.start()
        return worker

    workers: list[BaseProcess] = []
    try:
        workers.extend(map(fork, works))
        while not stop.is_set():
            wait([worker.sentinel for worker in workers], 0.2)
            for place, worker in enumerate(workers):
                if (status := worker.exitcode) is not None and not stop.wait(0.5 if status else 0.05):
                    if status:
                        log.warning(_("A worker ended (status {status}). Starting another.", status=status))
                    workers[place] = fork(works[place])
    finally:
        for worker in workers:
            worker.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))
            worker.kill()
            worker.join()
