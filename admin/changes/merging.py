"""Making one record of two, and two of one. Both are edits, so they have a way back and outlast recrawls."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sql

from admin.changes import shortlist_entries
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import edits, pages, records, revisions, saved_searches, tables
from shared.store.edits import Change
from shared.store.record import DOCUMENT_TYPES, PROFILE_FIELD, Edit, Record, joined

_NAME, _OTHER_NAMES = f"{PROFILE_FIELD}name", f"{PROFILE_FIELD}other_names"


def merge(connection: sql.Connection, ids: Collection[str], author: str) -> tuple[str, str]:
    """Returns the id of the record that takes the other in, and the change."""
    records.lock(connection, ids)
    pair = list(records.load(connection, ids).values())
    if len(pair) != 2:
        raise BoleError(_("Choose exactly two records to merge."))
    if any(each.status not in ("new", "kept") for each in pair):
        raise BoleError(_("A record that is hidden, deleted or already merged can't be merged."))
    heir, giver = sorted(pair, key=_precedence)
    change = Change(author, "merge")
    edits.decide(connection, [giver.id], "merged", change)
    if heir.status == "new" and (giver.status == "kept" or (giver.is_searchable and not heir.is_searchable)):
        edits.decide(connection, [heir.id], "kept", change)
    _hand_over(connection, giver.id, heir.id, [page.url for page in giver.pages], change)
    merged = records.load(connection, [heir.id])[heir.id]
    # The other's pages are no news under fields that a curator had resolved.
    resolved = {each.field: each.before for each in revisions.differences(merged)}
    for pending in revisions.differences(heir):
        resolved.pop(pending.field, None)
    edits.write(connection, edits.overlay(change, merged, resolved | _carried_edits(giver, heir)))
    after_moving(connection, giver.id, heir.id, author)
    edits.log(connection, change, N_("Merged two records"), record=heir.id)
    return heir.id, change.token


def split(connection: sql.Connection, record_id: str, url: str, author: str) -> tuple[str, str]:
    """Give one page a record of its own. Returns that record's id, and the change."""
    records.lock(connection, [record_id])
    record = records.get(connection, record_id)
    if not record or not can_split(record) or url not in (page.url for page in record.pages):
        raise BoleError(_("This page can't be split off: its record has changed meanwhile."))
    change = Change(author, "split")
    # It begins as a stub, which is what undoing the split makes of it again.
    own_id = records.create(
        connection, record.origin, status="merged", held=record.held and not record.is_searchable
    )
    edits.put_status(connection, [own_id], record.status)
    edits.write(connection, [change.row(own_id, "status", record.status, "merged")])
    _hand_over(connection, record.id, own_id, [url], change)
    pages.inherit_topics(connection, record.id, own_id)
    connection.execute(tables.pages.update().where(tables.pages.c.url == url).values(is_copy=False))
    edits.log(connection, change, N_("Split a page off"), record=own_id)
    return own_id, change.token


def merge_behind(record: Record, url: str) -> Edit | None:
    """The last merge, if undoing it parts just this page from the rest: each then has its own edits back."""
    move = record.effective_edits.get("pages")
    if not move or move.action != "merge" or not can_split(record):
        return None
    brought = set(move.value["urls"])
    others = {page.url for page in record.pages} - brought
    return move if brought and others and {url} in (brought, others) else None


def can_split(record: Record) -> bool:
    return len(record.pages) > 1 and record.status != "deleted"


def move_pages(connection: sql.Connection, giver_id: str, taker_id: str, urls: Collection[str]) -> None:
    table = tables.pages
    connection.execute(
        table.update().where(table.c.record_id == giver_id, table.c.url.in_(urls)).values(record_id=taker_id)
    )


def after_moving(connection: sql.Connection, giver_id: str, taker_id: str, author: str) -> None:
    """A stub leaves nothing behind, and what was hidden as part of another record stays hidden."""
    found = records.load(connection, [giver_id, taker_id])
    giver = found[giver_id]
    if giver.status == "merged":
        move_pages(connection, giver_id, taker_id, [page.url for page in giver.pages])
        pages.inherit_topics(connection, giver_id, taker_id)
        shortlist_entries.follow(connection, giver_id, taker_id)
        saved_searches.follow_merge(connection, giver_id, taker_id)
    elif giver.status == "hidden":
        edits.set_status(connection, [taker_id], "hidden", author)


def _precedence(record: Record) -> tuple[bool, bool, float]:
    """A web page before a file, and either before what was typed; then the older."""
    page = record.main_page
    return page is None, bool(page and page.file_type in DOCUMENT_TYPES), record.created_at


def _hand_over(
    connection: sql.Connection, giver_id: str, taker_id: str, urls: list[str], change: Change
) -> None:
    move_pages(connection, giver_id, taker_id, urls)
    move = {"from": giver_id, "to": taker_id, "urls": urls}
    edits.write(connection, [change.row(each, "pages", move) for each in (giver_id, taker_id)])


def _carried_edits(giver: Record, heir: Record) -> dict[str, Any]:
    """What curators did to the giver, where they did nothing to the heir. No name and no line is lost."""
    carried = _carried_fields(giver, heir)
    if {_NAME, _OTHER_NAMES} & {*giver.edited, *heir.edited}:
        people = [each.profile or {} for each in (heir, giver)]
        main = carried.get(_NAME) or people[0].get("name")
        called = (each for person in people for each in (person.get("name"), *person.get("other_names", [])))
        if others := [each for each in dict.fromkeys(called) if each and each != main]:
            carried[_OTHER_NAMES] = others
    if "text" in heir.edited or ("text" in giver.edited and (giver.text or giver.pages)):
        own = set(heir.full_text.split("\n"))
        added = [line for line in giver.full_text.split("\n") if line not in own]
        carried["text"] = "\n".join([heir.full_text, *added]).strip()
    return carried


def _carried_fields(giver: Record, heir: Record) -> dict[str, Any]:
    """What was typed for a record without pages corrects none: it adds to what they say."""
    carried, shown, is_typed = {}, edits.fields_of(heir), not giver.pages
    for name, value in giver.edited.items():
        if not name.startswith(PROFILE_FIELD) or (is_typed and (not value or value == shown.get(name))):
            continue
        if isinstance(value, list) and (is_typed or heir.edited.get(name)):
            carried[name] = joined(shown.get(name, []), value)
        elif not heir.edited.get(name):
            carried[name] = value
    return carried
