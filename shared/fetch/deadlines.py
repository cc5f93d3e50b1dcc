"""Cuts a request's socket when its time is up. A read timeout can't: each dripped byte restarts it."""

import contextlib
import socket
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(slots=True)
class Deadline:
    at: float
    watched: socket.socket | None = None

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self.at

    def watch(self, connection: socket.socket) -> None:
        self.watched = connection
        self.enforce()

    def enforce(self) -> None:
        if self.watched and self.passed:
            with contextlib.suppress(OSError):
                # Below TLS, which another thread is in.
                socket.socket.shutdown(self.watched, socket.SHUT_RDWR)


class Deadlines:
    """Every request gets the same time, so one thread that sleeps until the oldest ends can watch all."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._by_thread: dict[int, Deadline] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._enforce, name="deadlines", daemon=True).start()

    @property
    def current(self) -> Deadline:
        return self._by_thread[threading.get_ident()]

    @contextlib.contextmanager
    def started(self) -> Iterator[Deadline]:
        self._by_thread[threading.get_ident()] = Deadline(time.monotonic() + self._seconds)
        try:
            yield self.current
        finally:
            del self._by_thread[threading.get_ident()]

    def close(self) -> None:
        self._closed.set()

    def _enforce(self) -> None:
        pause = self._seconds
        while not self._closed.wait(pause):
            now, running = time.monotonic(), list(self._by_thread.values())
            for deadline in running:
                deadline.enforce()
            pause = min((each.at - now for each in running if each.at > now), default=self._seconds)
