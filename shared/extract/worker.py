"""The inside of a worker process: runs one function on request, under caps on time and memory."""

import contextlib
import fcntl
import os
import pkgutil
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Literal

from shared.errors import BoleError
from shared.extract.limits import MEGABYTE
from shared.heap import freeze_heap

Outcome = tuple[Literal["done", "refused", "out_of_memory", "failed"], Any]


def die_with_parent() -> None:
    """Have the kernel end us when the parent's end of our standard input closes.

    A watching thread can't run while a native parser holds the interpreter lock, and PR_SET_PDEATHSIG
    fires as soon as the *thread* that started us ends. SIGIO has neither fault. Where SIGIO isn't fatal
    (macOS), the closed connection ends an idle worker and the alarm a busy one.
    """
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    with contextlib.suppress(OSError):
        fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)


def cap_memory(megabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the uncut document
    with contextlib.suppress(ValueError, OSError):  # a lower cap is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)


def attempt(job: Callable[..., Any], arguments: tuple[Any, ...]) -> Outcome:
    try:
        return "done", job(*arguments)
    except BoleError as error:
        return "refused", error
    except MemoryError:
        return "out_of_memory", None
    except BaseException:  # a panic in a Rust parser isn't an Exception
        return "failed", traceback.format_exc()


def serve(connection: Connection, job_name: str, seconds: float, memory_mb: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    die_with_parent()
    job = pkgutil.resolve_name(job_name)
    cap_memory(memory_mb)
    freeze_heap()

    def advance(steps: int) -> None:
        connection.send(("advanced", steps))

    with contextlib.suppress(EOFError, ConnectionError):
        connection.send("ready")
        while True:
            arguments, is_watched = connection.recv()
            signal.setitimer(signal.ITIMER_REAL, seconds)
            outcome = attempt(job, (*arguments, advance) if is_watched else arguments)
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send(outcome)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[2], float(sys.argv[3]), int(sys.argv[4]))
