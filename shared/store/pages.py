"""Stores what the spider read. Exact and near copies become one record that lists its addresses."""

import time
from dataclasses import replace
from itertools import cycle
from typing import Any, Literal

import sqlalchemy as sql

from shared.extract.reading import Content, Person, Reading
from shared.extract.scrub import scrub_reading
from shared.store import erasures, records, revisions, tables
from shared.store.database import upsert
from shared.store.record import Page, Record, Status
from shared.store.tables import pages, sketches
from shared.text import copies

Change = Literal["stored", "copy", "updated", "unchanged", "erased", "deleted"]
_CANDIDATES = 4
_BY_URL = (
    sql.select(pages, tables.records.c.status).join(tables.records).where(pages.c.url == sql.bindparam("url"))
)
_INSERT, _INSERT_SKETCHES = pages.insert().returning(pages.c.id), sketches.insert()
_UPDATE = pages.update().where(pages.c.id == sql.bindparam("page"))
_JOIN = tables.memberships.insert()
_RATE = tables.memberships.update().where(
    tables.memberships.c.record_id == sql.bindparam("record"),
    tables.memberships.c.topic_id == sql.bindparam("topic"),
)
_KEYS = [f"key_{band}" for band in range(copies.BANDS)]  # a list of any length would be compiled each time
_CANDIDATE_IDS = (
    sql.select(sketches.c.page_id)
    .where(sketches.c.key.in_([sql.bindparam(name) for name in _KEYS]))
    .group_by(sketches.c.page_id)
    .order_by(sql.func.count().desc(), sketches.c.page_id)
    .limit(_CANDIDATES + 1)  # the page itself may be one
)
_POINTING_HERE = sql.select(pages.c.id).where(pages.c.canonical == sql.bindparam("url")).limit(_CANDIDATES)
_CANDIDATE_PAGES = (
    pages.select()
    .where(
        pages.c.id.in_(_CANDIDATE_IDS)
        | pages.c.id.in_(_POINTING_HERE)
        | (pages.c.url == sql.bindparam("canonical"))
    )
    .order_by(pages.c.id)
)


def find(connection: sql.Connection, url: str) -> sql.Row[Any] | None:
    """The page's row, with its record's `status`."""
    return connection.execute(_BY_URL, {"url": url}).first()


def save(
    connection: sql.Connection, erasure_key: bytes, page: Page, *, topic_id: int, relevance: float, hold: bool
) -> Change:
    old = find(connection, page.url)
    if bar := _bar(connection, erasure_key, page, old):
        return bar
    record_id, change = _revisit(connection, page, old) if old else _add(connection, page, hold)
    if change == "stored":
        connection.execute(_JOIN, {"record_id": record_id, "topic_id": topic_id, "relevance": relevance})
        records.enqueue(connection, [record_id])
    elif _join(connection, record_id, topic_id, relevance) or change != "unchanged":
        records.mark_changed(connection, [record_id])
    return change


def refresh(connection: sql.Connection, erasure_key: bytes, page: Page) -> None:
    """Bring a stored page up to date, and leave its topics as they are."""
    if (old := find(connection, page.url)) and not _bar(connection, erasure_key, page, old):
        _update(connection, page, old)


def confirm(connection: sql.Connection, url: str) -> None:
    """The server says that the page has not changed. What counts as a private fact may have."""
    if old := find(connection, url):
        page = replace(Page.of_row(old), last_seen=time.time(), gone_at=None)
        _update(connection, _cut_again(page) if page.is_profile else page, old)


def _cut_again(page: Page) -> Page:
    content = Content("txt", title=page.title, text=page.text, headings=page.headings)
    person = Person(page.profile, page.evidence) if page.profile else None
    person = scrub_reading(Reading(content, is_profile=True, person=person)).person
    page = replace(page, title=content.title, text=content.text, headings=content.headings)
    return replace(page, profile=person.profile, evidence=person.evidence) if person else page


def flag_gone(connection: sql.Connection, url: str) -> None:
    """The page is no longer online. What it said stays."""
    flag = pages.update().where(pages.c.url == url, pages.c.gone_at.is_(None)).values(gone_at=time.time())
    records.mark_changed(connection, connection.scalars(flag.returning(pages.c.record_id)).all())


def withdraw(connection: sql.Connection, url: str) -> None:
    """The site now forbids indexing the page: forget what it said, and keep the curators' decisions."""
    if (old := find(connection, url)) and (old.text or old.title):
        blank = Page(url=url, first_seen=old.first_seen, is_copy=old.is_copy)
        connection.execute(pages.update().where(pages.c.id == old.id).values(blank.columns()))
        connection.execute(sketches.delete().where(sketches.c.page_id == old.id))
        revisions.forget(connection, old.id)
        records.mark_changed(connection, [old.record_id])


def _bar(
    connection: sql.Connection, key: bytes, page: Page, old: sql.Row[Any] | None
) -> erasures.Suppression | None:
    """Why the page may not be stored. What it said before is no reason: an erasure has spared that."""
    if old and old.status == "deleted":
        return "deleted"
    if old and old.profile == page.profile:
        return None
    erased = set(erasures.fingerprints(key, [page.url], page.profile))
    erased -= set(erasures.fingerprints(key, [], old.profile) if old else ())
    deleted = [] if old else erasures.deletion_prints(key, [page.url], page.text)
    found = erasures.erased_among(connection, [*erased, *deleted])
    return None if not found else "erased" if found & erased else "deleted"


def _update(connection: sql.Connection, page: Page, old: sql.Row[Any]) -> None:
    record_id, change = _revisit(connection, page, old)
    if change != "unchanged":
        records.mark_changed(connection, [record_id])


def _add(connection: sql.Connection, page: Page, hold: bool) -> tuple[str, Change]:
    shingles = copies.shingles(page.text)
    keys = copies.sketch(shingles)
    twin = next(iter(_twins(connection, page, shingles, keys)), None)
    record_id = twin.record_id if twin else records.create(connection, "crawl", held=hold)
    values = page.columns() | {"record_id": record_id, "is_copy": bool(twin)}
    page_id = connection.execute(_INSERT, values).scalar_one()
    if twin:
        return record_id, "copy"
    connection.execute(_INSERT_SKETCHES, [{"key": key, "page_id": page_id} for key in keys])
    return record_id, "stored"


def _revisit(connection: sql.Connection, page: Page, old: sql.Row[Any]) -> tuple[str, Change]:
    changed = (page.title, page.text, page.profile) != (old.title, old.text, old.profile)
    record_id, is_copy = old.record_id, old.is_copy
    if not changed and not is_copy:
        stored = old._mapping
        moved_on = {name: value for name, value in page.columns().items() if value != stored[name]}
        connection.execute(
            _UPDATE, moved_on | {"page": old.id, "is_copy": False, "first_seen": old.first_seen}
        )
        return record_id, "updated" if old.gone_at else "unchanged"
    shingles = copies.shingles(page.text)
    if old.status == "kept" and not is_copy:
        revisions.note(connection, old, page)
    if is_copy:
        siblings = pages.select().where(
            pages.c.record_id == record_id, pages.c.id < old.id, pages.c.text != "", pages.c.gone_at.is_(None)
        )
        if not any(
            _is_twin(page, shingles, sibling) for sibling in connection.execute(siblings.limit(_CANDIDATES))
        ):
            changed = True
            is_copy = False
            if connection.execute(siblings.limit(1)).first():
                record_id = _split_off(connection, record_id)
    values = page.columns() | {"record_id": record_id, "is_copy": is_copy, "first_seen": old.first_seen}
    connection.execute(_UPDATE, values | {"page": old.id})
    if changed and not is_copy:
        keys = copies.sketch(shingles)
        connection.execute(sketches.delete().where(sketches.c.page_id == old.id))
        record_id = _reunite(connection, old.id, record_id, _twins(connection, page, shingles, keys))
        connection.execute(_INSERT_SKETCHES, [{"key": key, "page_id": old.id} for key in keys])
    return record_id, "updated" if changed or old.gone_at else "unchanged"


def _split_off(connection: sql.Connection, record_id: str) -> str:
    """A record for a copy that now says something else. Hidden stays hidden."""
    former = records.load(connection, [record_id])[record_id]
    status: Status = "hidden" if former.status == "hidden" else "new"
    own_id = records.create(connection, "crawl", status=status, held=former.held)
    inherit_topics(connection, record_id, own_id)
    records.mark_changed(connection, [record_id])
    return own_id


def _reunite(connection: sql.Connection, page_id: int, record_id: str, twins: list[sql.Row[Any]]) -> str:
    """Copies change one at a time, so they part and must meet again. No curator's work is folded away."""
    for twin in twins:
        if twin.record_id == record_id:
            continue
        kept, folded = (twin.record_id, record_id) if twin.id < page_id else (record_id, twin.record_id)
        pair = records.load(connection, [kept, folded])
        if len(pair) == 2 and _may_fold(pair[folded], pair[kept]):
            connection.execute(
                pages.update().where(pages.c.record_id == folded).values(record_id=kept, is_copy=True)
            )
            inherit_topics(connection, folded, kept)
            records.delete(connection, [folded])
            record_id = kept
    return record_id


def _may_fold(folded: Record, kept: Record) -> bool:
    stays_hidden = folded.status != "hidden" or not kept.is_searchable
    return folded.origin == "crawl" and not folded.edits and stays_hidden and kept.status != "deleted"


def inherit_topics(connection: sql.Connection, source_id: str, heir_id: str) -> None:
    table = tables.memberships
    for row in connection.execute(table.select().where(table.c.record_id == source_id)).all():
        _join(connection, heir_id, row.topic_id, row.relevance)


def _twins(
    connection: sql.Connection, page: Page, shingles: copies.Shingles, keys: list[int]
) -> list[sql.Row[Any]]:
    params = dict(zip(_KEYS, cycle(keys), strict=False)) | {"url": page.url, "canonical": page.canonical}
    candidates = connection.execute(_CANDIDATE_PAGES, params)
    return [other for other in candidates if _is_twin(page, shingles, other)]


def _is_twin(page: Page, shingles: copies.Shingles, other: sql.Row[Any]) -> bool:
    """Two people may share a template and two documents a form, so names and titles must agree too."""
    if (page.profile or {}).get("name") != (other.profile or {}).get("name"):
        return False
    # Many sites call their home page the canonical form of every page, so that claim needs some proof.
    if page.canonical == other.url or other.canonical == page.url:
        return copies.are_alike(shingles, copies.shingles(other.text), 0.5)
    titles_agree = page.title == other.title or not page.title or not other.title
    if page.text == other.text:
        return titles_agree or len(page.text) >= 200
    return titles_agree and copies.are_alike(shingles, copies.shingles(other.text))


def _join(connection: sql.Connection, record_id: str, topic_id: int, relevance: float) -> bool:
    """Make the record a member of the topic; True if it wasn't one."""
    if connection.execute(_RATE, {"record": record_id, "topic": topic_id, "relevance": relevance}).rowcount:
        return False
    values = {"record_id": record_id, "topic_id": topic_id, "relevance": relevance}
    connection.execute(upsert(connection, tables.memberships).on_conflict_do_nothing(), values)
    return True
