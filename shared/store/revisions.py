"""Changes at the source that a curator has yet to see: to a curated record's pages, or under a field."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.store import edits, records
from shared.store.database import batches
from shared.store.record import Edit, Page, Part, Record, effective
from shared.store.tables import edits as edit_rows
from shared.store.tables import pages
from shared.store.tables.curation import revisions
from shared.text import copies


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    before: Any  # the curator's value, or what the page said
    now: Any
    part: Part | None = None  # whose value lies over the source's

    @property
    def version(self) -> str:
        return edits.digest([self.before, self.now])


def note(connection: sql.Connection, old: sql.Row[Any], page: Page, page_id: int) -> None:
    """Keep what a curator last saw of the page, unless only a counter or a date has moved.

    `page_id` is the old page's own, or that of the page to which it has moved.
    """
    ids = list({old.record_id, old.part_id or old.record_id})
    histories = records.edits_of(connection, ids)
    seen_at = _seen_at(
        old.status, [histories.get(each, []) for each in sorted(ids, key=old.record_id.__ne__)]
    )
    if seen_at is None or (
        (old.title, old.profile) == (page.title, page.profile)
        and copies.are_alike(copies.shingles(old.text), copies.shingles(page.text))
    ):
        return
    noted_at = connection.scalar(sql.select(revisions.c.changed_at).where(revisions.c.page_id == page_id))
    if noted_at is None or noted_at <= seen_at:
        forget(connection, page_id)
        said = {"title": old.title, "text": old.text, "profile": old.profile}
        connection.execute(revisions.insert(), said | {"page_id": page_id, "changed_at": time.time()})


def is_only_read_anew(old: sql.Row[Any], page: Page) -> bool:
    """Whether a profile differs only by a later release's reader, or by what the crawl had learnt."""
    if old.is_imported or not old.is_profile:
        return False
    if old.checksum is not None:
        return bool(old.checksum) and old.checksum == page.checksum
    # With nothing to compare, the page has changed if it no longer says what the record's chief values were.
    said = (str((old.profile or {}).get(name, "")) for name in ("name", "title", "organization", "email"))
    return not page.is_profile or not any(
        value in old.text and value not in f"{page.title} {page.text}" for value in said
    )


@contextmanager
def unnoticed(connection: sql.Connection, record_id: str) -> Iterator[None]:
    """What is written meanwhile is no news under the record's edits. Differences that it had already stay."""

    def open_ones() -> dict[tuple[str, str], Difference]:
        found = (
            each for record in records.load(connection, [record_id]).values() for each in differences(record)
        )
        return {(each.part.id, each.field): each for each in found if each.part}

    before = open_ones()
    yield
    c = edit_rows.c
    for (part_id, name), difference in open_ones().items():
        if (part_id, name) not in before and difference.part and (edit := _overlay(difference.part, name)):
            own = c.record_id == part_id, c.field == name, c.change == edit.change, c.action == edit.action
            connection.execute(edit_rows.update().where(*own).values(over=edits.digest(difference.now)))


def _seen_at(status: str, histories: list[list[Edit]]) -> float | None:
    """When it was kept, or else last edited. The record's own history comes first."""
    if status == "kept":
        decision = effective(histories[0]).get("status")
        return decision.made_at if decision else 0.0
    standing = (edit for history in histories for edit in effective(history).values() if edit.is_content)
    return max((edit.made_at for edit in standing), default=None) if status == "new" else None


def forget(connection: sql.Connection, page_id: int) -> None:
    connection.execute(revisions.delete().where(revisions.c.page_id == page_id))


def unseen(connection: sql.Connection, found: Collection[Record]) -> dict[str, list[Difference]]:
    """By record id, how the pages of kept or edited records have changed since."""
    moments = {each.id: _seen_at(each.status, [part.edits for part in each.parts]) for each in found}
    curated = {each.id: each for each in found if moments[each.id] is not None}
    changes: dict[str, list[Difference]] = {}
    for batch in batches(curated):
        query = sql.select(revisions, pages.c.record_id, pages.c.url).join(pages)
        for row in connection.execute(query.where(pages.c.record_id.in_(batch))):
            parts = curated[row.record_id].parts
            held = [(part, page) for part in parts for page in part.pages if page.url == row.url]
            for part, page in held if row.changed_at > moments[row.record_id] else ():
                before, now = edits.as_fields(row.title, row.text, row.profile), edits.fields_of(page)
                changes.setdefault(row.record_id, []).extend(
                    Difference(name, before.get(name), now.get(name))
                    for name in now | before
                    if before.get(name) != now.get(name) and not _overlay(part, name)
                )
    return changes


def differences(record: Record) -> list[Difference]:
    """The fields of which a source now says something new, under an edit or an import that hides it."""
    found = []
    for part in record.parts if record.edits and (record.sources or not record.pages) else ():
        for name in part.corrections | part.imports:
            if edit := _overlay(part, name):
                now = (part.crawled if edit.is_imported else part.source).get(name)
                # Release 0.1 knew no source but pages. A page that says nothing leaves an import alone.
                is_known = (
                    now
                    if edit.is_imported
                    else edit.over is not None and (part.pages or edit.seen is not None)
                )
                if is_known and edits.digest(now) not in (edit.over, edits.digest(edit.value)):
                    found.append(Difference(name, edit.value, now, part))
    return found


def _overlay(part: Part, name: str) -> Edit | None:
    """The edit or imported value that keeps the field from following its source."""
    if edit := part.corrections.get(name):
        return None if edit.follows_its_source else edit
    return part.imports.get(name) if part.overrides_pages(name) else None


def settle(change: edits.Change, difference: Difference) -> dict[str, Any]:
    """The row that accepts a difference, or ignores it until the source changes again."""
    part, name, accepts = difference.part, difference.field, change.action == "accept"
    assert part
    if name not in part.corrections:
        return edits.imported(change, part, name, difference.before, falls_back=accepts)
    if accepts:
        return change.row(part.id, name, None, edits.digest(difference.now))
    row = edits.correction(change, part, name, difference.before)
    return row | {"seen": part.corrections[name].seen}
