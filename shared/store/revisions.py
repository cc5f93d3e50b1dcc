"""Changes at the source that a curator has yet to see: to a kept record's pages, or under an edited field."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.store import edits, records
from shared.store.database import batches
from shared.store.record import Page, Record, effective
from shared.store.tables import pages
from shared.store.tables.curation import revisions
from shared.text import copies


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    before: Any  # the curator's value, or what the page said
    now: Any

    @property
    def version(self) -> str:
        return edits.digest([self.before, self.now])


def note(connection: sql.Connection, old: sql.Row[Any], page: Page) -> None:
    """Keep what the curator last saw of the page, unless only a counter or a date has moved."""
    if (old.title, old.profile) == (page.title, page.profile) and copies.are_alike(
        copies.shingles(old.text), copies.shingles(page.text)
    ):
        return
    decision = effective(records.edits_of(connection, [old.record_id]).get(old.record_id, [])).get("status")
    noted_at = connection.scalar(sql.select(revisions.c.changed_at).where(revisions.c.page_id == old.id))
    if noted_at is None or (decision and noted_at <= decision.made_at):
        forget(connection, old.id)
        said = {"title": old.title, "text": old.text, "profile": old.profile}
        connection.execute(revisions.insert(), said | {"page_id": old.id, "changed_at": time.time()})


def forget(connection: sql.Connection, page_id: int) -> None:
    connection.execute(revisions.delete().where(revisions.c.page_id == page_id))


def unseen(connection: sql.Connection, found: Collection[Record]) -> dict[str, list[Difference]]:
    """By record id, how the pages of kept records have changed since they were kept."""
    kept = {record.id: record for record in found if record.status == "kept"}
    changes: dict[str, list[Difference]] = {}
    for batch in batches(kept):
        query = sql.select(revisions, pages.c.record_id, pages.c.url).join(pages)
        for row in connection.execute(query.where(pages.c.record_id.in_(batch))):
            record = kept[row.record_id]
            page = next((each for each in record.pages if each.url == row.url), None)
            if page and (not record.decision or row.changed_at > record.decision.made_at):
                before = edits.as_fields(row.title, row.text, row.profile)
                now = edits.fields_of(page)
                changes.setdefault(record.id, []).extend(
                    Difference(name, before.get(name), now.get(name))
                    for name in now | before
                    if before.get(name) != now.get(name) and name not in record.edited
                )
    return changes


def differences(record: Record) -> list[Difference]:
    """The edited fields of which the pages now say something new, and not what the curator does."""
    if not record.sources:
        return []
    found = []
    for name, value in record.edited.items():
        then, now = record.effective_edits[name].over, record.source_value(name)
        if then is not None and edits.digest(now) not in (then, edits.digest(value)):
            found.append(Difference(name, value, now))
    return found
