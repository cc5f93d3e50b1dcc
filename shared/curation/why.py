"""Says why a page is, or isn't, in the index."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.fetch import urls
from shared.fetch.downloads import named_as_other_download
from shared.fetch.robots import Robots
from shared.i18n import _
from shared.settings import Settings
from shared.store import erasures, frontier, pages, records, sites, tables, topics
from shared.store.database import Database
from shared.topic.reasons import STATE_NAMES, browser_advice, explain, explain_host, is_suspended, moment
from shared.topic.scope import Scope
from shared.topic.topic import Topic


@dataclass(frozen=True, slots=True)
class Answer:
    url: str
    verdict: str
    record_id: str | None
    by_topic: dict[str, str]


def why(database: Database, typed: str) -> list[Answer]:
    """For the address, and for each that its redirects lead to."""
    answers: dict[str, Answer] = {}
    queue = [urls.typed_url(typed)]
    with database.read() as connection:
        while queue and (url := queue.pop()) not in answers:
            page, verdict = pages.find(connection, url), _verdict(connection, database.erasure_key, url)
            answer = answers[url] = Answer(url, verdict, page.record_id if page else None, {})
            for topic in topics.every(connection):
                address = frontier.find(connection, topic.id, url)
                said = (
                    _met(connection, topic, address, database.settings)
                    if address
                    else [_never_met(connection, topic, url)]
                )
                answer.by_topic[topic.name] = " ".join(said)
                if address and address.reason == "redirected":
                    queue = [address.detail]
    return list(answers.values())


def _verdict(connection: sql.Connection, erasure_key: bytes, url: str) -> str:
    if suppression := erasures.suppressed(connection, erasure_key, [url]).get(url):
        return _("Not in the index.") + " " + explain(suppression)
    page = pages.find(connection, url)
    record = page and records.get(connection, page.record_id)
    if not page or not record or not (page.title or page.text):
        return _("Not in the index.")
    if record.status == "deleted":
        return _("Not in the index: its record, {id}, is in the bin.", id=record.id)
    if record.status == "hidden":
        return _("Not in the index: a curator hid its record, {id}.", id=record.id)
    if record.awaits_cut:
        return _(
            "Not in the index: its record, {id}, is held until a curator decides its proposed cut.",
            id=record.id,
        )
    if not record.is_searchable:
        return _("Not in the index: its record, {id}, is held until a curator keeps it.", id=record.id)
    if connection.execute(tables.outbox.select().where(tables.outbox.c.record_id == record.id)).first():
        return _("Stored as record {id}. The index has yet to take in its last change.", id=record.id)
    verdict = _("In the index, as record {id}: {title}", id=record.id, title=record.title)
    if page.gone_at:
        verdict += " " + _("(Flagged as gone since {time}.)", time=moment(page.gone_at))
    return verdict


def _met(
    connection: sql.Connection, topic: Topic, address: sql.Row[Any], settings: Settings
) -> Iterator[str]:
    yield f"[{_(STATE_NAMES[address.state])}]"
    yield explain(address.reason, address.detail)
    if address.reason == "needs_scripts" or address.rendering == "needed":
        if address.reason != "needs_scripts":
            yield _("It seems to need a browser to be read in full.")
        yield browser_advice(settings, "" if address.reason == "off_topic" else address.detail)
    elif address.rendering == "cut_short":
        yield _("It was rendered, but its list was not read to the end.")
    elif address.rendering:
        yield _("It was rendered in a browser.")
    if address.visited_at:
        yield _("Last visited {time}.", time=moment(address.visited_at))
    if address.state == "waiting":
        host = connection.execute(tables.hosts.select().where(tables.hosts.c.host == address.host)).one()
        if not topic.active:
            yield _("The topic is paused.")
        elif topic.is_spent and not address.visited_at:
            yield _("The topic has spent its budget of {pages} pages.", pages=topic.page_budget)
        if is_suspended(host):
            yield explain_host(host)
    if (address.due_at or 0) > time.time():
        yield _("Next visit {time}.", time=moment(address.due_at))
    if parent := frontier.url_of(connection, address.parent_id):
        yield _("Found on {url}", url=parent)


def _never_met(connection: sql.Connection, topic: Topic, url: str) -> str:
    if sites.rules(connection).of(urls.host(url)).blocked:
        return explain("blocked")
    if any(seed.url == url for seed in topic.seeds):
        return explain("queued")
    if refusal := Scope(topic).refusal(url):
        return explain(refusal)
    if named_as_other_download(url):
        return explain("not_a_document", url.rpartition("/")[2])
    rules = connection.execute(
        tables.robots.select().where(tables.robots.c.origin == urls.origin(url))
    ).first()
    if rules and not Robots(rules.rules, rules.fetched_at).allow(url):
        return explain("robots")
    if topic.mode == "index":
        return _("No list page that was fetched has it as an entry.")
    return _("No page that was fetched links to it.")
