"""Shows what index mode would fetch from one list page, and stores nothing."""

import contextlib
from dataclasses import dataclass, replace
from functools import partial

from shared.extract.reader import Reader
from shared.extract.reading import Link, LinkNeeds
from shared.fetch import urls
from shared.fetch.browser.gateway import Order
from shared.fetch.browser.renderer import Renderer
from shared.fetch.browser.results import DRAWN_TYPE, NoBrowser, RenderFailure
from shared.fetch.fetcher import Fetcher
from shared.fetch.named import fetch_named_by
from shared.fetch.site_rules import Rules
from shared.settings import Settings
from shared.topic import lists
from shared.topic.scope import Scope
from shared.topic.topic import Seed, Topic


@dataclass(frozen=True, slots=True)
class Preview:
    entries: list[Link]
    paging: list[Link]


def preview(seed: Seed, topic: Topic, settings: Settings, rules: Rules) -> Preview:
    with Fetcher(settings, rules) as fetcher, Reader(1, settings.read_limits()) as reader:
        reply = fetch_named_by(fetcher, seed.url, trusted=seed.source == "admin")
        read = partial(reader.read, url=reply.url, link_needs=LinkNeeds(topic.selector))
        content, rule = (
            read(reply.body, content_type=reply.content_type).content,
            rules.of(urls.host(reply.url)),
        )
        is_scripted = content.has_scripts and (rule.render or content.script_signs or not content.links)
        if is_scripted and rule.allows_rendering(settings):
            order = Order(
                reply, delay=max(settings.crawl_delay, rule.delay or 0), rules=rules, is_glance=True
            )
            with Renderer(settings, fetcher) as renderer, contextlib.suppress(NoBrowser, RenderFailure):
                content = read(renderer.draw(order).markup, content_type=DRAWN_TYPE).content
    links = lists.normalised(content.links)
    scope = Scope(replace(topic, mode="index"))
    turns = lists.paging(reply.url, links)
    entries = lists.entries(reply.url, links, by_selector=bool(topic.selector))
    return Preview(
        _distinct([link for link in entries if not link.nofollow and not scope.refusal(link.url)]),
        _distinct([link for link in links if link.url in turns]),
    )


def _distinct(links: list[Link]) -> list[Link]:
    """Each address once, with its longest anchor: a photo's link often comes before the name's."""
    best: dict[str, Link] = {}
    for link in links:
        if len(link.anchor) >= len(best.setdefault(link.url, link).anchor):
            best[link.url] = link
    return list(best.values())
