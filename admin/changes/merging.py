"""Making one record of two, and two of one. Both are edits, so they have a way back and outlast recrawls."""

from collections.abc import Collection

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import edits, merges, records, tables
from shared.store.edits import Change
from shared.store.record import DISTINCT_FIELD, DOCUMENT_TYPES, Part, Record


def merge(connection: sql.Connection, ids: Collection[str], author: str) -> tuple[str, str]:
    """Returns the id of the record that takes the other in, and the change."""
    records.lock(connection, ids)
    pair = list(records.load(connection, ids).values())
    if len(pair) != 2:
        raise BoleError(_("Choose exactly two records to merge."))
    if any(each.status not in ("new", "kept") for each in pair):
        raise BoleError(_("A record that is hidden, deleted or already merged can't be merged."))
    _refuse_while_cut_waits(*pair)
    heir, giver = sorted(pair, key=_precedence)
    change = Change(author, "merge")
    if heir.status == "new" and (giver.status == "kept" or (giver.is_searchable and not heir.is_searchable)):
        edits.decide(connection, [heir.id], "kept", change)
    merges.join(connection, giver.id, heir.id, change)
    edits.log(connection, change, N_("Merged two records"), record=heir.id)
    return heir.id, change.token


def split(connection: sql.Connection, record_id: str, piece: str, author: str) -> tuple[str, str]:
    """`piece` is a part's id, or the address of a page. Returns the id of its record now, and the change."""
    records.lock(connection, [record_id])
    record = records.get(connection, record_id)
    parts = separable(record) if record else []
    part = next((each for each in parts if piece in (each.id, *(page.url for page in each.pages))), None)
    if not record or record.status in ("deleted", "merged") or not part:
        raise BoleError(_("This can't be split off: its record has changed meanwhile."))
    _refuse_while_cut_waits(record)
    change = Change(author, "split")
    if piece != part.id and len(parts) == 1 and len(part.pages) > 1:
        ids = _split_page(connection, record, part, piece, change), record.id
        own_id, other_id = ids if records.ids_by_url(connection, [piece])[piece] == ids[0] else ids[::-1]
    elif len(parts) == 1:
        raise BoleError(_("This can't be split off: its record has changed meanwhile."))
    elif part.id == record.id:
        own_id, other_id = record.id, _leave_the_others(connection, record, parts, change)
    else:
        own_id, other_id = part.id, record.id
        merges.revive(connection, record, part.id, change)
    pairs = (own_id, other_id), (other_id, own_id)
    edits.write(connection, [change.row(one, DISTINCT_FIELD + two, True) for one, two in pairs])
    if record.status == "hidden":  # what was hidden as part of another record stays hidden
        shown = records.load(connection, [own_id, other_id]).values()
        edits.decide(connection, [each.id for each in shown if each.status != "hidden"], "hidden", change)
    edits.log(connection, change, N_("Split a record"), record=own_id)
    return own_id, change.token


def _refuse_while_cut_waits(*found: Record) -> None:
    if any(record.awaits_cut for record in found):
        raise BoleError(_("First accept or reject the record’s proposed cut."))


def separable(record: Record) -> list[Part]:
    """Its parts, without the stubs that hold nothing but an id."""
    return [part for part in record.parts if part.pages or part.imported or part.corrections]


def _precedence(record: Record) -> tuple[bool, bool, float]:
    """A web page before a file, and either before what was typed; then the older."""
    page = record.main_page
    return page is None, bool(page and page.file_type in DOCUMENT_TYPES), record.created_at


def _split_page(connection: sql.Connection, record: Record, part: Part, url: str, change: Change) -> str:
    """Returns the new record's id. The old one stays with its first page, whose edits and entries it has."""
    moves = [{page.url, page.moved_to} for page in part.pages]
    every = [page.url for page in part.pages]
    urls = [
        each for each in every if each == url or {each, url} in moves
    ]  # with its earlier or later address
    urls = urls if len(urls) < len(every) else [url]
    if every[0] in urls:
        urls = [each for each in every if each not in urls]
    # It begins as a stub, which is what undoing the split makes of it again.
    own_id = records.create(
        connection, record.origin, status="merged", held=record.held and not record.is_searchable
    )
    edits.put_status(connection, [own_id], record.status)
    merges.place(connection, urls, own_id, own_id)
    rows = [change.row(own_id, "status", record.status, "merged"), *merges.moves(change, record.id, own_id)]
    edits.write(connection, rows)
    records.inherit_topics(connection, record.id, own_id)
    firsts = [urls[0], next(each for each in every if each not in urls)]
    connection.execute(tables.pages.update().where(tables.pages.c.url.in_(firsts)).values(is_copy=False))
    return own_id


def _leave_the_others(connection: sql.Connection, record: Record, parts: list[Part], change: Change) -> str:
    """A record keeps its id, so the other parts go, and become one again. Returns that one's id."""
    telling = {part.id for part in parts}
    stubs = [stub for stub in record.stubs if any(each.id in telling for each in stub.family)]
    for stub in reversed(stubs):
        merges.revive(connection, record, stub.id, change)
    heir, *givers = sorted(records.load(connection, [stub.id for stub in stubs]).values(), key=_precedence)
    for giver in givers:
        merges.join(connection, giver.id, heir.id, change)
    return heir.id
