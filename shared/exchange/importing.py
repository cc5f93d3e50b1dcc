"""Writes rows into the store. Importing twice makes no copies, and undoes nothing that a curator did."""

import hashlib
import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, cast

import sqlalchemy as sql

from shared.exchange.jsonl import BadLine, read_rows
from shared.exchange.rows import Row
from shared.extract.profile import Profile
from shared.i18n import _
from shared.store import edits, erasures, records, tables, topics
from shared.store.database import Database, batches
from shared.store.records import PROFILE_FIELD, Edit, Page, Record
from shared.text.sensitive import cut_identity_numbers, cut_sensitive_facts
from shared.topic.topic import Topic

Outcome = Literal["added", "updated", "unchanged", "erased"]
AUTHOR = "import"


def check_file(path: Path, advance: Callable[[int], object]) -> int:
    """Read the whole file before anything is written. Returns the number of rows."""
    seen: dict[str, tuple[int, str]] = {}
    count = 0
    for line, row in read_rows(path):
        content = _digest(row.title, row.text, row.profile)
        for key in _urls(row) or [_id_of(row)]:
            first_line, first_content = seen.setdefault(key, (line, content))
            if first_content != content:
                cause = _("line {line} has the same address or id, and says something else", line=first_line)
                raise BadLine(path, line, cause)
        count += 1
        advance(1)
    return count


def import_rows(
    database: Database, rows: Iterable[Row], advance: Callable[[int], object]
) -> Counter[Outcome]:
    outcomes: Counter[Outcome] = Counter()
    for batch in batches(rows):
        incoming = [_as_record(row) for row in batch]
        with database.write() as connection:
            outcomes.update(_write(connection, database.erasure_key, incoming))
        advance(len(batch))
    return outcomes


def _digest(*values: Any) -> str:
    return hashlib.blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=8).hexdigest()


def _urls(row: Row) -> list[str]:
    if row.pages is not None:
        return [page.url for page in row.pages]
    return list(dict.fromkeys(filter(None, [row.url, *row.urls])))


def _id_of(row: Row) -> str:
    """Bole's own id if the row has one, else one that the same row will get again."""
    if row.id and re.fullmatch("[0-9a-f]{16}", row.id):
        return row.id
    # Another system's ids are often 1, 2, 3 in each of its files, so they count only with the content.
    return _digest(_urls(row) or [row.id, row.title, row.text, row.profile])


def _as_record(row: Row) -> Record:
    now = time.time()
    record = Record(_id_of(row), row.status, row.held, row.origin, row.rank, 1, row.created_at or now, now)
    record.topics = row.topics
    if row.pages or row.edits:
        cut = cut_sensitive_facts if row.profile else cut_identity_numbers
        record.pages = [_scrubbed(page) for page in {page.url: page for page in row.pages or ()}.values()]
        record.edits = [replace(edit, value=_scrubbed_value(edit, cut)) for edit in row.edits]
    elif urls := _urls(row):
        fields = row.model_dump(include={"title", "text", "profile", "language", "file_type", "date"})
        page = _scrubbed(
            Page(url=urls[0], is_profile=bool(row.profile), confidence=float(bool(row.profile)), **fields)
        )
        record.pages = [page, *(replace(page, url=url, is_copy=True) for url in urls[1:])]
    else:
        typed = edits.as_fields(*edits.scrubbed(row.title, row.text, row.profile))
        record.edits = [Edit(name, value, AUTHOR, now) for name, value in typed.items()]
    return record


def _scrubbed(page: Page) -> Page:
    title, text, profile = edits.scrubbed(page.title, page.text, page.profile)
    cut = cut_sensitive_facts if page.profile else cut_identity_numbers
    evidence = {path: cut(words) for path, words in page.evidence.items()}
    return replace(
        page,
        title=title,
        text=text,
        profile=profile,
        evidence=evidence,
        headings=list(map(cut, page.headings)),
    )


def _scrubbed_value(edit: Edit, cut: Callable[[str], str]) -> Any:
    if edit.field.startswith(PROFILE_FIELD) and edit.value:
        name = edit.field.removeprefix(PROFILE_FIELD)
        return (edits.scrubbed("", "", cast(Profile, {name: edit.value}))[2] or {}).get(name)
    return edit.value and cut(edit.value)


def _write(connection: sql.Connection, erasure_key: bytes, incoming: list[Record]) -> Iterator[Outcome]:
    prints = [
        erasures.fingerprints(erasure_key, [page.url for page in each.pages], each.profile)
        for each in incoming
    ]
    erased = erasures.erased_among(connection, [each for own in prints for each in own])
    owners: dict[str, str] = {}
    for urls in batches(page.url for record in incoming for page in record.pages):
        owners |= records.ids_by_url(connection, urls)
    known = records.load(connection, {*owners.values(), *(record.id for record in incoming)})
    added: list[Record] = []
    for record, own_prints in zip(incoming, prints, strict=True):
        owner = next((owners[page.url] for page in record.pages if page.url in owners), None)
        if erased.intersection(own_prints):
            yield "erased"
        elif owner or (not record.pages and record.id in known):
            yield _update(connection, known[owner or record.id], record)
        else:
            if record.id in known:  # the id is taken by a record of another address
                record.id = records.new_id()
            known[record.id] = record
            owners |= {page.url: record.id for page in record.pages}
            added.append(record)
            yield "added"
    _insert(connection, added)


def _update(connection: sql.Connection, old: Record, new: Record) -> Outcome:
    """New content goes under the curators' edits, as a recrawl's does. Hidden stays hidden."""
    changed = False
    if (old.title, old.text, old.profile) != (new.title, new.text, new.profile):
        stored = {page.url: page for page in old.pages}
        for page in new.pages:
            before = stored.get(page.url)
            if before and (before.title, before.text, before.profile) != (
                page.title,
                page.text,
                page.profile,
            ):
                values = page.columns() | {"first_seen": before.first_seen, "is_copy": before.is_copy}
                connection.execute(tables.pages.update().where(tables.pages.c.url == page.url).values(values))
                changed = True
        curated = {edit.field for edit in old.edits if edit.author != AUTHOR}
        typed = {
            name: value
            for name, value in new.edited.items()
            if name not in curated and name != "status" and old.edited.get(name) != value
        }
        if typed:
            edits.append(connection, old.id, typed, AUTHOR)
            changed = True
    if changed:
        records.mark_changed(connection, [old.id])
    if new.status == "hidden" and "status" not in old.edited:
        changed |= bool(edits.set_status(connection, [old.id], "hidden", AUTHOR))
    return "updated" if changed else "unchanged"


def _insert(connection: sql.Connection, added: list[Record]) -> None:
    topic_ids = {topic.name: topic.id for topic in topics.every(connection)}
    for name in {name for record in added for name in record.topics} - topic_ids.keys():
        topic_ids[name] = topics.add(connection, Topic(name=name, active=False)).id
    columns = tables.records.c.keys()
    for table, rows in {
        tables.records: [{name: getattr(record, name) for name in columns} for record in added],
        tables.pages: [page.columns() | {"record_id": each.id} for each in added for page in each.pages],
        tables.edits: [asdict(edit) | {"record_id": each.id} for each in added for edit in each.edits],
        tables.memberships: [
            {"record_id": each.id, "topic_id": topic_ids[name], "relevance": relevance}
            for each in added
            for name, relevance in each.topics.items()
        ],
    }.items():
        if rows:
            connection.execute(table.insert(), rows)
    records.enqueue(connection, [record.id for record in added])
