"""Puts a visit's links into the frontier, each with its priority or its reason for being set aside."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sql

from shared.extract.reading import Content, Link, name_mark
from shared.fetch import urls
from shared.fetch.downloads import named_as_other_download, named_as_picture
from shared.fetch.robots import Robots
from shared.store import erasures, frontier, topics
from shared.store.frontier import Offer
from shared.store.replanting import marks_of
from shared.store.tables import addresses
from spider import link_scoring, page_analysis, traps
from spider.link_features import ParentKind, folders_above, home_over
from spider.link_prediction import is_promising, promises_a_document
from spider.page_analysis import Lead, Sitemap
from spider.topic_crawl import TopicCrawl

MAX_STEPS = 4  # off-topic pages in a row: university, list of schools, school, its overview
MAX_HOPS = 8  # redirects in a row
MAX_SITEMAPS = 50  # named by one robots.txt
SITEMAP_PRIORITY = 0.3
SUB_PAGE_PRIORITY = 0.02
HUB_WORTH, HUB_LINKS = 0.9, 5  # what an off-topic page is worth with this many good new links

_KEEP_LINKS = sql.text(
    "INSERT INTO links (source_id, targets, other_sites) VALUES (:source, :targets, :sites) "
    "ON CONFLICT (source_id) DO UPDATE "
    "SET targets = excluded.targets, other_sites = COALESCE(excluded.other_sites, links.other_sites)"
)


@dataclass(frozen=True, slots=True)
class Follower:
    """Follows what one address leads to."""

    connection: sql.Connection
    erasure_key: bytes
    crawl: TopicCrawl
    parent: sql.Row[Any]

    def page(self, content: Content, *, on_topic: bool, is_new: bool) -> float:
        """Returns the page's worth as a way to the topic, from 0 to HUB_WORTH."""
        crawl, parent = self.crawl, self.parent
        links = page_analysis.links_of(content, crawl.topic)
        kind = crawl.model.features.parent_kind(on_topic, links)
        fresh: dict[int, Link] = {}
        targets: list[int] = []
        if crawl.topic.mode != "index":  # there, what a link is depends on the others around it
            fresh, targets = crawl.dupefilter.sift(links, (kind, 0 if on_topic else parent.steps, is_new))
            links = list(fresh.values())
        leads = list(page_analysis.of_page(parent.url, parent.role, links, crawl.topic, crawl.scope))
        ids, worth = self._follow(leads, kind, is_new)
        if crawl.topic.preset == "talent" and not crawl.model.is_idle and not content.nofollow:
            self._guess(on_topic)
        # A link back to its own page was passed over, though from the next page it will count.
        crawl.dupefilter.note(fresh, ids | {parent.url: parent.id})
        unfollowed = (link.url for link in links if link.url not in ids and crawl.topic.mode == "vertical")
        self._keep_links([*targets, *ids.values()], unfollowed)
        return worth

    def sub_pages(self, written: list[str]) -> None:
        """A person's own. They wait behind every promising link, so a small budget still brings people."""
        crawl, parent = self.crawl, self.parent
        if crawl.topic.preset != "talent":
            return
        found = (url for url in map(urls.normalise, written) if url and url != parent.url)
        allowed = [url for url in dict.fromkeys(found) if not crawl.scope.refusal(url, by_patterns=True)]
        ids, _ = self._offer([Offer(url, SUB_PAGE_PRIORITY) for url in allowed])
        frontier.claim_parts(self.connection, crawl.topic.id, parent.id, ids.values())

    def sitemap(self, sitemap: Sitemap) -> float:
        ids, worth = self._follow(list(page_analysis.of_sitemap(sitemap, self.crawl.scope)), "off", True)
        self._keep_links(ids.values())
        return worth

    def redirect(self, target: str) -> None:
        """The target takes the source's place in the queue, so robots.txt and the delay hold at every hop."""
        source, crawl, topic = self.parent, self.crawl, self.crawl.topic
        if source.role == "seed":
            topics.note_landing(self.connection, topic.id, source.url, target)
            landed = (
                replace(seed, landing=target) if source.url in (seed.url, seed.landing) else seed
                for seed in topic.seeds
            )
            crawl.take_landings(replace(topic, seeds=tuple(landed)))
        elif crawl.scope.refusal(target, by_patterns=source.role == "page") or (
            source.role != "sitemap" and named_as_other_download(target)
        ):
            self._keep_links([], [target])
            return
        heir = Offer(
            target,
            min(source.priority, frontier.SEED_PRIORITY),
            source.role,
            features=source.features,
            steps=source.steps,
            hops=source.hops + 1,
            stale=source.stale,
            link_mark=source.link_mark,
        )
        ids, added = self._offer([heir])
        self._keep_links(ids.values())
        if not added:  # a site that sets a cookie sends us back to where we were
            c = addresses.c
            went_round = c.url == target, c.state == "done", c.reason == "redirected"
            frontier.requeue(self.connection, topic.id, *went_round, hops=heir.hops)

    def sitemaps_of(self, robots: Robots) -> None:
        """Those that robots.txt names; for a seed's host that names none, the usual address."""
        crawl, origin = self.crawl, urls.origin(self.parent.url)
        if origin in crawl.mapped_origins or crawl.topic.mode == "index":
            return
        if not crawl.scope.is_on_site(self.parent.url):
            return
        crawl.mapped_origins.add(origin)
        offers = []
        for written in robots.sitemaps[:MAX_SITEMAPS] or ["/sitemap.xml"] * (self.parent.role == "seed"):
            if (url := urls.joined(origin, written)) and crawl.scope.is_on_site(url):
                offers.append(Offer(url, SITEMAP_PRIORITY, "sitemap"))
        self._offer(offers)

    def _guess(self, on_topic: bool) -> None:
        """Over a person's page may be a roster; over any page in someone's folder, their home page."""
        here, home = self.parent.url, home_over(self.parent.url)
        is_inner = home and "inner" in self.parent.features.split()
        above = folders_above(here) if on_topic else [home] if home and is_inner else []
        guesses = [url for url in above if url not in self.crawl.guessed]
        self.crawl.guessed.update(guesses, [home] if home else [])
        leads = [Lead(Link(url), "page", "above") for url in guesses if not self.crawl.scope.refusal(url)]
        self._follow(leads, "on", True)

    def _follow(self, leads: Sequence[Lead], kind: ParentKind, is_new: bool) -> tuple[dict[str, int], float]:
        """The ids of the addresses that are linked to, nofollow aside, and the worth of the new ones."""
        crawl, model = self.crawl, self.crawl.model
        ids: dict[str, int] = {}
        if not model.is_idle:  # describing a link is dear, and wasted on one that has had its turn
            ids = frontier.past_waiting(self.connection, crawl.topic.id, {lead.link.url for lead in leads})
        best: dict[str, Offer] = {}
        for lead in leads:
            if lead.link.url not in ids:
                new = self._offer_for(lead, kind, is_new)
                if named_as_picture(new.url) and not promises_a_document(
                    new.features.split(), in_a_picture=True
                ):
                    continue
                old = best.setdefault(new.url, new)
                old.link_mark = new.link_mark = old.link_mark or new.link_mark  # a portrait links there too
                if (new.state == "waiting", new.priority) > (old.state == "waiting", old.priority):
                    best[new.url] = new
        dupefilter, added = self._offer(list(best.values()))
        followed = {lead.link.url for lead in leads if not lead.link.nofollow}
        good = sum(best[url].priority >= 0.5 * crawl.scope.nearness(url) for url in added)
        linked = {url: each for url, each in (ids | dupefilter).items() if url in followed}
        return linked, HUB_WORTH * min(1.0, good / HUB_LINKS)

    def _offer_for(self, lead: Lead, kind: ParentKind, is_new: bool) -> Offer:
        crawl, model, parent, url = self.crawl, self.crawl.model, self.parent, lead.link.url
        if lead.role == "sitemap":
            return Offer(url, SITEMAP_PRIORITY, "sitemap", hops=parent.hops + 1)
        features = [] if model.is_idle else model.features.of(parent.url, parent.id, kind, lead)
        if features and parent.role == "seed" and crawl.scope.is_on_site(url):
            features.append("seed's")
        is_step = lead.relation == "other" and not model.is_idle and not is_promising(features)
        steps = 0 if kind == "on" else parent.steps + is_step
        priority, is_unlikely = link_scoring.place(crawl, url, features, not is_new)
        # Entries go before the list's next page, so that a small budget brings records.
        priority *= 0.9 if lead.role == "list" else 1
        offer = Offer(url, priority, lead.role, features=" ".join(features), steps=steps, stale=not is_new)
        if crawl.topic.preset == "talent":
            offer.link_mark = name_mark(lead.link.anchor)
        if lead.link.nofollow and lead.role != "list":
            offer.state, offer.reason = "set_aside", "nofollow"
        elif steps > MAX_STEPS:
            offer.state, offer.reason = "set_aside", "too_far"
        elif traps.repeats_itself(url) or (offer.stale and crawl.traps.has_run_dry(url)):
            offer.state, offer.reason = "set_aside", "trap"
        elif is_unlikely:
            offer.state, offer.reason = "set_aside", "low_score"
        return offer

    def _offer(self, offers: Sequence[Offer]) -> tuple[dict[str, int], list[str]]:
        """An erased person's address may spell their name, so it never enters the frontier."""
        if not offers:
            return {}, []
        bars = erasures.suppressed(self.connection, self.erasure_key, [each.url for each in offers])
        allowed = (each for each in offers if bars.get(each.url) != "erased")
        return frontier.offer(self.connection, self.crawl.topic.id, self.parent.id, allowed)

    def _keep_links(self, targets: Iterable[int], unfollowed: Iterable[str] = ()) -> None:
        others = set(targets) - {self.parent.id}
        packed = struct.pack(f"<{len(others)}q", *others)
        sites = marks_of(set(map(urls.site, unfollowed)) - self.crawl.scope.sites) or None
        self.connection.execute(_KEEP_LINKS, {"source": self.parent.id, "targets": packed, "sites": sites})
