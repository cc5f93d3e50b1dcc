"""Step 2 again, in a browser, for the pages that need one."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from shared.extract.reading import Reading
from shared.fetch.browser.gateway import Order
from shared.fetch.browser.renderer import Renderer
from shared.fetch.browser.results import DRAWN_TYPE, NoBrowser, RenderFailure
from shared.fetch.fetcher import Fetcher
from shared.fetch.site_rules import Rules
from shared.settings import Settings
from shared.topic.reasons import RENDERED, browser_advice
from spider import soft_errors
from spider.render_policy import RenderPolicy, gain, is_sure
from spider.script_files import ScriptFiles

if TYPE_CHECKING:
    from spider.fetching import Visit

log = logging.getLogger(__name__)

LONGEST_PAUSE = 10  # where the delay is longer, reading a site's scripts first takes too long

Read = Callable[[bytes, str | None], Reading]


@dataclass(frozen=True, slots=True)
class _Page:
    visit: "Visit"
    plain: Reading
    signs: list[str]
    # What plain HTTP gave must not be stored: it is nothing, or less than the store has.
    is_useless: bool


class Rendering:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self.renderer = Renderer(settings, fetcher)
        self.rules = Rules()
        self.drawn_hosts: set[str] = set()
        self._settings = settings
        self._policy = RenderPolicy()
        self._files = ScriptFiles()
        self._told = ""

    def is_possible_on(self, host: str) -> bool:
        return bool(self.renderer.program) and self.rules.of(host).allows_rendering(self._settings)

    def improved(self, visit: "Visit", plain: Reading, read: Read) -> Reading:
        """The better of the page as sent and as drawn. Sets the visit's reason if neither may be stored."""
        content, address = plain.content, visit.address
        if not content.has_scripts:
            return plain
        notice = soft_errors.of_page(plain)
        if notice not in (None, "needs_scripts"):
            return plain
        is_shell = bool(notice and (content.script_signs or not content.links))
        signs = ["shell"] if is_shell else content.script_signs
        if not (is_shell or visit.rule.render) and self.is_possible_on(address.host):
            signs = self._files.signs(content, partial(self._script, visit))
        is_due = address.rendering in RENDERED or ("#" in address.url and bool(signs))
        page = _Page(visit, plain, signs, is_shell or address.rendering in RENDERED)
        try:
            if not self.is_possible_on(address.host):
                raise NoBrowser
            if visit.rule.render or is_due or self._policy.wants(address.url, signs):
                return self._drawn(page, read)
        except NoBrowser as error:
            if error.cause and error.cause != self._told:
                self._told = error.cause
                log.warning("%s", browser_advice(self._settings, error.cause))
            if is_due or any(map(is_sure, signs)):
                visit.rendering, visit.detail = "needed", error.cause
            _give_up(page, "needs_scripts")
        except RenderFailure:
            self._policy.learn(address.url, signs, set())
            _give_up(page, "render_failed")
        if notice and not visit.reason:
            visit.reason = "no_text"
        return plain

    def _order(self, visit: "Visit") -> Order:
        assert visit.reply and visit.robots
        return Order(visit.reply, visit.robots, visit.delay, self.rules)

    def _script(self, visit: "Visit", url: str) -> bytes | None:
        if (order := self._order(visit)).delay > LONGEST_PAUSE:
            return None
        try:
            return self.renderer.script(order, url)
        finally:
            visit.requested_at = time.time()

    def _drawn(self, page: _Page, read: Read) -> Reading:
        visit, plain = page.visit, page.plain
        self.drawn_hosts.add(visit.address.host)
        try:
            drawn = self.renderer.draw(self._order(visit))
        finally:
            visit.requested_at = time.time()
        reading = read(drawn.markup, DRAWN_TYPE)
        gained = gain(plain.content, reading.content)
        is_lacking = not gained or not reading.content.text or visit.address.rendering in RENDERED
        if drawn.trouble and (drawn.trouble.retry_after or (page.is_useless and is_lacking)):
            raise drawn.trouble
        has_paid = self._policy.learn(visit.address.url, page.signs, gained)
        visit.to_render = self._policy.missed(visit.address.url, page.signs)
        if not gained:
            if "shell" in page.signs:
                visit.reason = "draws_on_refused" if drawn.refused else "no_text"
                visit.detail = drawn.refused[0][:300] if drawn.refused else ""
            return plain
        if has_paid or page.is_useless:
            visit.rendering = "rendered" if drawn.is_whole else "cut_short"
        content = reading.content
        content.noindex |= plain.content.noindex
        content.nofollow |= plain.content.nofollow
        content.links += [link for link in plain.content.links if link.kind != "anchor" or link.rel_next]
        if content.canonical == plain.content.canonical and (page.is_useless or "#" in content.url):
            content.canonical = None  # one shell serves all of a site's pages
        return reading


def _give_up(page: _Page, reason: str) -> None:
    if page.is_useless:
        page.visit.reason = reason
        page.visit.rendering = page.visit.address.rendering or page.visit.rendering
