"""How long to wait for a lock, and what to say on giving up."""

import contextlib
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar

from shared.errors import BoleError
from shared.i18n import _
from shared.store.holders import Holder

BUSY_SECONDS: float = 30
SHORT_SECONDS: float = 2  # for a holder that is stopped, and for the requests that find no place to wait
ROW_SECONDS: float = 5  # of a request, for a row in PostgreSQL
TRY_SECONDS = 0.1
PLACES = 2  # so that requests which wait never take the threads of those which only read

in_request = ContextVar("in_request", default=False)
is_outsider = ContextVar("is_outsider", default=False)  # who is not told of the machine's processes


class DatabaseUnavailable(BoleError):
    pass


class DatabaseBusy(DatabaseUnavailable):
    def __init__(self, holder: Holder | None) -> None:
        said = _(
            "The database is locked by {holder}, so this was not saved.",
            holder=holder or _("another process"),
        )
        if holder and holder.is_stopped:
            advice = _(
                "Resume it with `fg` or `kill -CONT {id}`, or end it; then try again.", id=holder.process
            )
        else:
            advice = _("Try again when it has finished.")
        self.holder, self.in_full = holder, f"{said} {advice}"
        vague = _(
            "Signing in and saving must wait for another job. Searching still works. Try again shortly."
        )
        super().__init__(vague if is_outsider.get() else self.in_full)


class Queue:
    """The threads of one process that wait for the database."""

    def __init__(self) -> None:
        self._places = threading.Semaphore(PLACES)
        self._refused_since: dict[str, float] = {}  # by lock, since any thread last got it

    def wait(
        self,
        lock: str,
        attempt: Callable[[], bool],
        holder: Callable[[], Holder | None],
        is_worth_it: Callable[[], bool],
    ) -> None:
        """Until an `attempt` succeeds; each takes a moment. Past the limit only if it `is_worth_it`."""
        began = running_at = time.monotonic()
        has_place = not in_request.get()
        with contextlib.ExitStack() as held:
            while not attempt():
                now, found = time.monotonic(), holder()
                if not (found and found.is_stopped):
                    running_at = now
                if not has_place and (has_place := self._places.acquire(blocking=False)):
                    held.callback(self._places.release)
                refused_for = now - self._refused_since.setdefault(lock, now)
                if (
                    now - running_at > SHORT_SECONDS
                    or (not has_place and (running_at < now or refused_for > SHORT_SECONDS))
                    or (now - began > BUSY_SECONDS and (in_request.get() or not is_worth_it()))
                ):
                    raise DatabaseBusy(found)
        self._refused_since.pop(lock, None)
