"""Runs a check on a thread, so that its request can report the progress. A request that leaves ends it."""

import contextlib
import contextvars
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace

from frontend.proofreading.submission import Checked
from shared.progress import Advance, Progress

_HEARTBEAT_SECONDS = 3  # only writing shows that the browser has gone, and a proxy drops a silent reply


class _Abandoned(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    total: int | None
    done: int = 0


class Watched:
    def __init__(self, check: Callable[[Progress], Checked]) -> None:
        self.outcome: Future[Checked] = Future()
        self._steps: queue.SimpleQueue[Step | None] = queue.SimpleQueue()
        self._is_abandoned = False
        # The context has the request's language.
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=(self._run, check), name="proofreading", daemon=True).start()
        self._latest = self._steps.get()
        self.is_long = self._latest is not None

    def steps(self) -> Iterator[Step]:
        """Until there is an `outcome`."""
        while self._latest:
            yield self._latest
            with contextlib.suppress(queue.Empty):
                self._latest = self._steps.get(timeout=_HEARTBEAT_SECONDS)

    def abandon(self) -> None:
        self._is_abandoned = True

    def _run(self, check: Callable[[Progress], Checked]) -> None:
        try:
            self.outcome.set_result(check(self._progress))
        except Exception as error:
            self.outcome.set_exception(error)
        finally:
            self._steps.put(None)

    @contextlib.contextmanager
    def _progress(self, title: str, total: int | None) -> Iterator[Advance]:
        step = Step(title, total)

        def advance(steps: int) -> None:
            nonlocal step
            if self._is_abandoned:
                raise _Abandoned
            self._steps.put(step := replace(step, done=step.done + steps))

        advance(0)
        yield advance
