"""Writes what a visit found: the page, its links, the address's new state, and when the host may be asked."""

import logging
import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.extract import unreadable
from shared.fetch import urls
from shared.fetch.failure import OF_THE_HOST, PASSING, FetchFailure
from shared.store import frontier
from shared.store.frontier import DAY
from shared.store.tables import addresses, hosts
from shared.topic.reasons import explain_host
from spider import link_following, link_scoring, storing
from spider.fetching import Visit

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 5, 120, 1800)  # then it has failed, until the next day
FAILURES_TO_SUSPEND = 3
REFUSALS_TO_SUSPEND = 10  # most sites have a few pages that are closed to all
FIRST_SUSPENSION, LONGEST_PAUSE = 15, DAY  # each suspension is four times the last
BUSY_SECONDS = 1  # the least pause after status 429
FIRST_REREAD, REREAD_GROWTH = 120, 16  # seconds; and each wait is so many times the last
PORTAL_LINKS = 15  # a page with this many links is more than its sign-in box

_OUT_OF_REACH = {"other_site", "excluded", "not_included", "trap", "blocked"}
_FAILED = {"gone", "says_gone", "fault", "interrupted", "redirect_loop", "render_failed", *unreadable.REASONS}
_OF_THE_MACHINE = {"too_slow", "render_failed"}  # it may only have been busy, or short of memory
_WALLS = {"sign_in", "captcha", "says_gone"}


@dataclass(frozen=True, slots=True)
class Outcome:
    topic_id: int
    fetched: str | None = None  # the address's reason, if it counts as a fetched page
    failed: str | None = None  # ... and if this try failed


def host_values(run: list[Visit]) -> dict[str, Any]:
    """When the host may be asked again, and whether it is well."""
    asked_at = max(each.requested_at or 0 for each in run)
    visit = max(run, key=_gravity)
    failure, delay = visit.failure, max(each.delay for each in run)
    if not asked_at or (failure and failure.reason == "private_address"):
        return {}
    pause = max(delay, BUSY_SECONDS) if visit.reply and visit.reply.status == 429 else delay
    values: dict[str, Any] = {"delay": delay, "next_at": asked_at + pause}
    if failure and failure.retry_after:
        until = asked_at + min(failure.retry_after, LONGEST_PAUSE)
        return values | {"suspended_until": until, "reason": "retry_after", "detail": ""}
    if not _patience_with_host(visit):
        values |= {"failures": 0, "reason": None, "detail": None, "suspended_until": None}
    return values


def _gravity(visit: Visit) -> tuple[float, bool, float]:
    retry_after = visit.failure and visit.failure.retry_after
    return retry_after or 0, bool(_patience_with_host(visit)), visit.requested_at or 0


def process(connection: sql.Connection, erasure_key: bytes, visit: Visit) -> Outcome:
    """The caller holds the topic's lock, spends its budget, and refreshes the host's queue."""
    _excuse_guess(visit)
    address, failure = visit.address, visit.failure
    if (patience := _patience_with_host(visit)) and not (failure and failure.retry_after):
        _note_trouble(connection, visit, patience)
    reason = None
    if visit.fetched_robots or visit.is_put_off:
        frontier.change(connection, address.id, state="waiting")
    elif visit.reason == "awaits_ocr":
        frontier.change(
            connection, address.id, reason=visit.reason, state="waiting", due_at=time.time() + DAY
        )
    elif failure:
        reason = _fail(connection, visit, failure)
    elif visit.reason in _OUT_OF_REACH:
        frontier.change(connection, address.id, state="set_aside", reason=visit.reason, detail="")
    else:
        reason = _finish(connection, erasure_key, visit)
    fetched = reason if visit.reply and not visit.is_sitemap and reason != "redirected" else None
    failed = failure.reason if failure else reason if reason in _FAILED else None
    return Outcome(address.topic_id, fetched, None if failed == "not_a_document" else failed)


def _excuse_guess(visit: Visit) -> None:
    """Nothing linked to it, so its absence is no failure of the site's."""
    reply, address = visit.reply, visit.address
    is_absent = reply and reply.status in (401, 403, 404, 410, 500) and not reply.retry_after
    if is_absent and not address.visited_at and "above" in address.features.split():
        visit.failure, visit.reason, visit.detail = None, "no_folder_page", ""


def _patience_with_host(visit: Visit) -> int | None:
    """After how many such answers in a row the host is suspended; None if this one speaks well of it."""
    failure = visit.failure
    if failure and (
        failure.reason in OF_THE_HOST or (failure.reason == "server_error" and failure.detail != "500")
    ):
        return FAILURES_TO_SUSPEND
    is_refused = visit.reason == "captcha" or (failure and visit.reply and visit.reply.status == 403)
    return REFUSALS_TO_SUSPEND if is_refused else None


def _note_trouble(connection: sql.Connection, visit: Visit, patience: int) -> None:
    reason, detail = (visit.failure.reason, visit.failure.detail) if visit.failure else (visit.reason, "")
    this_host = hosts.update().where(hosts.c.host == visit.address.host).returning(hosts)
    failures = connection.execute(this_host.values(failures=hosts.c.failures + 1)).one().failures
    said: dict[str, Any] = {"reason": reason, "detail": detail}
    if failures >= patience:
        pause = min(FIRST_SUSPENSION * 4 ** min(failures - patience, 10), LONGEST_PAUSE)
        host = connection.execute(this_host.values(**said, suspended_until=time.time() + pause)).one()
        log.warning("%s", explain_host(host))
    elif patience == FAILURES_TO_SUSPEND:  # a few refusals are not worth showing
        connection.execute(this_host.values(said))


def _fail(connection: sql.Connection, visit: Visit, failure: FetchFailure) -> str | None:
    """An outage removes nothing: the store is not touched."""
    address, now = visit.address, time.time()
    said = {"reason": failure.reason, "detail": failure.detail}
    if failure.reason in PASSING and address.attempts < len(RETRY_SECONDS):
        retry_at = now + _retry_seconds(address, failure)
        frontier.change(
            connection, address.id, state="waiting", attempts=address.attempts + 1, due_at=retry_at, **said
        )
        return None
    state = "done" if failure.reason == "not_a_document" else "failed"
    due_at = now + DAY if failure.reason in PASSING else _next_visit(visit)
    frontier.change(connection, address.id, state=state, attempts=0, due_at=due_at, **said)
    _learn(connection, visit, 0.0)
    return failure.reason


def _retry_seconds(address: sql.Row[Any], failure: FetchFailure) -> float:
    if failure.retry_after:
        return min(failure.retry_after, LONGEST_PAUSE)
    tries: int = address.attempts
    if failure.reason == "timeout":  # it holds its host for the whole deadline: only a seed is retried soon
        tries += 1 if address.role == "seed" else 2
    return RETRY_SECONDS[min(tries, len(RETRY_SECONDS) - 1)]


def _next_visit(visit: Visit) -> float | None:
    days = visit.crawl.topic.recrawl_days
    return time.time() + days * DAY if days else None


def _next_try(visit: Visit, reason: str) -> float | None:
    """After two minutes, half an hour, eight hours and six days; then only as any other address."""
    address, now = visit.address, time.time()
    waited = now - address.visited_at if address.visited_at and address.reason == reason else 0
    due_at, usual = now + max(FIRST_REREAD, REREAD_GROWTH * waited), _next_visit(visit)
    return min(due_at, usual or due_at) if waited < DAY else usual


def _finish(connection: sql.Connection, erasure_key: bytes, visit: Visit) -> str:
    address = visit.address
    reason, detail = storing.store(connection, erasure_key, visit)
    if reason == "erased":  # the address may spell the name
        frontier.forget(connection, address.id)
        return reason
    if reason == "redirected" and address.hops >= link_following.MAX_HOPS:
        reason = "redirect_loop"
    is_there = frontier.change(
        connection,
        address.id,
        state="failed" if reason in _FAILED else "done",
        reason=reason,
        detail=detail,
        rendering=visit.rendering if visit.reading else address.rendering,
        attempts=0,
        due_at=_next_try(visit, reason) if reason in _OF_THE_MACHINE else _next_visit(visit),
        visited_at=time.time() if visit.reply and reason != "redirected" else address.visited_at,
    )
    if visit.to_render:
        theirs = addresses.c.state == "done", addresses.c.url.in_(visit.to_render)
        frontier.requeue(connection, address.topic_id, *theirs, priority=frontier.AFRESH_PRIORITY)
    follower = link_following.Follower(connection, erasure_key, visit.crawl, address)
    if is_there and reason == "redirected":
        follower.redirect(detail)
    elif is_there and visit.reply:
        _learn(connection, visit, _follow_links(follower, visit, reason))
    return reason


def _follow_links(follower: link_following.Follower, visit: Visit, reason: str) -> float:
    """Returns what the visit was worth, from 0 to 1."""
    address = visit.address
    if visit.sitemap and address.hops < link_following.MAX_HOPS:
        return follower.sitemap(visit.sitemap)
    if not visit.reading:
        return 0.0
    content = visit.reading.content
    if reason in _WALLS and (reason == "says_gone" or len(content.links) < PORTAL_LINKS):
        return 0.0
    if address.role == "seed" and (reason == "forwards" or not content.text):
        for link in content.links:  # a seed may redirect by a refresh too
            if link.kind == "refresh" and (target := urls.normalise(link.url)) and target != address.url:
                follower.redirect(target)
    if visit.robots:
        follower.sitemaps_of(visit.robots)
    is_new = visit.crawl.traps.observe(address.url, content) or address.role == "seed"
    is_wanted = bool(visit.verdict and visit.verdict.on_topic) and reason != "deleted" and not visit.part_of
    as_a_hub = follower.page(content, on_topic=is_wanted and not visit.is_doubted, is_new=is_new)
    if is_wanted and reason != "copy" and visit.reading.sub_pages and not content.nofollow:
        follower.sub_pages(visit.reading.sub_pages)
    is_find = (
        is_wanted and reason != "copy" and "own" not in address.features.split()
    )  # not more of one person
    return visit.chance if is_find else as_a_hub


def _learn(connection: sql.Connection, visit: Visit, worth: float) -> None:
    address, crawl = visit.address, visit.crawl
    if address.features and visit.reply and not address.visited_at:
        is_hit = bool(visit.verdict and visit.verdict.on_topic) and worth >= visit.chance
        crawl.model.learn(address.features.split(), worth, is_hit=is_hit)
        crawl.model.folders.note(
            address.url, address.features.split(), has_paid=is_hit or worth >= link_following.HUB_WORTH / 2
        )
        link_scoring.rescore_if_due(connection, crawl)
