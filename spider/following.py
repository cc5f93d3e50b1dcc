"""Puts a visit's links into the frontier, each with its priority or its reason for being set aside."""

import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sql
from ada_url import join_url

from shared.fetch import urls
from shared.fetch.downloads import named_as_other_download
from shared.fetch.robots import Robots
from shared.store import frontier, topics
from shared.store.database import upsert
from shared.store.frontier import Offer
from shared.store.tables import addresses, links
from spider.link_prediction import is_promising
from spider.mission import Mission
from spider.page_analysis import Lead

MAX_STEPS = 4  # off-topic pages in a row: university, list of schools, school, its overview
MAX_HOPS = 8  # redirects in a row
STALE_FACTOR = 0.3
SITEMAP_PRIORITY = 0.3
RESCORED_AT_ONCE = 1000
HUB_WORTH, HUB_LINKS = 0.9, 5  # what an off-topic page is worth with this many good new links


def follow(
    connection: sql.Connection,
    mission: Mission,
    parent: sql.Row[Any],
    leads: Sequence[Lead],
    *,
    on_topic: bool,
    is_new: bool,
) -> float:
    """Returns the page's worth as a way to the topic, from 0 to HUB_WORTH."""
    model = mission.model
    described = (
        [[]] * len(leads) if model.is_idle else model.features.of(parent.url, parent.id, on_topic, leads)
    )
    best: dict[str, Offer] = {}
    for lead, features in zip(leads, described, strict=True):
        new = _offer(mission, parent, lead, features, on_topic, is_new)
        old = best.setdefault(new.url, new)
        if (new.state == "waiting", new.priority) > (old.state == "waiting", old.priority):
            best[new.url] = new
    ids, added = frontier.offer(connection, mission.topic.id, parent.id, best.values())
    _keep_links(
        connection,
        parent.id,
        [ids[url] for url, each in best.items() if each.reason != "nofollow" and url in ids],
    )
    good = sum(best[url].priority >= 0.5 * mission.scope.nearness(url) for url in added)
    return HUB_WORTH * min(1.0, good / HUB_LINKS)


def _offer(
    mission: Mission, parent: sql.Row[Any], lead: Lead, features: list[str], on_topic: bool, is_new: bool
) -> Offer:
    url = lead.link.url
    if lead.role == "sitemap":
        return Offer(url, SITEMAP_PRIORITY, "sitemap", hops=parent.hops + 1)
    is_step = lead.relation == "other" and not mission.model.is_idle and not is_promising(features)
    steps = 0 if on_topic else parent.steps + is_step
    priority, is_unlikely = _priority(mission, url, features, not is_new)
    # Entries go before the list's next page, so that a small budget brings records.
    offer = Offer(
        url,
        priority * (0.9 if lead.role == "list" else 1),
        lead.role,
        features=" ".join(features),
        steps=steps,
        stale=not is_new,
    )
    if lead.link.nofollow and lead.role != "list":
        offer.state, offer.reason = "set_aside", "nofollow"
    elif steps > MAX_STEPS:
        offer.state, offer.reason = "set_aside", "too_far"
    elif offer.stale and mission.traps.has_run_dry(url):
        offer.state, offer.reason = "set_aside", "trap"
    elif is_unlikely:
        offer.state, offer.reason = "set_aside", "low_score"
    return offer


def _priority(mission: Mission, url: str, features: list[str], stale: bool) -> tuple[float, bool]:
    """The link's place in the queue, and whether it scores too low to have one."""
    model, scope = mission.model, mission.scope
    score = 1.0 if model.is_idle else model.score(features)
    is_unlikely = not model.is_idle and model.sets_aside(features, score, on_site=scope.is_on_site(url))
    return score * scope.nearness(url) * (STALE_FACTOR if stale else 1), is_unlikely


def _keep_links(connection: sql.Connection, source_id: int, targets: list[int]) -> None:
    insert = upsert(connection, links)
    replacing = insert.on_conflict_do_update(
        index_elements=["source_id"], set_={"targets": insert.excluded.targets}
    )
    connection.execute(
        replacing, {"source_id": source_id, "targets": struct.pack(f"<{len(targets)}q", *targets)}
    )


def follow_redirect(connection: sql.Connection, mission: Mission, source: sql.Row[Any], target: str) -> None:
    """The target takes the source's place in the queue, so robots.txt and the delay hold at every hop."""
    topic, role = mission.topic, source.role
    if role == "seed":
        topics.note_landing(connection, topic.id, source.url, target)
        landed = (
            replace(seed, landing=target) if source.url in (seed.url, seed.landing) else seed
            for seed in topic.seeds
        )
        mission.take_landings(replace(topic, seeds=tuple(landed)))
    elif mission.scope.refusal(target, by_patterns=role == "page") or (
        role != "sitemap" and named_as_other_download(target)
    ):
        return
    priority = min(source.priority, frontier.SEED_PRIORITY)
    heir = Offer(
        target,
        priority,
        role,
        features=source.features,
        steps=source.steps,
        hops=source.hops + 1,
        stale=source.stale,
    )
    ids, added = frontier.offer(connection, topic.id, source.id, [heir])
    _keep_links(connection, source.id, list(ids.values()))
    if not added:  # a site that sets a cookie sends us back to where we were
        went_round = (
            addresses.c.url == target,
            addresses.c.state == "done",
            addresses.c.reason == "redirected",
        )
        frontier.requeue(connection, topic.id, *went_round, hops=heir.hops)


def offer_sitemaps(
    connection: sql.Connection, mission: Mission, parent: sql.Row[Any], robots: Robots
) -> None:
    """Those that robots.txt names; for a seed's host that names none, the usual address."""
    origin = urls.origin(parent.url)
    if (
        mission.topic.mode == "index"
        or origin in mission.mapped_origins
        or not mission.scope.is_on_site(parent.url)
    ):
        return
    mission.mapped_origins.add(origin)
    offers = []
    for written in robots.sitemaps[:50] or ["/sitemap.xml"] * (parent.role == "seed"):
        try:
            url = urls.normalise(join_url(origin, written))
        except ValueError:
            continue
        if url and mission.scope.is_on_site(url):
            offers.append(Offer(url, SITEMAP_PRIORITY, "sitemap"))
    frontier.offer(connection, mission.topic.id, parent.id, offers)


def rescore(connection: sql.Connection, mission: Mission) -> None:
    """Score the next stretch of waiting links with what the model knows now. Round and round it goes."""
    c = addresses.c
    stretch = (
        sql.select(c.id, c.url, c.host, c.state, c.priority, c.features, c.stale)
        # Adding to topic_id keeps the planner on the primary key, which is already in order.
        .where(
            c.id > mission.rescored_to,
            c.topic_id + 0 == mission.topic.id,
            c.reason.in_(["queued", "low_score"]),
        )
        .where(c.state != "in_progress", c.features != "", c.priority < frontier.SEED_PRIORITY)
        .order_by(c.id)
        .limit(RESCORED_AT_ONCE)
    )
    rows = connection.execute(stretch).all()
    mission.rescored_to = rows[-1].id if len(rows) == RESCORED_AT_ONCE else 0
    changes, stirred = [], set()
    for row in rows:
        priority, is_unlikely = _priority(mission, row.url, row.features.split(), row.stale)
        state, reason = ("set_aside", "low_score") if is_unlikely else ("waiting", "queued")
        if state != row.state or abs(priority - row.priority) > 0.02 * row.priority:
            changes.append({"address": row.id, "priority": priority, "state": state, "reason": reason})
            stirred.add(row.host)
    frontier.change_many(connection, changes)
    frontier.refresh_queues(connection, mission.topic.id, stirred)
