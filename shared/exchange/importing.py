"""Imports a file. `stage_file` checks all of it, `preview` says what it would do, and `write` does that."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from shared.curation import summaries
from shared.errors import BoleError
from shared.exchange.columns import Choices, recognise
from shared.exchange.findings import Findings, Place
from shared.exchange.incoming import incoming
from shared.exchange.jsonl import read_jsonl
from shared.exchange.matching import flag_lookalikes, plan
from shared.exchange.plans import AUTHOR, Outcome
from shared.exchange.rows import Row
from shared.exchange.snapshot import Suppressions
from shared.exchange.staging import Stage
from shared.exchange.table import read_tables
from shared.exchange.tally import Tally
from shared.exchange.writing import Writing
from shared.i18n import N_, _
from shared.progress import Advance
from shared.store import audit
from shared.store.database import Database
from shared.tabular.files import kind_of, read_grids
from shared.tabular.text_files import encoding_of, read_lines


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
            plans, _snapshot = plan(connection, database.erasure_key, batch.rows())
            flag_lookalikes(connection, plans)
        tally.add(Tally.of(plans, batch.places))
        for place, planned in zip(batch.places, plans, strict=True):
            tally.add_example(place, planned)
        advance(len(batch))
    return tally


def write(database: Database, stage: Stage, advance: Advance, author: str = AUTHOR) -> Tally:
    """All or nothing. The records are then in the outbox, and not yet in the index.

    SQLite has one writer at a time, so the slow part comes first, and the transaction only carries it out.
    """
    key, tally = database.erasure_key, Tally(Counter({"unchanged": stage.repeats}))
    summaries.catch_up(database, only_withheld=True)
    # One at a time, or two imports of one file would each find its records new.
    with database.long_write():
        with database.read() as connection:
            suppressions = Suppressions.now(connection)
        for batch in stage.batches():
            with database.read() as connection:
                stage.set_aside(batch, Writing(connection, key, batch, author))
            advance(len(batch) // 2)
        summaries.catch_up(database, only_withheld=True)  # those hidden meanwhile
        with database.write() as connection:
            is_same_ledger = Suppressions.now(connection) == suppressions
            for batch in stage.batches():
                writing: Writing = stage.take_back(batch)
                if not (is_same_ledger and writing.snapshot.holds(connection)):
                    writing = Writing(connection, key, batch, author)
                writing.carry_out(connection, key)
                is_same_ledger = is_same_ledger and not writing.hides_any
                tally.add(writing.tally)
                advance(len(batch) - len(batch) // 2)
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
