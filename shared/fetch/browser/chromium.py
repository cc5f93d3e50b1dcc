"""One browser: started when it is needed, and killed when it hangs, swells or idles.

Playwright's driver and Chromium each end when the pipe from their parent closes, so none outlives a spider.
"""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from pathlib import Path

import psutil
from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from shared.fetch.browser.results import NoBrowser

MEMORY_MB = 1024  # for any one of its processes
START_SECONDS, CLOSE_SECONDS, IDLE_SECONDS, WATCH_SECONDS = 90, 10, 60, 0.25
PAGES_PER_BROWSER = 300

# Requests are intercepted. What escapes that, such as a socket, meets a proxy that does not exist.
_NO_WAY_OUT = [
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]
_FRUGAL = ["--disable-gpu", "--disable-software-rasterizer", "--blink-settings=imagesEnabled=false"]


class Chromium:
    def __init__(self, program: Path, user_agent: str) -> None:
        self._program = program
        self._user_agent = user_agent
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self._process: psutil.Process | None = None
        self._pages = 0
        self._is_retired = False
        self._idling: asyncio.Task[None] | None = None
        self._changing = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def context(self) -> AsyncIterator[BrowserContext]:
        """A fresh one, with nothing of any other page."""
        if self._idling:
            self._idling.cancel()
        context = await self._new_context()
        watching = asyncio.create_task(self._watch_memory())
        try:
            yield context
        finally:
            watching.cancel()
            try:
                await asyncio.wait_for(context.close(), CLOSE_SECONDS)
            except Exception:  # a dead driver raises no error of Playwright's own
                await self._stop()
            self._idling = asyncio.create_task(self._stop_when_idle())

    async def retire(self) -> None:
        self._is_retired = True
        if self._idling:
            self._idling.cancel()
        await self._stop()

    async def _new_context(self) -> BrowserContext:
        self._pages += 1
        async with self._changing:
            if self._browser and self._pages % PAGES_PER_BROWSER:
                with contextlib.suppress(Exception):  # it died or hung while idle, which costs no page
                    return await asyncio.wait_for(self._context_of(self._browser), CLOSE_SECONDS)
        await self._stop()
        try:
            async with self._changing, asyncio.timeout(START_SECONDS):
                return await self._context_of(await self._start())
        except Exception as error:
            await self._stop()
            raise NoBrowser(_cause(error)) from error

    async def _context_of(self, browser: Browser) -> BrowserContext:
        return await browser.new_context(
            user_agent=self._user_agent, service_workers="block", accept_downloads=False
        )

    async def _start(self) -> Browser:
        if self._is_retired:
            raise Error("stopped")
        self._driver = await async_playwright().start()
        self._browser = await self._driver.chromium.launch(
            executable_path=self._program,
            args=_NO_WAY_OUT + _FRUGAL,
            chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root
            handle_sigint=False,
            env={name: os.environ[name] for name in ("PATH", "TMPDIR", "LANG") if name in os.environ},
        )
        session = await self._browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        self._process = psutil.Process(next(each["id"] for each in processes if each["type"] == "browser"))
        return self._browser

    async def _stop(self) -> None:
        async with self._changing:
            driver, processes = self._driver, self._processes()
            self._driver = self._browser = self._process = None
            for process in processes:
                with contextlib.suppress(psutil.Error):
                    process.kill()
            if driver:  # it removes the profile's folder
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(driver.stop(), CLOSE_SECONDS)

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(IDLE_SECONDS)
        await asyncio.shield(self._stop())

    def _processes(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            return [self._process, *self._process.children(recursive=True)] if self._process else []
        return []

    async def _watch_memory(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            for process in self._processes():
                with contextlib.suppress(psutil.Error):
                    if process.memory_info().rss > MEMORY_MB * 2**20:
                        process.kill()


def _cause(error: Exception) -> str:
    said = str(error) or type(error).__name__
    return (
        "No usable sandbox"
        if "sandboxing failed" in said or "usable sandbox" in said
        else said.split("\n")[0][:200]
    )
