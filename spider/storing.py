"""Step 6, body text and profile: what a visit means for the store. Only an answer can change a page."""

import re
from dataclasses import replace
from typing import Any

import sqlalchemy as sql

from shared.curation import withheld
from shared.extract.reading import Reading
from shared.fetch import urls
from shared.fetch.fetcher import Reply
from shared.store import frontier, pages
from shared.store.record import Page
from shared.topic.reasons import KEPT
from spider.fetching import Visit

_NOT_FOUND_PAGE = re.compile(r"(?i)/[a-z_-]*(404|not[_-]?found)(\.\w+|/)?(\?|$)")


def store(connection: sql.Connection, erasure_key: bytes, visit: Visit) -> tuple[str, str]:
    """Returns the address's reason and its detail."""
    url, topic, reply, verdict = visit.address.url, visit.crawl.topic, visit.reply, visit.verdict
    if reply and visit.reading and verdict:
        page = _page(reply, visit.reading)
        if visit.rendering:  # what scripts draw changes, while the page that holds them doesn't
            page = replace(page, etag=None, last_modified=None)
        part_of = visit.part_of if visit.reading.is_profile else None
        if not verdict.on_topic and not part_of:
            if old := pages.find(connection, url):  # stored before, or by another topic
                names = {(each.profile or {}).get("name") for each in (old, page)}
                if old.title == page.title or (page.profile and len(names) == 1):
                    pages.refresh(connection, erasure_key, page)
                elif visit.address.reason in KEPT:  # something else has taken the address
                    pages.flag_gone(connection, url)
            return verdict.reason, verdict.detail
        hold = (topic.hold or visit.is_doubted) and not visit.rule.trusted
        hold = hold or withheld.is_like_one(connection, page)
        return pages.save(
            connection,
            erasure_key,
            page,
            topic_id=topic.id,
            relevance=verdict.relevance,
            hold=hold,
            part_of=part_of,
        ), visit.detail
    if visit.reason == "unchanged":
        pages.confirm(connection, url)
    elif visit.reason == "noindex":
        pages.withdraw(connection, url)
    elif visit.reason in ("gone", "says_gone") or (reply and _NOT_FOUND_PAGE.search(reply.redirect or "")):
        pages.flag_gone(connection, url)
    elif reply and reply.status in (301, 308) and reply.redirect and reply.redirect != reply.url:
        pages.flag_moved(connection, url, reply.redirect)  # a passing one may be an outage or a sign-in
    assert visit.reason
    return visit.reason, visit.detail


def owner_of(connection: sql.Connection, address: sql.Row[Any]) -> tuple[str | None, str]:
    """The address and name of the person whose sub-page this is."""
    url = address.part_of and frontier.url_of(connection, address.part_of)
    page = pages.find(connection, url) if url else None
    name = page.profile.get("name", "") if page and page.profile else ""
    return (url if name else None), name


def validators(connection: sql.Connection, url: str, visited_at: float | None) -> dict[str, str]:
    """The headers of a conditional request, if the stored page is the one whose links this topic has."""
    page = pages.find(connection, url) if visited_at else None
    if not page or page.last_seen > (visited_at or 0) or (page.is_profile and page.checksum is None):
        return {}
    headers = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
    return {name: value for name, value in headers.items() if value}


def _page(reply: Reply, reading: Reading) -> Page:
    content = reading.content
    person = reading.person if reading.is_profile else None
    canonical = urls.normalise(content.canonical) if content.canonical else None
    etag, last_modified = (reply.headers.get(name, "") for name in ("ETag", "Last-Modified"))
    return Page(
        url=reply.url,
        title=content.title,
        text=content.text,
        headings=content.headings,
        profile=person.profile if person else None,
        evidence=person.evidence if person else {},
        is_profile=reading.is_profile,
        confidence=reading.confidence,
        file_type=content.file_type,
        ocr=content.ocr,
        language=content.language,
        date=content.date,
        canonical=canonical if canonical != reply.url else None,
        checksum=reading.checksum,
        etag=etag if etag.isprintable() else None,
        last_modified=last_modified if last_modified.isprintable() else None,
    )
