"""Brings a topic's frontier into line with its settings, so that its crawl ends as a new topic's would."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable

import sqlalchemy as sql

from shared.fetch import urls
from shared.store import frontier, tables
from shared.store.database import batches
from shared.store.tables import addresses, links, queues
from shared.topic.scope import Scope
from shared.topic.topic import Topic

_c = addresses.c


def marks_of(sites: Iterable[str]) -> str:
    """Hashed, since a domain may spell the name of someone who is later erased."""
    return " ".join(f"{zlib.crc32(site.encode()):08x}" for site in sites)


def replant(connection: sql.Connection, old: Topic, new: Topic) -> None:
    frontier.lock(connection, new.id)
    if not connection.scalar(sql.select(sql.exists().where(_c.topic_id == new.id))):
        return
    before, after = ({seed.url for seed in topic.seeds} for topic in (old, new))
    if new.is_redefinition_of(old) or not before & after:
        _clear(connection, new.id)
    else:
        if before - after:
            _keep_reachable(connection, new)
        if new.mode == "vertical":
            scope = Scope(old)
            _reread_links_to(
                connection, new.id, {urls.site(url) for url in after if not scope.is_on_site(url)}
            )
        if new.recrawl_days != old.recrawl_days:
            frontier.reschedule(connection, new)
    frontier.plant(connection, new)


def _clear(connection: sql.Connection, topic_id: int) -> None:
    """What an address is, and whether it is reached at all, depends on the settings that led to it."""
    for table in addresses, queues, tables.link_models:
        connection.execute(table.delete().where(table.c.topic_id == topic_id))
    connection.execute(tables.topics.update().where(tables.topics.c.id == topic_id).values(fetched=0))


def _keep_reachable(connection: sql.Connection, topic: Topic) -> None:
    """Forget what only a removed seed led to."""
    columns = _c.id, _c.url, _c.host, _c.role, _c.reason, _c.parent_id, _c.visited_at, links.c.targets
    query = sql.select(*columns).outerjoin(links).where(_c.topic_id == topic.id)
    rows = {row.id: row for row in connection.execute(query)}
    found_on = defaultdict(list)
    for row in rows.values():
        found_on[row.parent_id].append(row.id)
    scope, seeds = Scope(topic), {seed.url for seed in topic.seeds}
    reached = {row.id for row in rows.values() if row.url in seeds}
    still_seeds, queue = set(reached), list(reached)
    while queue:
        source = rows[queue.pop()]
        linked = (each for (each,) in struct.iter_unpack("<q", source.targets or b""))
        for target in filter(None, map(rows.get, (*linked, *found_on[source.id]))):
            if source.id in still_seeds and source.reason == "redirected":
                still_seeds.add(target.id)
            by_patterns = target.role == "page" or (target.role == "seed" and topic.mode != "index")
            is_open = target.id in still_seeds or not scope.refusal(target.url, by_patterns=by_patterns)
            if is_open and target.id not in reached:
                reached.add(target.id)
                queue.append(target.id)
    demoted = (each for each in reached - still_seeds if rows[each].role == "seed")
    role = "list" if topic.mode == "index" else "page"
    for batch in batches(demoted):
        connection.execute(addresses.update().where(_c.id.in_(batch)).values(role=role, priority=1.0))
    lost = [row for row in rows.values() if row.id not in reached]
    for batch in batches(row.id for row in lost):
        connection.execute(addresses.delete().where(_c.id.in_(batch)))
    _refund(connection, topic.id, sum(bool(row.visited_at) and row.role != "sitemap" for row in lost))
    frontier.refresh_queues(connection, topic.id, {row.host for row in lost})


def _reread_links_to(connection: sql.Connection, topic_id: int, sites: set[str]) -> None:
    """Links to these sites were out of scope when their pages were read."""
    for batch in batches(sites):
        has_one = sql.or_(*(links.c.other_sites.contains(mark) for mark in marks_of(batch).split()))
        theirs = _c.state == "done", _c.id.in_(sql.select(links.c.source_id).where(has_one))
        _refund(connection, topic_id, frontier.requeue(connection, topic_id, *theirs, visited_at=None))


def _refund(connection: sql.Connection, topic_id: int, pages: int) -> None:
    fetched = tables.topics.c.fetched
    left = sql.case((fetched > pages, fetched - pages), else_=0)
    connection.execute(tables.topics.update().where(tables.topics.c.id == topic_id).values(fetched=left))
