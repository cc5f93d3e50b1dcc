"""Step 2, the downloader: the threads that make visits, so that a slow host holds up no other."""

import contextlib
import queue
import threading
import time
from collections.abc import Iterator
from os import cpu_count

from shared.extract.reader import Reader
from shared.fetch.fetcher import Fetcher
from shared.settings import Settings
from spider.fetching import Visit, read_scan
from spider.rendering import Rendering
from spider.runs import Run
from spider.scans import Scans

MOST_READERS = 8
# While others are out, arrivals are gathered this long: fewer commits, and a gap for curators' writes.
GATHER_SECONDS = 0.015
MOST_AT_ONCE = 16  # or a long turn would leave the threads idle, and they would then all arrive together


class Downloader:
    """One thread sends and awaits runs: visits to one host, made one after another.

    Visiting threads are started as they are needed, and then kept.
    """

    def __init__(self, settings: Settings) -> None:
        self.fetcher = Fetcher(settings)
        self.rendering = Rendering(settings, self.fetcher)
        self._reader = Reader(min(cpu_count() or 1, MOST_READERS), settings.read_limits())
        self.scans = Scans(lambda visit: read_scan(visit, self._reader, self.rendering))
        self._departures: queue.SimpleQueue[Run | None] = queue.SimpleQueue()
        self._arrivals: queue.SimpleQueue[list[Visit]] = queue.SimpleQueue()
        self._threads = self.out = 0
        self._recall = threading.Event()

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        with self.fetcher, self._reader, self.rendering.renderer, self.scans.working():
            try:
                yield
            finally:
                self.recall()
                for _ in range(self._threads):
                    self._departures.put(None)

    def send(self, run: list[Visit]) -> None:
        self.out += 1
        if self.out > self._threads:
            self._threads += 1
            threading.Thread(target=self._work, name="downloader", daemon=True).start()
        self._departures.put(Run(run, self._recall, self.fetcher, self._reader, self.rendering))

    def recall(self) -> None:
        """The runs that are out end before their next request."""
        self._recall.set()
        self._recall = threading.Event()

    def arrivals(self, seconds: float) -> list[list[Visit]]:
        """The finished runs; none if `seconds` pass without one."""
        arrived: list[list[Visit]] = []
        gathered_at = time.monotonic() + GATHER_SECONDS
        with contextlib.suppress(queue.Empty):
            arrived.append(self._arrivals.get(timeout=seconds))
            while len(arrived) < min(self.out, MOST_AT_ONCE):
                arrived.append(self._arrivals.get(timeout=max(0.0, gathered_at - time.monotonic())))
        if len(arrived) == MOST_AT_ONCE:
            time.sleep(max(0.0, gathered_at - time.monotonic()))
        self.out -= len(arrived)
        return arrived

    def _work(self) -> None:
        while run := self._departures.get():
            run.make()
            self._arrivals.put(run.visits)
