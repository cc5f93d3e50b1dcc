"""Draws one page: waits for its scripts, then presses its pager, tabs and cards. See also `page.js`."""

import asyncio
import contextlib
import html
import json
import re
import threading
import time
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from playwright.async_api import BrowserContext, CDPSession, Error, Route

from shared.fetch import urls
from shared.fetch.browser.chromium import Chromium
from shared.fetch.browser.gateway import Gateway, Part, Source
from shared.fetch.browser.results import Drawn, RenderFailure
from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Reply
from shared.privacy.emails import EMAIL
from shared.settings import Settings

MOST_TURNS = 500  # of a page's pagers
MOST_SECONDS = 300  # of pressing, the pauses that a site is owed aside
LONGEST_PAUSE = 60  # where the delay is longer, nothing is pressed
FIRST_TIMERS_MS, LATER_TIMERS_MS = 3000, 1000  # the longest timer that is waited for
PATIENCE = 0.7  # the share of a step's time that is spent waiting for replies
MOST_ROUNDS = 12  # of requests that lead to requests
DUDS = 2  # cards in a row that lead nowhere, after which their like are left alone

_POLICY = "img-src 'none'; media-src 'none'; font-src 'none'; object-src 'none'; form-action 'none'"
_PASSED_BACK = re.compile(r"content-type|set-cookie|access-control-.*|x-(?!frame|content).*|link")

Press = tuple[str, str]  # the kind of control, and its label


async def draw(chromium: Chromium, gateway: Gateway, settings: Settings) -> Drawn:
    async with chromium.context() as context:
        drawing = _Drawing(gateway, settings)
        try:
            await drawing.open(context)
            await drawing.explore()
        except Exception as error:  # a page can make anything of what it is asked, or take the driver down
            if not drawing.markup:
                raise RenderFailure from error
    markup = _without_hidden_addresses(drawing.markup, gateway.bodies).encode(errors="ignore")
    return Drawn(markup, drawing.is_whole, gateway.refused, gateway.trouble)


class _Drawing:
    _session: CDPSession

    def __init__(self, gateway: Gateway, settings: Settings) -> None:
        self.markup = ""
        self.is_whole = False
        self._gateway = gateway
        self._document = gateway.order.document
        self._seconds = settings.fetch_seconds + gateway.order.delay  # for each step
        self._most_characters = settings.max_file_mb * 2**20 // 3
        self._pending: set[object] = set()
        self._requests = self._turns = 0
        self._sent_to: list[str] = []
        self._waiting: list[str] = []  # cards that lead nowhere but ask for data: filters, or pop-ups
        self._unfolded: set[str] = set()
        self._is_served = False
        self._ends_at = 0.0
        self._ended: asyncio.Future[None] = asyncio.Future()

    async def open(self, context: BrowserContext) -> None:
        url = self._document.url
        async with asyncio.timeout(self._seconds):
            await context.add_init_script(_helper())
            await context.route("**/*", self._route)
            for name, value in self._gateway.fetcher.cookies(url).items():
                with contextlib.suppress(Error):
                    await context.add_cookies([{"name": name, "value": value, "url": f"{urls.origin(url)}/"}])
            page = await context.new_page()
            page.on("crash", self._end)
            page.on("close", self._end)
            self._session = await context.new_cdp_session(page)
            self._session.on("Network.requestWillBeSent", self._note_request)
            for event in "Network.loadingFinished", "Network.loadingFailed":
                self._session.on(event, lambda said: self._pending.discard(said["requestId"]))
            await self._session.send("Network.enable")
            await page.goto(url, wait_until="commit", timeout=0)
        await self._settle(FIRST_TIMERS_MS)
        await self._call("keep", self._sent_to[-1:])
        await self._snapshot()

    async def explore(self) -> None:
        if self._gateway.order.delay > LONGEST_PAUSE:
            return
        self._ends_at = time.monotonic() + MOST_SECONDS
        try:
            tabs = await self._call("labels", "tab")
            await self._walk([])
            for _group, label in tabs:
                if self._is_menu_item(label) or not await self._press(("tab", label), "site"):
                    continue
                if not await self._has_led_away(label) and await self._call("gather", label):
                    await self._walk([("tab", label)])
            while self._waiting:
                label = self._waiting.pop(0)
                if await self._press(("card", label), "queries") and await self._call("gather", ""):
                    await self._walk([("card", label)])
            self.is_whole = not (self._turns and self._gateway.trouble)
        except _Enough:
            self.is_whole = self._gateway.is_spent and not self._turns
        await self._snapshot()

    async def _walk(self, trail: list[Press]) -> None:
        """Through the list that `trail` has opened."""
        await self._open_cards(trail)
        if self._gateway.order.is_glance:
            raise _Enough
        while await self._press(("next", ""), "site") and await self._call("gather", ""):
            self._turns += 1
            if self._turns >= MOST_TURNS:
                raise _Enough
            if self._turns.bit_count() == 1:  # should the page hang, this much is kept
                await self._snapshot()
            await self._open_cards(trail := [*trail, ("next", "")])
        await self._call("leadOn", self._sent_to[-1:])  # "next" may go to another address

    async def _open_cards(self, trail: list[Press]) -> None:
        """Learn where they lead. No request goes out for a card, so pressing one changes nothing."""
        duds: dict[str, int] = {}
        cards, asking = await self._call("labels", "card"), set()
        for group, label in cards:
            if duds.get(group, 0) >= DUDS or self._is_menu_item(label) or label in self._unfolded:
                continue
            if not await self._press(("card", label), "memory"):
                continue
            has_asked = self._gateway.has_asked
            duds[group] = 0 if await self._has_led_away(label) else duds.get(group, 0) + 1
            if has_asked and duds[group]:
                asking.add(group)
            for press in trail:  # coming back may have reset the list
                if await self._call("shows", label):
                    break
                await self._press(press, "memory_first")
            await self._call("mark")
        self._waiting += [label for group, label in cards if group in asking and duds[group]]
        self._unfolded.update(self._waiting)

    def _is_menu_item(self, label: str) -> bool:
        """Whether it led to one and the same place from two other pages."""
        led_to = self._gateway.memory.led_to.get((urls.host(self._document.url), label), [])
        return len(led_to) == 2 and len(set(led_to)) == 1

    async def _has_led_away(self, label: str) -> bool:
        """If so, the place is noted as a link, and the page is brought back."""
        self._gateway.before_press("memory_first")
        if not (target := await self._call("comeBack", self._sent_to[-1:])):
            return False
        led_to = self._gateway.memory.led_to
        if len(led_to) > 20_000:
            led_to.clear()
        key = urls.host(self._document.url), label
        led_to[key] = [*led_to.get(key, [])[-1:], str(target)[: urls.MAX_LENGTH]]
        await self._settle(LATER_TIMERS_MS)
        await self._call("mark")
        return True

    async def _press(self, press: Press, source: Source) -> bool:
        if is_live := source in ("site", "queries"):
            self._ends_at += self._gateway.order.delay
        if time.monotonic() > self._ends_at or self._gateway.is_spent:
            raise _Enough
        self._gateway.before_press(source)
        self._sent_to.clear()
        if not await self._call("press", *press):
            return False
        await self._settle(LATER_TIMERS_MS if is_live else 0)
        return True

    async def _settle(self, timers_ms: int) -> None:
        """A page that never stops asking, or asks what is never answered, is taken as it stands."""
        gives_up_at = time.monotonic() + self._seconds * PATIENCE
        for _ in range(MOST_ROUNDS):
            awaited = set(self._pending)
            while awaited & self._pending and not (self._ended.done() or self._gateway.is_spent):
                if time.monotonic() > gives_up_at:
                    self._gateway.trouble = FetchFailure("timeout", f"{self._seconds * PATIENCE:g}")
                    self._pending.clear()
                await asyncio.sleep(0.02)
            before = self._requests
            await self._call("settled", timers_ms)
            is_quiet = not self._pending and self._requests == before
            if is_quiet or self._gateway.is_spent or time.monotonic() > gives_up_at:
                return

    async def _snapshot(self) -> None:
        self.markup = str(await self._call("markup", self._most_characters))[: self._most_characters]

    async def _call(self, name: str, *arguments: object) -> Any:
        expression = f"__bole.{name}(...{json.dumps(arguments)})"
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        call = asyncio.ensure_future(self._session.send("Runtime.evaluate", options))
        awaited: list[asyncio.Future[Any]] = [call, self._ended]
        try:
            await asyncio.wait(awaited, timeout=self._seconds, return_when=asyncio.FIRST_COMPLETED)
            if not call.done():
                raise TimeoutError
        finally:
            call.cancel()
        if fault := call.result().get("exceptionDetails"):
            raise Error(str(fault))
        return call.result()["result"].get("value")

    def _end(self, _page: object) -> None:
        if not self._ended.done():
            self._ended.set_result(None)

    def _note_request(self, said: dict[str, Any]) -> None:
        if said.get("loaderId") and said.get("type") in ("Script", "XHR", "Fetch"):
            self._pending.add(said["requestId"])
            self._requests += 1

    async def _route(self, route: Route) -> None:
        request = route.request
        with contextlib.suppress(Error):  # the page is gone
            if request.is_navigation_request():
                await self._navigate(route)
            elif request.resource_type == "stylesheet":  # a page may wait for one, but needs none
                await route.fulfill(content_type="text/css", headers={"access-control-allow-origin": "*"})
            else:
                headers, data = await request.all_headers(), request.post_data_buffer
                part = Part(request.url, request.resource_type, request.method, headers, data)
                reply = await self._answer(part) if self._gateway.admits(part) else None
                await (_fulfil(route, reply, {}) if reply else route.abort())

    async def _navigate(self, route: Route) -> None:
        """Any other page waits its turn in the frontier. Status 204 leaves the browser where it is."""
        if not self._is_served:
            self._is_served = True
            await _fulfil(route, self._document, {"content-security-policy": _POLICY})
            return
        if route.request.method == "GET" and not route.request.frame.parent_frame:
            self._sent_to.append(route.request.url)
        await route.fulfill(status=204)

    async def _answer(self, part: Part) -> Reply | None:
        """On a thread that nothing waits for at exit, as an executor's would be."""
        answer: Future[Reply | None] = Future()
        answer.set_running_or_notify_cancel()

        def work() -> None:
            reply = None
            try:
                reply = self._gateway.answer(part)
            finally:
                answer.set_result(reply)

        self._pending.add(answer)  # a worker's requests are seen only here
        self._requests += 1
        threading.Thread(target=work, name="gateway", daemon=True).start()
        try:
            return await asyncio.wrap_future(answer)
        finally:
            self._pending.discard(answer)


class _Enough(Exception):
    """A limit on pressing is reached."""


async def _fulfil(route: Route, reply: Reply, own: dict[str, str]) -> None:
    headers = {"access-control-allow-origin": "https://nobody.invalid"}  # or Playwright would allow all
    cookies = []
    for name, value in reply.headers.items():
        if name.lower() == "set-cookie":
            cookies.append(value)
        elif _PASSED_BACK.fullmatch(name.lower()):
            headers[name.lower()] = value
    headers |= {"set-cookie": "\n".join(cookies)} if cookies else {}
    if own and "html" not in headers.get("content-type", ""):
        headers["content-type"] = "text/html"
    await route.fulfill(status=200 if own else reply.status, headers=headers | own, body=reply.body)


@cache
def _helper() -> str:
    return Path(__file__).with_name("page.js").read_text("utf-8")


def _without_hidden_addresses(markup: str, bodies: list[bytes]) -> str:
    """An e-mail address that no reply spelt out was put together by a script, to keep it from robots."""
    if not EMAIL.search(markup):
        return markup
    sent = html.unescape(unquote(b"\n".join(bodies).decode("latin-1"))).replace("\\u0040", "@").lower()
    return EMAIL.sub(lambda found: found[0] if found[0].lower() in sent else "[email protected]", markup)
