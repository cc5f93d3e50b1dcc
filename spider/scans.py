"""Scans are read beside the crawl, since a page of one costs as much as hundreds of others.

Meanwhile the host is free, and the address waits with a far due time: the next spider to start wakes it.
"""

import contextlib
import queue
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import sqlalchemy as sql

from shared.store import frontier
from shared.store.tables import addresses
from spider.fetching import Visit

THREADS = 2  # so that a thick file holds up no thin one
MOST_HELD = 16  # files in memory; of the others only the address is kept, and it is fetched again in its turn
PROMISE_SECONDS = 60
_AWAITING = addresses.c.state == "waiting", addresses.c.reason == "awaits_ocr"


class Scans:
    """One thread calls all of this. `settle` follows each committed turn, and nothing changes without it."""

    def __init__(self, read: Callable[[Visit], None]) -> None:
        self._read = read
        self._unread: queue.SimpleQueue[Visit | None] = queue.SimpleQueue()
        self._finished: deque[Visit] = deque()
        self._held: dict[int, int] = {}  # each address's topic
        self._put_off: dict[int, int] = {}
        self._promised: dict[int, float] = {}  # until when room is kept for one that is fetched again

    @property
    def by_topic(self) -> Counter[int]:
        """How many are still to be read."""
        return Counter([*self._held.values(), *self._put_off.values()])

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        for _ in range(THREADS):
            threading.Thread(target=self._work, name="scans", daemon=True).start()
        try:
            yield
        finally:
            for _ in range(THREADS):
                self._unread.put(None)

    def finished(self) -> list[Visit]:
        return list(self._finished.copy())

    def next_put_off(self) -> dict[int, int]:
        """Those for which there is room again, with their topics."""
        return dict(islice(self._put_off.items(), max(0, self._room())))

    def settle(self, arrived: Iterable[Visit], written: list[Visit], woken: dict[int, int]) -> None:
        for visit in written:
            self._finished.popleft()
            del self._held[visit.address.id]
        for address_id in woken:
            del self._put_off[address_id]
            self._promised[address_id] = time.monotonic() + PROMISE_SECONDS
        for visit in arrived:
            address = visit.address
            if visit.reply:
                self._promised.pop(address.id, None)
            if visit.reason != "awaits_ocr" or address.id in self._held:
                continue
            if self._room() > 0:
                self._put_off.pop(address.id, None)
                self._held[address.id] = address.topic_id
                self._unread.put(visit)
            else:
                self._put_off[address.id] = address.topic_id

    def _room(self) -> int:
        return (
            MOST_HELD - len(self._held) - sum(until > time.monotonic() for until in self._promised.values())
        )

    def _work(self) -> None:
        while visit := self._unread.get():
            self._read(visit)
            self._finished.append(visit)


def any_wait(connection: sql.Connection, topic_id: int) -> bool:
    later = addresses.c.topic_id == topic_id, addresses.c.due_at > time.time()
    return connection.scalar(sql.select(addresses.c.id).where(*later, *_AWAITING).limit(1)) is not None


def wake(connection: sql.Connection, topic_id: int, *conditions: Any) -> None:
    """Makes addresses due that wait for OCR."""
    frontier.requeue(connection, topic_id, *_AWAITING, *conditions, reason="queued")
