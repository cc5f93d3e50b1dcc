"""Keeps the rules for sites, and brings the frontier into line with them."""

from dataclasses import asdict

import sqlalchemy as sql

from shared.fetch import urls
from shared.fetch.site_rules import Rule, Rules, covers
from shared.store import frontier
from shared.store.database import batches, upsert
from shared.store.tables import addresses, hosts, robots, topics
from shared.store.tables.sources import site_rules

LEAST_PAUSE = 30  # that is left of a long delay when it is lifted: robots.txt may ask for one too


def typed_site(text: str) -> str:
    """The site that a person named, by its name or by any address on it."""
    text = text.strip().lstrip("*.")
    if "://" in text:
        return urls.host(urls.typed_url(text))
    return urls.host(urls.typed_url(f"http://{text}"))


def rules(connection: sql.Connection) -> Rules:
    rows = connection.execute(site_rules.select().order_by(site_rules.c.site))
    return Rules(Rule(**row._mapping) for row in rows)


def keep(connection: sql.Connection, rule: Rule) -> None:
    """The site's records stay as they are."""
    _replace(connection, rule.site, rule)


def lift(connection: sql.Connection, site: str) -> None:
    _replace(connection, site, None)


def _replace(connection: sql.Connection, site: str, rule: Rule | None) -> None:
    old = rules(connection).of(site)
    old_delay = old.delay
    connection.execute(site_rules.delete().where(site_rules.c.site == site))
    # A rule that says nothing is of use only as an exception to its domain's.
    if rule and (rule != Rule(site) or rules(connection).of(site) != rule):
        connection.execute(upsert(connection, site_rules).on_conflict_do_nothing(), asdict(rule))
    in_force, names = rules(connection), hosts_of(connection, site)
    closed = [host for host in names if in_force.of(host).blocked]
    for topic_id in _locked_topics(connection):
        for batch in batches(closed):
            frontier.set_aside(connection, topic_id, batch, "blocked")
        for batch in batches(set(names).difference(closed)):
            was_blocked = addresses.c.state == "set_aside", addresses.c.reason == "blocked"
            frontier.requeue(connection, topic_id, addresses.c.host.in_(batch), *was_blocked, reason="queued")
    if in_force.of(site).render not in (old.render, False):
        fetch_afresh(connection, site)
    if old_delay:  # a long pause that the old rule began ends with it
        for batch in batches(names):
            paused = hosts.update().where(hosts.c.host.in_(batch), hosts.c.delay == old_delay)
            shorter = max(in_force.of(site).delay or 0, min(old_delay, LEAST_PAUSE))
            connection.execute(paused.values(next_at=hosts.c.next_at - old_delay + shorter, delay=shorter))


def fetch_afresh(connection: sql.Connection, site: str) -> int:
    """Queue the site's robots.txt and every visited address first. Returns how many of those there are."""
    queued, topic_ids = 0, _locked_topics(connection)
    in_force = rules(connection)
    for batch in batches(host for host in hosts_of(connection, site) if not in_force.of(host).blocked):
        tried = addresses.c.state.in_(["done", "failed"]) | (
            (addresses.c.state == "waiting") & (addresses.c.attempts > 0)
        )
        for topic_id in topic_ids:
            queued += frontier.requeue(
                connection,
                topic_id,
                addresses.c.host.in_(batch),
                tried,
                priority=frontier.AFRESH_PRIORITY,
                hops=0,
            )
        origins = [f"{scheme}://{host}" for host in batch for scheme in ("http", "https")]
        connection.execute(robots.update().where(robots.c.origin.in_(origins)).values(fetched_at=0))
        frontier.lift_suspensions(connection, hosts.c.host.in_(batch))
    return queued


def hosts_of(connection: sql.Connection, site: str) -> list[str]:
    alike = sql.select(hosts.c.host).where(hosts.c.host.contains(site, autoescape=True))
    return [host for host in connection.scalars(alike) if covers(site, host)]


def _locked_topics(connection: sql.Connection) -> list[int]:
    every = connection.scalars(sql.select(topics.c.id).order_by(topics.c.id)).all()
    return [topic_id for topic_id in every if frontier.lock(connection, topic_id)]
