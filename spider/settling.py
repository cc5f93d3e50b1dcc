"""Writes what a visit found: the page, its links, the address's new state, and when the host may be asked."""

import logging
import time
from typing import Any

import sqlalchemy as sql

from shared.extract import unreadable
from shared.fetch import urls
from shared.fetch.failure import OF_THE_HOST, PASSING, FetchFailure
from shared.store import frontier, tables
from shared.store.database import upsert
from shared.store.frontier import DAY
from shared.topic.reasons import explain_host
from spider import following, page_analysis, storing
from spider.claims import Claims
from spider.fetching import Visit

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 5, 120, 1800)  # then it has failed, until the next day
FAILURES_TO_SUSPEND = 3
FIRST_SUSPENSION, LONGEST_PAUSE = 15, DAY  # each suspension is four times the last
RESCORE_EVERY = 3  # lessons
PORTAL_LINKS = 15  # a page with this many links is more than its sign-in box

_OUT_OF_REACH = {"other_site", "excluded", "not_included", "trap"}
_FAILED = {"gone", "says_gone", "fault", "interrupted", "redirect_loop", *unreadable.REASONS}
_WALLS = {"sign_in", "captcha", "says_gone"}


def settle(connection: sql.Connection, claims: Claims, erasure_key: bytes, visit: Visit) -> str | None:
    """Returns the address's reason if it counts as a fetched page."""
    address, mission = visit.address, visit.mission
    claims.free(connection, address.host, _host_values(visit))
    if visit.failure and _blames_host(visit.failure) and not visit.failure.retry_after:
        _note_trouble(connection, visit, visit.failure)
    if not frontier.change(connection, address.id, state="waiting"):
        return None  # its topic was deleted meanwhile
    reason = None
    if visit.fetched_robots:
        _keep_robots(connection, visit)
    elif visit.failure:
        reason = _fail(connection, visit, visit.failure)
    elif visit.reason in _OUT_OF_REACH:
        frontier.change(connection, address.id, state="set_aside", reason=visit.reason)
    else:
        reason = _finish(connection, erasure_key, visit)
    frontier.refresh_queues(connection, mission.topic.id, [address.host])
    return reason if visit.reply and address.role != "sitemap" and reason != "redirected" else None


def _host_values(visit: Visit) -> dict[str, Any]:
    failure = visit.failure
    if visit.asked_at is None or (failure and failure.reason == "private_address"):
        return {}
    robots = visit.fetched_robots or visit.robots
    values: dict[str, Any] = {
        "next_at": visit.asked_at + max(visit.mission.delay, robots.delay if robots else 0)
    }
    if failure and failure.retry_after:
        until = visit.asked_at + min(failure.retry_after, LONGEST_PAUSE)
        return values | {"suspended_until": until, "reason": "retry_after", "detail": ""}
    if not failure or not _blames_host(failure):
        values |= {"failures": 0, "reason": None, "detail": None, "suspended_until": None}
    return values


def _blames_host(failure: FetchFailure) -> bool:
    return failure.reason in OF_THE_HOST or (failure.reason == "server_error" and failure.detail != "500")


def _note_trouble(connection: sql.Connection, visit: Visit, failure: FetchFailure) -> None:
    hosts = tables.hosts
    this_host = hosts.update().where(hosts.c.host == visit.address.host).returning(hosts)
    noted = this_host.values(failures=hosts.c.failures + 1, reason=failure.reason, detail=failure.detail)
    host = connection.execute(noted).one()
    if host.failures >= FAILURES_TO_SUSPEND:
        pause = min(FIRST_SUSPENSION * 4 ** min(host.failures - FAILURES_TO_SUSPEND, 10), LONGEST_PAUSE)
        host = connection.execute(this_host.values(suspended_until=time.time() + pause)).one()
        log.warning("%s", explain_host(host))


def _keep_robots(connection: sql.Connection, visit: Visit) -> None:
    assert visit.fetched_robots
    values = {"rules": visit.fetched_robots.rules, "fetched_at": visit.fetched_robots.fetched_at}
    keep = upsert(connection, tables.robots).on_conflict_do_update(index_elements=["origin"], set_=values)
    connection.execute(keep, values | {"origin": urls.origin(visit.address.url)})


def _fail(connection: sql.Connection, visit: Visit, failure: FetchFailure) -> str | None:
    """An outage removes nothing: the store is not touched."""
    address, now = visit.address, time.time()
    said = {"reason": failure.reason, "detail": failure.detail.replace("\x00", "")}
    if failure.reason in PASSING and address.attempts < len(RETRY_SECONDS):
        retry_at = now + RETRY_SECONDS[address.attempts]
        frontier.change(connection, address.id, attempts=address.attempts + 1, due_at=retry_at, **said)
        return None
    state = "done" if failure.reason == "not_a_document" else "failed"
    due_at = now + DAY if failure.reason in PASSING else _next_visit(visit)
    frontier.change(connection, address.id, state=state, attempts=0, due_at=due_at, **said)
    _learn(connection, visit, 0.0)
    return failure.reason


def _next_visit(visit: Visit) -> float | None:
    days = visit.mission.topic.recrawl_days
    return time.time() + days * DAY if days else None


def _finish(connection: sql.Connection, erasure_key: bytes, visit: Visit) -> str:
    address = visit.address
    reason, detail = storing.store(connection, erasure_key, visit)
    if reason == "redirected" and address.hops >= following.MAX_HOPS:
        reason = "redirect_loop"
    state = "failed" if reason in _FAILED else "done"
    visited_at = time.time() if visit.reply and reason != "redirected" else address.visited_at
    frontier.change(
        connection,
        address.id,
        state=state,
        reason=reason,
        detail=detail,
        attempts=0,
        due_at=_next_visit(visit),
        visited_at=visited_at,
    )
    if reason == "redirected":
        following.follow_redirect(connection, visit.mission, address, detail)
    elif visit.reply:
        _learn(connection, visit, _follow_links(connection, visit, reason))
    return reason


def _follow_links(connection: sql.Connection, visit: Visit, reason: str) -> float:
    """Returns what the visit was worth, from 0 to 1."""
    address, mission = visit.address, visit.mission
    on_topic = bool(visit.verdict and visit.verdict.on_topic)
    if visit.sitemap and address.hops < following.MAX_HOPS:
        leads = list(page_analysis.of_sitemap(visit.sitemap, mission.scope))
        return following.follow(connection, mission, address, leads, on_topic=False, is_new=True)
    if not visit.reading:
        return 0.0
    content = visit.reading.content
    if reason in _WALLS and (reason == "says_gone" or len(content.links) < PORTAL_LINKS):
        return 0.0
    if address.role == "seed" and not content.text:
        for link in content.links:  # a seed may redirect by meta refresh too
            if link.kind == "refresh" and (target := urls.normalise(link.url)) and target != address.url:
                following.follow_redirect(connection, mission, address, target)
    if visit.robots:
        following.offer_sitemaps(connection, mission, address, visit.robots)
    is_new = mission.traps.observe(address.url, content) or address.role == "seed"
    leads = list(page_analysis.of_page(address.url, address.role, content, mission.topic, mission.scope))
    as_a_hub = following.follow(connection, mission, address, leads, on_topic=on_topic, is_new=is_new)
    return 1.0 if on_topic and reason != "copy" else as_a_hub


def _learn(connection: sql.Connection, visit: Visit, worth: float) -> None:
    address, model = visit.address, visit.mission.model
    if address.features and visit.reply and not address.visited_at:
        model.learn(address.features.split(), worth)
        if model.lessons % RESCORE_EVERY == 0:
            following.rescore(connection, visit.mission)
