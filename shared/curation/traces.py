"""What is known of a person outside their own records, and how it is removed."""

import re
from collections.abc import Callable, Collection, Iterator
from urllib.parse import unquote

import sqlalchemy as sql

from shared.curation.likeness import Traits
from shared.lexicon import terms
from shared.store import audit, frontier, records, removal_requests, tables
from shared.store.database import batches
from shared.store.erasures import bare_url
from shared.store.record import Record
from shared.text.words import HAN

_STARTS = ("http://", "https://", "http://www.", "https://www.")
_FRONTIER = tables.addresses.c
_UNSTORED = sql.select(_FRONTIER.url).where(~sql.exists().where(tables.pages.c.url == _FRONTIER.url))
_MOVES = sql.select(*tables.edits.c["id", "record_id", "change", "value"]).where(
    tables.edits.c.field == "pages"
)


def with_stubs(connection: sql.Connection, found: Collection[Record]) -> list[Record]:
    """The records, and those that were merged into them, which still hold their own edits."""
    whole, fresh = {record.id: record for record in found}, list(found)
    while fresh:
        partners = {
            edit.value[side]
            for each in fresh
            for edit in each.edits
            if edit.field == "pages"
            for side in ("from", "to")
        }
        fresh = [
            each
            for each in records.load(connection, partners - whole.keys()).values()
            if each.merged_into in whole
        ]
        whole |= {record.id: record for record in fresh}
    return list(whole.values())


def open_requests(connection: sql.Connection, record: Record) -> list[removal_requests.RemovalRequest]:
    """Those about the record, or about one that was merged into it."""
    return removal_requests.open_about(connection, [each.id for each in with_stubs(connection, [record])])


def requests_concerning(
    connection: sql.Connection, found: Collection[Record]
) -> list[removal_requests.RemovalRequest]:
    """The open ones about these records, or that only mention a name, number or address of theirs."""
    people = [Traits(each) for each in with_stubs(connection, found)]
    urls = [page.url for each in people for page in each.record.pages]
    return removal_requests.open_concerning(
        connection, [each.record.id for each in people], _cutter_of(people, urls)
    )


def sub_pages(connection: sql.Connection, people: Collection[Traits]) -> set[str]:
    """The addresses that their pages have claimed, and that are not stored yet."""
    found: set[str] = set()
    for batch in batches(page.url for each in people for page in each.record.pages):
        owners = sql.select(_FRONTIER.id).where(_FRONTIER.url.in_(batch))
        found.update(connection.scalars(_UNSTORED.where(_FRONTIER.part_of.in_(owners))))
    return found


def remove(connection: sql.Connection, people: Collection[Traits], urls: Collection[str]) -> None:
    """Delete the people's records, and everything else that tells of them."""
    ids = {each.record.id for each in people}
    names = {name for each in people for name in each.names}
    cut = _cutter_of(people, urls)
    removal_requests.forget(connection, ids, cut)
    audit.redact(connection, cut)
    _leave_the_frontier(connection, {*urls, *_in_their_folders(connection, people)})
    records.delete(connection, ids | _leave_other_histories(connection, ids, set(urls)))
    terms.forget(connection, names)


def cutter(phrases: Collection[str]) -> Callable[[str], str]:
    """A function that takes the phrases out of a text, though not out of a longer word."""
    longest_first = sorted((each for each in phrases if len(each) > 1), key=len, reverse=True)
    if not longest_first:
        return str
    letter = rf"[^\W{HAN}]"
    choices = (
        re.escape(each) if re.match(f"[{HAN}]", each) else rf"(?<!{letter}){re.escape(each)}(?!{letter})"
        for each in longest_first
    )
    pattern = re.compile("|".join(choices), re.IGNORECASE)
    return lambda text: pattern.sub("…", text)


def _cutter_of(people: Collection[Traits], urls: Collection[str]) -> Callable[[str], str]:
    return cutter(
        {*(text for each in people for text in (*each.names, *each.record.contacts)), *map(bare_url, urls)}
    )


def _in_their_folders(connection: sql.Connection, people: Collection[Traits]) -> Iterator[str]:
    """In those named after them: a page of theirs may also be the index of a group's folder."""
    for person in people:
        spellings = {*person.terms.parts, *person.terms.written, *person.terms.sounds}
        for folder in {re.sub(r"/(index|default)\.\w+$", "", each) for each in person.addresses}:
            name = unquote(folder.rpartition("/")[2]).lower() if "/" in folder else ""
            if name.startswith("~") or spellings.intersection(re.findall(r"[^\W\d_]+", name)):
                within = (_FRONTIER.url.startswith(f"{start}{folder}/", autoescape=True) for start in _STARTS)
                yield from connection.scalars(_UNSTORED.where(sql.or_(*within))).all()


def _leave_the_frontier(connection: sql.Connection, urls: Collection[str]) -> None:
    """An address often spells its person's name."""
    addresses, seeds, found_sites = tables.addresses, tables.seeds, tables.sources.found_sites
    forms = [start + bare_url(url) + end for url in urls for start in _STARTS for end in ("", "/")]
    for batch in batches(forms):
        theirs = addresses.delete().where(addresses.c.url.in_(batch) | addresses.c.detail.in_(batch))
        removed = connection.execute(theirs.returning(addresses.c.topic_id, addresses.c.host))
        for topic_id, host in set(removed):
            frontier.refresh_queues(connection, topic_id, [host])
        connection.execute(seeds.delete().where(seeds.c.url.in_(batch) | seeds.c.landing.in_(batch)))
        connection.execute(found_sites.delete().where(found_sites.c.url.in_(batch)))
        for pointer in tables.pages.c["canonical", "moved_to"]:
            connection.execute(tables.pages.update().where(pointer.in_(batch)).values({pointer: None}))


def _leave_other_histories(connection: sql.Connection, ids: set[str], urls: set[str]) -> set[str]:
    """A merge that was undone or split left their fields and addresses in another record's history.

    Returns the stubs that once held their pages and no others.
    """
    edits = tables.edits
    moves = [
        row
        for row in connection.execute(_MOVES)
        if row.record_id not in ids
        and (row.value["from"] in ids or row.value["to"] in ids or urls.intersection(row.value["urls"]))
    ]
    others = records.load(connection, {row.record_id for row in moves})
    stubs = {
        row.record_id
        for row in moves
        if others[row.record_id].status == "merged"
        and row.value["urls"]
        and urls.issuperset(row.value["urls"])
    }
    for batch in batches({row.id for row in moves}):
        connection.execute(edits.delete().where(edits.c.id.in_(batch)))
    for batch in batches({row.change for row in moves} - {""}):
        connection.execute(
            edits.delete().where(edits.c.change.in_(batch), edits.c.field.not_in(["status", "pages"]))
        )
    records.mark_changed(connection, others.keys() - stubs)
    return stubs
