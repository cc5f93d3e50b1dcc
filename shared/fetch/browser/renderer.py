"""Draws pages for any number of threads. Nothing starts, or is imported, before the first page."""

import asyncio
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Self

from shared.fetch.browser.gateway import Gateway, Memory, Order, Part
from shared.fetch.browser.program import find_chromium
from shared.fetch.browser.results import Drawn, NoBrowser
from shared.fetch.fetcher import Fetcher
from shared.settings import Settings

if TYPE_CHECKING:
    from shared.fetch.browser.chromium import Chromium

BROWSERS = 2  # each draws one page at a time, so that its death costs no other
RETRY_SECONDS = 600  # after a browser could not start


class Renderer:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self.program = find_chromium(settings)
        self._settings = settings
        self._fetcher = fetcher
        self._memory = Memory()
        self._browsers: list[Chromium] = []
        self._free: asyncio.LifoQueue[Chromium] = asyncio.LifoQueue()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()
        self._fault, self._retry_at = "", 0.0

    @property
    def pressed_at(self) -> float:
        """When a page last answered a press, by the monotonic clock."""
        return self._memory.pressed_at

    def draw(self, order: Order) -> Drawn:
        """Raises `RenderFailure` for a fault of the page, and `NoBrowser` for one of this machine."""
        with self._lock:
            if not self.program or time.monotonic() < self._retry_at:
                raise NoBrowser(self._fault)
            self._loop = self._loop or self._start(self.program)
            drawing = asyncio.run_coroutine_threadsafe(self._draw(order), self._loop)
        try:
            return drawing.result()
        except NoBrowser as error:
            self._fault, self._retry_at = error.cause, time.monotonic() + RETRY_SECONDS
            raise

    def script(self, order: Order, url: str) -> bytes | None:
        """One of a page's files, with no browser. Empty if a browser would get none, and None if unsure."""
        gateway = Gateway(self._fetcher, order, self._memory)
        gateway.before_press("site")
        reply = gateway.answer(Part(url, "script", "GET", {"accept": "*/*"}, None))
        return None if gateway.trouble else reply.body if reply and reply.status == 200 else b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.program = None
            if self._loop:
                asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
                self._loop.call_soon_threadsafe(self._loop.stop)

    def _start(self, program: Path) -> asyncio.AbstractEventLoop:
        from shared.fetch.browser.chromium import Chromium

        self._browsers = [Chromium(program, self._fetcher.user_agent) for _ in range(BROWSERS)]
        for browser in self._browsers:
            self._free.put_nowait(browser)
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, name="renderer", daemon=True).start()
        return loop

    async def _draw(self, order: Order) -> Drawn:
        from shared.fetch.browser.drawing import draw

        browser = await self._free.get()
        gateway = Gateway(self._fetcher, order, self._memory)
        try:
            return await draw(browser, gateway, self._settings)
        finally:
            gateway.close()
            self._free.put_nowait(browser)

    async def _close(self) -> None:
        await asyncio.gather(*(browser.retire() for browser in self._browsers))
