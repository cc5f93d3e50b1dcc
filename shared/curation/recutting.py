"""Cuts private facts from what an earlier release stored.

Crawled pages are cut unasked. What somebody imported or typed is theirs: its record is held out of search
until a curator accepts or rejects the proposed cut. A proposal is worked out when shown, and never stored.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sql

from shared.extract.reading import Content, Person, Reading
from shared.extract.scrub import scrub_reading
from shared.privacy.sensitive import cut_sensitive_facts
from shared.store import edits, index_purges, records, tables, values
from shared.store.database import Database
from shared.store.record import PROFILE_FIELD, Cut, Edit, Page, Record
from shared.text import copies

BATCH = 100
_COLUMNS = tables.records.c
_IS_LISTED = (_COLUMNS.cut == "proposed") & _COLUMNS.status.not_in(["merged", "deleted"])
_CONTENT = ("title", "text", "headings", "profile", "evidence")


@dataclass(frozen=True, slots=True)
class ProposedCut:
    field: str
    before: Any
    after: Any


def count_proposed(connection: sql.Connection) -> int:
    return connection.scalar(sql.select(sql.func.count()).where(_IS_LISTED)) or 0


def listing(connection: sql.Connection, offset: int, limit: int) -> list[Record]:
    ids = sql.select(_COLUMNS.id).where(_IS_LISTED).order_by(_COLUMNS.created_at, _COLUMNS.id)
    return list(records.load(connection, connection.scalars(ids.offset(offset).limit(limit)).all()).values())


def proposal(record: Record) -> list[ProposedCut]:
    """For what was imported or typed, earlier versions and merged records too."""
    found = []
    for page in record.pages:
        after = _cut_page(page).fields if page.is_imported else page.fields
        found += [ProposedCut(name, value, after.get(name)) for name, value in page.fields.items()]
    found += [ProposedCut(edit.field, edit.value, value) for _id, edit, value in _cut_edits(record)]
    return list({repr(each): each for each in found if each.before != each.after}.values())


def catch_up(database: Database, advance: Callable[[int], object] = lambda _: None) -> None:
    """Do all that is due or accepted. Stopping loses nothing, and other processes wait their turn."""
    with database.lock("recut"):
        while done := work(database):
            advance(done)


def work(database: Database) -> int:
    """One batch. Returns its size."""
    waiting = sql.select(_COLUMNS.id).where(_COLUMNS.cut.in_(["due", "accepted"]))
    with database.read() as connection:
        ids = connection.scalars(waiting.limit(BATCH)).all()
    if ids:
        with database.write() as connection:
            records.lock(connection, ids)
            for record in records.load(connection, ids).values():
                if record.cut == "accepted":
                    accept(connection, record)
                elif record.cut == "due":
                    _review(connection, record)
    return len(ids)


def accept(connection: sql.Connection, record: Record) -> None:
    """Rewrites its history too, so it can't be undone."""
    for record_id, edit, value in _cut_edits(record):
        own = tables.edits.c
        same = own.record_id == record_id, own.field == edit.field, own.made_at == edit.made_at
        rows = connection.execute(sql.select(own.id, own.value).where(*same)).all()
        ids = [row.id for row in rows if row.value == edit.value]
        connection.execute(tables.edits.update().where(own.id.in_(ids)).values(value=value))
    for page in record.pages:
        if page.is_imported:
            _rewrite(connection, page)
    _after_cutting(connection, record)
    reject(connection, record)


def reject(connection: sql.Connection, record: Record) -> None:
    """It goes back into search as it is."""
    family = [each.id for each in record.family]
    _set(connection, family, "done")
    records.mark_changed(connection, family)


def accept_all(connection: sql.Connection) -> int:
    """They stay held until `work` has come to them. Returns how many there are."""
    return connection.execute(tables.records.update().where(_IS_LISTED).values(cut="accepted")).rowcount


def reject_all(connection: sql.Connection) -> int:
    released = tables.records.update().where(_IS_LISTED).values(cut="done").returning(_COLUMNS.id)
    ids = connection.scalars(released).all()
    records.mark_changed(connection, ids)
    return len(ids)


def _review(connection: sql.Connection, record: Record) -> None:
    crawled = [page for page in record.pages if not page.is_imported]
    is_changed = any([_rewrite(connection, page) for page in crawled])  # noqa: C419 - each must be cut
    if is_changed:
        _after_cutting(connection, record)
    if record.status == "kept":
        _cut_revisions(connection, record)
    is_held = bool(proposal(record))
    if is_held:  # its parts too, in case a merge is undone
        _set(connection, [each.id for each in record.family], "proposed")
    still_due = tables.records.update().where(_COLUMNS.id == record.id, _COLUMNS.cut == "due")
    connection.execute(still_due.values(cut="done"))
    if is_changed or is_held:
        records.mark_changed(connection, [record.id])


def _set(connection: sql.Connection, ids: Collection[str], state: Cut) -> None:
    connection.execute(tables.records.update().where(_COLUMNS.id.in_(ids)).values(cut=state))


def _cut_page(page: Page) -> Page:
    content = Content("txt", title=page.title, text=page.text, headings=page.headings)
    person = Person(page.profile, page.evidence) if page.profile else None
    is_profile = page.is_profile or (page.is_imported and bool(page.profile))
    person = scrub_reading(Reading(content, is_profile=is_profile, person=person)).person
    cut = replace(page, title=page.title and content.title, text=content.text, headings=content.headings)
    return replace(cut, profile=person.profile, evidence=person.evidence) if person else cut


def _cut_edits(record: Record) -> Iterator[tuple[str, Edit, Any]]:
    """Those that would change, each after its record's id and before its new value."""
    for each in record.family:
        for edit in each.edits:
            if not (edit.is_content and edit.value):
                continue
            if edit.field.startswith(PROFILE_FIELD):
                value = edits.scrubbed_value(edit.field, edit.value)
            else:
                value = cut_sensitive_facts(edit.value, of_person=bool(record.profile))
            if edits.digest(value) != edits.digest(edit.value):
                yield each.id, edit, value


def _rewrite(connection: sql.Connection, page: Page) -> bool:
    cut = _cut_page(page)
    changes = {name: getattr(cut, name) for name in _CONTENT if getattr(cut, name) != getattr(page, name)}
    if changes:
        update = tables.pages.update().where(tables.pages.c.url == page.url).values(changes)
        page_id = connection.execute(update.returning(tables.pages.c.id)).scalar_one()
        sketches = tables.sketches
        if connection.execute(sketches.delete().where(sketches.c.page_id == page_id)).rowcount:
            keys = set(copies.sketch(copies.shingles(cut.text)))
            connection.execute(sketches.insert(), [{"key": key, "page_id": page_id} for key in keys])
    return bool(changes)


def _cut_revisions(connection: sql.Connection, record: Record) -> None:
    revisions, pages = tables.curation.revisions, tables.pages
    query = sql.select(revisions, pages.c.is_profile).join(pages).where(pages.c.record_id == record.id)
    for row in connection.execute(query).all():
        page = Page(url="", title=row.title, text=row.text, profile=row.profile, is_profile=row.is_profile)
        if (cut := _cut_page(page)) != page:
            said = {"title": cut.title, "text": cut.text, "profile": cut.profile}
            connection.execute(revisions.update().where(revisions.c.page_id == row.page_id).values(said))


def _after_cutting(connection: sql.Connection, before: Record) -> None:
    """Quotations of the record go. Its edits still fit their sources, since a cut is no news from there."""
    quotations = tables.lexicon.term_sources
    blank = quotations.update().where(quotations.c.record_id == before.id).values(example="", definition="")
    connection.execute(blank)
    index_purges.request(connection)
    if not any(part.corrections or part.imports for part in before.parts):
        return
    own = tables.edits.c
    for old, new in zip(before.parts, records.load(connection, [before.id])[before.id].parts, strict=True):
        for name, edit in (*old.imports.items(), *old.corrections.items()):
            then, now = ((each.crawled if edit.is_imported else each.source).get(name) for each in (old, new))
            if then == now:
                continue
            changes: dict[str, Any] = {"over": edits.digest(now)} if edit.over == edits.digest(then) else {}
            if edit.seen and isinstance(then, list):
                seen = [entry for entry in then if values.mark(entry) in edit.seen]
                marks = map(values.mark, edits.scrubbed_value(name, seen) or ())
                changes["seen"] = sorted({*edit.seen, *marks})
            if changes:
                same = own.record_id == old.id, own.field == name, own.made_at == edit.made_at
                connection.execute(tables.edits.update().where(*same).values(changes))
