"""The OCR workers of this process. Every reader shares them, and files take turns page by page."""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from shared.extract.limits import Limits
from shared.extract.ocr.scan import NeedsOcr, ScannedPage
from shared.extract.unreadable import Unreadable
from shared.extract.workers import Workers
from shared.i18n import _
from shared.progress import Progress

WORKERS = max(1, min(4, (os.cpu_count() or 1) // 2))  # the other cores are for searches and crawls
# The time is long since these workers give way to all others.
_PAGE_LIMITS = Limits(seconds=300, memory_mb=2048)
_starting = threading.Lock()


def recognise(
    data: bytes,
    needed: NeedsOcr,
    limits: Limits,
    progress: Progress,
    *,
    with_strips: bool = False,
    is_wanted: Callable[[], object] = lambda: None,
) -> dict[int, ScannedPage]:
    """`is_wanted` is called between pages, and raises to give up."""
    if len(needed.pages) > limits.max_scanned_pages:
        raise Unreadable("too_many_scans")
    with _starting:
        threads, workers = _pool()
    waiting, scans = deque(needed.pages), {}
    begun: deque[tuple[int, Future[Any]]] = deque()
    try:
        with progress(_("Reading the scanned pages"), len(waiting)) as advance:
            while waiting or begun:
                while waiting and len(begun) < WORKERS:
                    number = waiting.popleft()
                    begun.append((number, threads.submit(workers.call, data, number, with_strips)))
                scans[begun[0][0]] = begun[0][1].result()
                begun.popleft()
                advance(1)
                is_wanted()
    finally:
        for _number, page in begun:
            page.cancel()
    return scans


@cache
def _pool() -> tuple[ThreadPoolExecutor, Workers]:
    workers = Workers("shared.extract.ocr.recognition:read_page", WORKERS, _PAGE_LIMITS, is_occasional=True)
    return ThreadPoolExecutor(WORKERS, "ocr"), workers
