"""Decides what each incoming row does to the store. It only reads, so a preview and an import agree."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace

import sqlalchemy as sql

from shared.curation import likeness, proposals, withheld
from shared.exchange import namesakes
from shared.exchange.incoming import Incoming
from shared.exchange.plans import AUTHOR, Plan
from shared.exchange.snapshot import Snapshot, owners_of
from shared.exchange.updates import update
from shared.store import erasures, records, tables, topics
from shared.store.database import batches
from shared.store.record import Edit, Part, Record
from shared.text.fold import fold

Match = tuple[Record, Part]  # the record that is shown, and the part of it that a row speaks of


class _Known:
    """The records that a batch of rows may speak of."""

    def __init__(self, connection: sql.Connection, rows: list[Incoming]) -> None:
        self.urls = [url for row in rows for url in _addresses(row)]
        self.owners = owners_of(connection, self.urls)
        self.ids = {*self.owners.values(), *(each for row in rows for each in _ids(row))}
        self.bearers: dict[str, list[str]] = {}
        for batch in batches({alias for row in rows if not row.has_own_id for alias in row.aliases}):
            for alias, record_id in connection.execute(
                tables.aliases.select().where(tables.aliases.c.alias.in_(batch)).order_by(*tables.aliases.c)
            ):
                self.bearers.setdefault(alias, []).append(record_id)
        self.ids.update(*(ids for ids in self.bearers.values() if len(ids) <= namesakes.MOST))
        self.records = records.load(connection, self.ids)
        self._parts: dict[str, Match] = {}
        for record in list(self.records.values()):
            if shown := records.heir(connection, record.id) if record.status == "merged" else record:
                self.records[shown.id] = shown
                self._parts |= {part.id: (shown, part) for part in shown.parts}

    def snapshot(self) -> Snapshot:
        versions = {each.id: each.version for each in self.records.values()}
        return Snapshot(self.urls, self.owners, self.ids | versions.keys(), versions)

    def by_id(self, record_id: str) -> Match | None:
        return self._parts.get(record_id)

    def by_address(self, url: str) -> Match | None:
        if not (record := self.records.get(self.owners.get(url, ""))):
            return None
        return next((record, part) for part in record.parts if any(page.url == url for page in part.pages))

    def by_alias(self, alias: str) -> list[Match]:
        ids = dict.fromkeys([alias, *self.bearers.get(alias, ())])
        return [match for each in ids if (match := self.by_id(each))]


def plan(
    connection: sql.Connection, erasure_key: bytes, rows: list[Incoming], author: str = AUTHOR
) -> tuple[list[Plan], Snapshot]:
    _respell_topics(connection, rows)
    known = _Known(connection, rows)
    plans = [_plan(row, known, author) for row in rows]
    apply_ledger(connection, erasure_key, rows, plans)
    hold_twins_of_the_hidden(connection, plans)
    return plans, known.snapshot()


def flag_lookalikes(connection: sql.Connection, plans: list[Plan]) -> None:
    """For a preview: the new people who would be proposed for merging with someone who is here."""
    if not connection.execute(tables.curation.likenesses.select().limit(1)).first():
        return
    people = [(each, likeness.Traits(each.record)) for each in plans if each.outcome == "added"]
    alike = proposals.with_lookalikes(connection, [person for _planned, person in people])
    for planned, _person in people:
        planned.has_namesake |= planned.record.id in alike and not planned.is_like_hidden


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


def _plan(row: Incoming, known: _Known, author: str) -> Plan:
    new = row.record
    if row.own_address and _needs_its_own_address(row, known):
        new.pages[0].url = row.own_address
    candidates = [known.by_address(url) for url in _addresses(row)]
    if (
        row.is_whole or row.touched is not None
    ):  # its id is of the record as it was, whoever has its pages now
        candidates.insert(0, known.by_id(new.id))
    if row.is_patch or not new.pages:
        candidates += known.by_id(new.id), *known.by_alias(new.id), known.by_id(row.content_id)
    same_name = known.by_alias(row.loose_id) if row.loose_id and not new.pages else []
    if match := next(filter(None, candidates), None) or _among_namesakes(row, same_name):
        planned = update(*match, row, author)
        filed = {*row.aliases} - {match[1].id} if planned.rows and not row.has_own_id else ()
        planned.aliases = [
            (each, match[1].id) for each in filed if match[1].id not in known.bearers.get(each, ())
        ]
        return planned
    is_alone = row.loose_id and new.id == row.content_id and not (row.is_shared or same_name or new.pages)
    if is_alone and _employer(row):
        new.id = row.loose_id  # so that it stays out once it is deleted, however the row changes
    if new.id in known.records:  # taken by a record of another address
        if new.status == "merged":
            return Plan("unchanged", known.records[new.id])
        new.id = records.new_id()
    aliases = [(alias, new.id) for alias in row.aliases if alias != new.id]
    if row.as_typed:
        new = replace(row.as_typed, id=new.id, topics=new.topics)
    return Plan("added", new, topics=new.topics, aliases=aliases, has_namesake=bool(same_name))


def _employer(row: Incoming) -> str:
    return (row.record.profile or {}).get("organization", "")


def _among_namesakes(row: Incoming, known: list[Match]) -> Match | None:
    if not known or (row.is_shared and not row.namesakes):
        return None
    own = namesakes.facts_of(row.record.fields)
    rows = row.namesakes or [own]
    versions = [
        [namesakes.facts_of(each) for each in (part.imported, part.fields)] for _record, part in known
    ]
    place = namesakes.pair(rows, versions, by_name_alone=not _employer(row)).get(rows.index(own))
    return None if place is None else known[place]


def _needs_its_own_address(row: Incoming, known: _Known) -> bool:
    """The source address is someone else's record, or that of a list of people."""
    holder = known.by_address(row.record.pages[0].url)
    if holder and (names := _names(holder[0])):
        return names.isdisjoint(_names(row.record))
    return row.is_shared


def _names(record: Record) -> set[str]:
    return set(map(erasures.bare, likeness.names_of(record)))


# Keeps an import from bringing back what was erased, deleted or hidden.


def _would_show(record: Record) -> bool:
    return (replace(record, cut="done") if record.awaits_cut else record).is_searchable


def hold_twins_of_the_hidden(connection: sql.Connection, plans: list[Plan]) -> None:
    shown = [each for each in plans if each.outcome == "added" and _would_show(each.record)]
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
        elif (
            each.outcome == "updated" or each.rows
        ):  # what it said before is no reason: an erasure has spared that
            checks.append((each, _prints(key, row.record) - _prints(key, each.record), []))
    asked = [one for _plan, erased, deleted in checks for one in (*erased, *deleted)]
    found = erasures.erased_among(connection, asked)
    for each, erased, deleted in checks:
        if found & erased or found.intersection(deleted):
            each.outcome = "erased" if found & erased else "deleted"


def _prints(key: bytes, record: Record) -> set[str]:
    own = erasures.of_person(key, record.profile, [page.url for page in record.pages])
    outranked = (page.profile for page in record.pages if page.profile != record.profile)
    return own.union(*(erasures.fingerprints(key, [], each) for each in outranked))
