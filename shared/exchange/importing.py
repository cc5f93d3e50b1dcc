"""Imports a file. `stage_file` checks all of it, `preview` says what it would do, and `write` does that."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sql

from shared.curation import summaries
from shared.errors import BoleError
from shared.exchange.columns import Choices, recognise
from shared.exchange.files import kind_of, read_grids
from shared.exchange.findings import Findings, Place
from shared.exchange.incoming import incoming
from shared.exchange.jsonl import read_jsonl
from shared.exchange.matching import plan
from shared.exchange.plans import AUTHOR, Outcome, Plan
from shared.exchange.rows import Row
from shared.exchange.staging import Stage
from shared.exchange.table import read_tables
from shared.exchange.text_files import encoding_of, read_lines
from shared.i18n import N_, _
from shared.store import audit, edits, pages, records, tables, topics
from shared.store.database import Database, upsert
from shared.topic.topic import Topic

Advance = Callable[[int], object]
SHOWN = 8  # examples of each outcome


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    examples: dict[Outcome, list[tuple[Place, Plan]]] = field(default_factory=dict)
    overruled: int = 0  # rows that differ from a curator's edit
    held: int = 0  # new records that are like a hidden one

    def add(self, place: Place, planned: Plan) -> None:
        self.outcomes[planned.outcome] += 1
        self.overruled += planned.yields_to_curator
        self.held += planned.is_like_hidden
        if len(examples := self.examples.setdefault(planned.outcome, [])) < SHOWN:
            examples.append((place, planned))

    @property
    def counts(self) -> dict[str, int]:
        return {name: self.outcomes[name] for name in ("added", "updated", "unchanged")}

    def notes(self) -> list[str]:
        erased, deleted = self.outcomes["erased"], self.outcomes["deleted"]
        notes = [
            (erased, _("Left out, as people who asked to be removed: {count}.", count=erased)),
            (deleted, _("Left out, as records that a curator deleted: {count}.", count=deleted)),
            (self.held, _("Held for review, being like a hidden record: {count}.", count=self.held)),
            (
                self.overruled,
                _("Rows that differ from a curator's edit, which stays: {count}.", count=self.overruled),
            ),
        ]
        return [note for count, note in notes if count]


def stage_file(stage: Stage, path: Path, choices: Choices, advance: Advance, author: str = AUTHOR) -> None:
    """Bad rows go into the stage's findings. A file that can't be read at all raises."""
    findings = stage.findings
    for place, row in _read(path, choices, findings):
        stage.add(place, incoming(row, author))
        advance(1)
    if not (stage.count or findings.bad or findings.refusal):
        findings.refusal = _("The file holds no records.")


def _read(path: Path, choices: Choices, findings: Findings) -> Iterator[tuple[Place, Row]]:
    try:
        if kind_of(path) == "jsonl":
            yield from read_jsonl(read_lines(path, encoding_of(path)), choices, findings)
        else:
            grids = read_grids(path, lambda cells: recognise(cells) + sum(cell in choices for cell in cells))
            yield from read_tables(grids, choices, findings)
    except OSError as error:
        raise BoleError(_("The file can't be read: {cause}", cause=error.strerror or error)) from error


def preview(database: Database, stage: Stage, advance: Advance) -> Tally:
    tally = Tally(Counter({"unchanged": stage.repeats}))
    summaries.catch_up(database, only_withheld=True)
    for batch in stage.batches():
        with database.read() as connection:
            plans = plan(connection, database.erasure_key, [row for _place, row in batch])
        for (place, _row), planned in zip(batch, plans, strict=True):
            tally.add(place, planned)
        advance(len(batch))
    return tally


def write(database: Database, stage: Stage, advance: Advance, author: str = AUTHOR) -> Tally:
    """All or nothing. The records are then in the outbox, and not yet in the index."""
    tally = Tally(Counter({"unchanged": stage.repeats}))
    summaries.catch_up(database, only_withheld=True)
    # One at a time, or two imports of one file would each find its records new.
    with database.long_write(), database.write() as connection:
        for batch in stage.batches():
            plans = plan(connection, database.erasure_key, [row for _place, row in batch])
            _carry_out(connection, database.erasure_key, plans, author)
            for (place, _row), planned in zip(batch, plans, strict=True):
                tally.add(place, planned)
            advance(len(batch))
    summaries.catch_up(database, only_withheld=True)  # so that a crawl knows the hidden ones that came in
    return tally


def log(database: Database, author: str, file_name: str, tally: Tally) -> None:
    said = N_("Imported {file}: {added} added, {updated} updated")
    with database.write() as connection:
        audit.log(connection, "import", author, said, file=file_name, **tally.counts)


def import_rows(database: Database, rows: Iterable[Row], advance: Advance) -> Counter[Outcome]:
    """For rows that come from a program, and no file."""
    with Stage() as stage:
        for number, row in enumerate(rows, 1):
            stage.add(Place(number), incoming(row, AUTHOR))
        if stage.findings.faults:
            raise BoleError(str(stage.findings.faults[0]))
        return +write(database, stage, advance).outcomes


def _carry_out(connection: sql.Connection, erasure_key: bytes, plans: list[Plan], author: str) -> None:
    added = [each for each in plans if each.outcome == "added"]
    updated = [each for each in plans if each.outcome == "updated"]
    try:
        records.insert(connection, [each.record for each in added])
    except sql.exc.IntegrityError as error:  # PostgreSQL lets a spider write meanwhile
        raise BoleError(_("A crawl stored one of these addresses just now. Run the import again.")) from error
    _join_topics(connection, added + updated)
    records.mark_changed(connection, [each.record.id for each in updated if each.topics])
    overlays = (edits.overlay(edits.Change(author, "edit"), each.record, each.fields) for each in updated)
    edits.write(connection, [row for rows in overlays for row in rows])
    edits.set_status(connection, [each.record.id for each in updated if each.hides], "hidden", author)
    for page in (page for each in updated for page in each.pages):
        pages.refresh(connection, erasure_key, page)


def _join_topics(connection: sql.Connection, plans: list[Plan]) -> None:
    if names := {name for each in plans for name in each.topics}:
        ids = {topic.name: topic.id for topic in topics.every(connection)}
        for name in sorted(names - ids.keys()):
            ids[name] = topics.add(connection, Topic(name=name, active=False)).id
        rows = [
            {"record_id": each.record.id, "topic_id": ids[name], "relevance": relevance}
            for each in plans
            for name, relevance in each.topics.items()
        ]
        connection.execute(upsert(connection, tables.memberships).on_conflict_do_nothing(), rows)
