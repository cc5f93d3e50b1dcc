"""Decides what each incoming row does to the store. It only reads, so a preview and an import agree."""

import time
from collections.abc import Callable, Collection
from typing import Any

import sqlalchemy as sql

from shared.curation import likeness, withheld
from shared.exchange.cells import COLUMN_OF, as_cell, stamp
from shared.exchange.incoming import Incoming
from shared.exchange.plans import AUTHOR, Plan, author_for
from shared.exchange.snapshot import Snapshot, owners_of
from shared.store import edits, erasures, records, tables, topics
from shared.store.record import Edit, Page, Record
from shared.tabular.spreadsheet import MAX_CELL
from shared.text.fold import fold


def plan(connection: sql.Connection, erasure_key: bytes, rows: list[Incoming]) -> tuple[list[Plan], Snapshot]:
    _respell_topics(connection, rows)
    urls = [url for row in rows for url in _addresses(row)]
    owners = owners_of(connection, urls)
    ids = {*owners.values(), *(each for row in rows for each in _ids(row))}
    known = records.load(connection, ids)
    by_address = {url: known[owner] for url, owner in owners.items() if owner in known}
    plans = [_passed_to_the_heir(connection, _plan(row, by_address, known), row) for row in rows]
    known |= {each.record.id: each.record for each in plans if each.outcome != "added"}  # the heirs too
    snapshot = Snapshot(urls, owners, ids | known.keys(), {each.id: each.version for each in known.values()})
    apply_ledger(connection, erasure_key, rows, plans)
    hold_twins_of_the_hidden(connection, plans)
    return plans, snapshot


def topic_speller(known: Collection[str]) -> Callable[[str], str]:
    """Whoever writes "Legal" means the topic "legal". A new topic is spelt as it first comes."""
    spellings = {fold(name): name for name in known}
    return lambda name: name if name in known else spellings.setdefault(fold(name), name)


def _respell_topics(connection: sql.Connection, rows: list[Incoming]) -> None:
    if with_topics := [row.record for row in rows if row.record.topics]:
        spelt = topic_speller([topic.name for topic in topics.every(connection)])
        for record in with_topics:
            record.topics = {spelt(name): relevance for name, relevance in record.topics.items()}


def _addresses(row: Incoming) -> list[str]:
    return [url for url in (row.own_address, *(page.url for page in row.record.pages)) if url]


def _ids(row: Incoming) -> list[str]:
    others = () if row.record.pages else (row.content_id, row.loose_id)
    return [row.record.id, *filter(None, others)]


def _plan(row: Incoming, by_address: dict[str, Record], known: dict[str, Record]) -> Plan:
    new = row.record
    if row.own_address and _needs_its_own_address(row, by_address):
        new.pages[0].url = row.own_address
    candidates = [by_address.get(url) for url in _addresses(row)]
    if row.is_patch or not new.pages:
        candidates += known.get(new.id), known.get(row.content_id)
    if old := next(filter(None, candidates), None):
        return _update(old, row)
    if not new.pages and row.loose_id:
        if row.loose_id in known and (update := _update_unless_a_namesake(known[row.loose_id], row)):
            return update
        if new.id == row.content_id and not row.is_shared:
            new.id = row.loose_id  # so that a corrected row finds it
    if new.id in known:  # taken by a record of another address
        new.id = records.new_id()
    return Plan("added", new, topics=new.topics)


def _needs_its_own_address(row: Incoming, by_address: dict[str, Record]) -> bool:
    """The source address is someone else's record, or that of a list of people."""
    holder = by_address.get(row.record.pages[0].url)
    if holder and (names := _names(holder)):
        return names.isdisjoint(_names(row.record))
    return row.is_shared


def _names(record: Record) -> set[str]:
    return set(map(erasures.bare, likeness.names_of(record)))


def _update_unless_a_namesake(old: Record, row: Incoming) -> Plan | None:
    update = _update(old, row)
    emails = {(each.profile or {}).get("email", "").lower() for each in (old, row.record)} - {""}
    differs = update.outcome == "updated" or update.yields_to_curator
    return None if len(emails) > 1 or (row.is_shared and differs) else update


def _update(old: Record, row: Incoming) -> Plan:
    """Nothing that a curator did is undone. Hidden stays hidden."""
    new, update = row.record, Plan("unchanged", old)
    if old.status == "deleted" and new.status != "deleted":
        return Plan("deleted", old)
    if old.status in ("deleted", "merged"):
        return update
    if row.is_patch:
        _lay_over(update, _cells_that_differ(old, row), row.touched or {})
    elif edits.fields_of(old) != edits.fields_of(new):
        update.pages = _pages_that_differ(old, new)
        now = edits.fields_of(old)
        news = {
            name: value for name, value in new.edited.items() if (now.get(name) or None) != (value or None)
        }
        _lay_over(update, news, {})
    update.topics = {name: relevance for name, relevance in new.topics.items() if name not in old.topics}
    update.hides = new.status == "hidden" and old.status != "hidden" and not old.decision
    if update.fields or update.pages or update.topics or update.hides:
        update.outcome = "updated"
    return update


def _passed_to_the_heir(connection: sql.Connection, planned: Plan, row: Incoming) -> Plan:
    """What a row changes in a record that has since been merged, it changes in the merged one."""
    stub = planned.record
    if not (planned.outcome == "unchanged" and stub.status == "merged" and row.is_patch):
        return planned
    heir = records.heir(connection, stub.id)
    if not heir or heir.status in ("deleted", "merged"):
        return planned
    update, news = Plan("unchanged", heir), _cells_that_differ(stub, row)
    now = edits.fields_of(heir)
    differing = {name: value for name, value in news.items() if _differs(name, value, now.get(name))}
    _lay_over(update, differing, row.touched or {})
    update.outcome = "updated" if update.fields else "unchanged"
    return update


def _pages_that_differ(old: Record, new: Record) -> list[Page]:
    stored = {page.url: page for page in old.pages}
    return [
        page
        for page in new.pages
        if (before := stored.get(page.url))
        and edits.fields_of(before) != edits.fields_of(page)
        and (before.is_copy or not page.is_copy)  # a merged CV is no copy of the home page
    ]


def _cells_that_differ(old: Record, row: Incoming) -> dict[str, Any]:
    new, touched = row.record, row.touched or {}
    now, said = edits.fields_of(old), edits.fields_of(new)
    if new.title == said.get("profile.name"):
        del said["title"]
    if row.is_country_guessed:
        said.pop("profile.country", None)
    # An export may be days old: what nobody touched in it must not overrule a later crawl.
    is_whole = row.touched is None or old.origin == "import"
    known = _said_by_its_page(old, new)
    wanted = {
        name: value
        for name, value in said.items()
        if value and is_whole and _differs(name, value, known.get(name))
    } | {name: said.get(name) for name in touched}
    if row.touched is not None and len(old.text) > MAX_CELL:  # its cell was cut
        wanted.pop("text", None)
    return {name: value for name, value in wanted.items() if _differs(name, value, now.get(name))}


def _said_by_its_page(old: Record, new: Record) -> dict[str, Any]:
    """In a merged record another page may outrank the row's own. To repeat that one is no correction."""
    own = (page for page in old.pages if page.url == new.url and len(old.pages) > 1)
    return next((edits.fields_of(page) for page in own), {})


def _differs(name: str, value: Any, other: Any) -> bool:
    return _cell(name, value).split() != _cell(name, other).split()


def _cell(name: str, value: Any) -> str:
    return as_cell(COLUMN_OF[name], value)


def _lay_over(update: Plan, fields: dict[str, Any], stamps: dict[str, str]) -> None:
    """A curator's value gives way only to someone who exported that very value, and then changed it."""
    old = update.record
    now = edits.fields_of(old)
    for name, value in fields.items():
        edit = old.effective_edits.get(name)
        is_curated = edit and edit.author != AUTHOR and not edit.author.endswith(author_for(""))
        if not is_curated or (name in stamps and stamps[name] == stamp(_cell(name, now.get(name)))):
            update.fields[name] = value
        else:
            update.yields_to_curator = True


# Keeps an import from bringing back what was erased, deleted or hidden.


def hold_twins_of_the_hidden(connection: sql.Connection, plans: list[Plan]) -> None:
    shown = [each for each in plans if each.outcome == "added" and each.record.is_searchable]
    twins = withheld.twins(connection, [each.record for each in shown])
    for planned in (each for each in shown if each.record.id in twins):
        record = planned.record
        if record.decision:  # it was kept somewhere else
            record.edits.append(Edit("status", "new", AUTHOR, time.time(), "decide", over=record.status))
        record.status, record.held, planned.is_like_hidden = "new", True, True


def apply_ledger(connection: sql.Connection, key: bytes, rows: list[Incoming], plans: list[Plan]) -> None:
    """Bar erased people and deleted records."""
    if not connection.execute(tables.erasures.select().limit(1)).first():
        return
    checks: list[tuple[Plan, set[str], list[str]]] = []
    for row, each in zip(rows, plans, strict=True):
        if each.outcome == "added":
            urls = [page.url for page in each.record.pages]
            deleted = erasures.deletion_prints(key, urls, each.record.text, each.record.id)
            checks.append((each, _prints(key, row.record), deleted))
        elif each.outcome == "updated":  # what it said before is no reason: an erasure has spared that
            checks.append((each, _prints(key, row.record) - _prints(key, each.record), []))
    asked = [one for _plan, erased, deleted in checks for one in (*erased, *deleted)]
    found = erasures.erased_among(connection, asked)
    for each, erased, deleted in checks:
        if found & erased or found.intersection(deleted):
            each.outcome = "erased" if found & erased else "deleted"


def _prints(key: bytes, record: Record) -> set[str]:
    return erasures.of_person(key, record.profile, [page.url for page in record.pages])
