import os
import re
import select
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from shared.extract.limits import Limits
from shared.extract.unreadable import Unreadable
from shared.extract.workers import ReaderUnavailable, Workers

# Never ends, and holds the interpreter lock all the while, as a native parser may.
HANG = (re.match, "(a+)+$", "a" * 80 + "b")


def workers(size=1, **limits):
    """Workers that call whatever they are sent."""
    return closing(Workers("operator:call", size, Limits(**limits)))


def test_one_process_serves_many_calls_and_ends_with_the_pool():
    with workers(2) as pool:
        (pid,) = {pool.call(os.getpid) for _ in range(5)}
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize(
    ("call", "limits", "reason"),
    [
        (HANG, {"seconds": 0.5}, "too_slow"),
        ((os.abort,), {}, "crashed"),
        ((int, "a bug in a parser"), {}, "crashed"),
        ((bytearray, 2**30), {"memory_mb": 200}, "out_of_memory"),
    ],
)
def test_a_bad_file_costs_that_file_alone(call, limits, reason):
    with workers(**limits) as pool:
        with pytest.raises(Unreadable) as refusal:
            pool.call(*call)
        assert refusal.value.reason == reason
        assert pool.call(abs, -1) == 1


def test_threads_share_the_workers_and_each_gets_its_own_answer():
    with workers(2) as pool, ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda n: pool.call(str, n), range(100))) == list(map(str, range(100)))
        assert len(set(threads.map(lambda n: pool.call(os.getpid), range(30)))) <= 2


def test_a_worker_outlives_ctrl_c_and_the_thread_that_started_it():
    with workers() as pool:
        with ThreadPoolExecutor(1) as threads:
            pid = threads.submit(pool.call, os.getpid).result()
        os.kill(pid, signal.SIGINT)
        assert pool.call(os.getpid) == pid


def test_closing_ends_a_call_without_blaming_the_file():
    with workers() as pool, pytest.raises(ReaderUnavailable):
        threading.Timer(0.3, pool.close).start()
        pool.call(*HANG)


def test_a_worker_that_cannot_start_names_the_cause():
    with (
        closing(Workers("no_such_module:job", 1, Limits())) as pool,
        pytest.raises(ReaderUnavailable) as fault,
    ):
        pool.call()
    assert "no_such_module" in str(fault.value)


def test_modules_in_the_current_directory_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "shared.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with workers() as pool:
        assert pool.call(abs, -1) == 1


def test_a_hung_worker_dies_when_its_parent_is_killed(tmp_path):
    os.mkfifo(pipe := tmp_path / "held-by-the-worker")
    hang = f"import re; held = open({str(pipe)!r}, 'w'); re.match(*{HANG[1:]})"
    script = (
        "from shared.extract.workers import Limits, Workers\n"
        f"Workers('operator:call', 1, Limits(seconds=120)).call(exec, {hang!r}, {{}})"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as parent, pipe.open() as held:
        parent.kill()
        assert select.select([held], [], [], 60)[0], "the worker still holds the pipe"


def test_an_occasional_worker_gives_way_and_leaves_when_idle(monkeypatch):
    monkeypatch.setattr("shared.extract.workers.IDLE_SECONDS", 0.2)
    with closing(Workers("operator:call", 1, Limits(), is_occasional=True)) as pool:
        pid, niceness = pool.call(eval, "(os := __import__('os')).getpid(), os.nice(0)", {})
        assert niceness > os.nice(0) or niceness == 19
        for timer in threading.enumerate():
            if isinstance(timer, threading.Timer) and timer.interval == 0.2:
                timer.join()
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
        assert pool.call(os.getpid) != pid
