"""Shows what index mode would fetch from one list page, and stores nothing."""

from dataclasses import dataclass, replace

from shared.extract.reader import Reader
from shared.extract.reading import Link, LinkNeeds
from shared.fetch.named import fetch_named
from shared.settings import Settings
from shared.topic import lists
from shared.topic.scope import Scope
from shared.topic.topic import Seed, Topic


@dataclass(frozen=True, slots=True)
class Preview:
    entries: list[Link]
    paging: list[Link]


def preview(seed: Seed, topic: Topic, settings: Settings) -> Preview:
    reply = fetch_named(seed.url, settings, trusted=seed.source == "admin")
    with Reader(1, settings.read_limits()) as reader:
        content = reader.read(
            reply.body, url=reply.url, content_type=reply.content_type, link_needs=LinkNeeds(topic.selector)
        ).content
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
