"""Holds a file's checked rows until all are known to be good: on disk, so that memory stays flat."""

import contextlib
import pickle
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from shared.errors import BoleError
from shared.exchange.findings import Findings, Place
from shared.exchange.incoming import Incoming
from shared.exchange.namesakes import MOST, Facts, facts_of
from shared.i18n import _
from shared.store.database import BATCH

_BATCH_BYTES = 20_000_000
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE rows (line, sheet, loose_id, pickled);
    CREATE INDEX namesakes ON rows (loose_id) WHERE loose_id != '';
    CREATE TABLE keys (key PRIMARY KEY, content_id, line, sheet) WITHOUT ROWID;
    CREATE TABLE loose_ids (id PRIMARY KEY, count) WITHOUT ROWID;
    CREATE TABLE work (batch INTEGER PRIMARY KEY, pickled);
"""
_COUNT_LOOSE_ID = "INSERT INTO loose_ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET count = count + 1"
_NAMESAKES = "SELECT pickled FROM rows WHERE loose_id = ? AND loose_id != '' ORDER BY rowid"
_READ = """
    SELECT line, sheet, loose_id, coalesce(count, 0), pickled
    FROM rows LEFT JOIN loose_ids ON loose_ids.id = loose_id
    ORDER BY rows.rowid
"""


@dataclass(slots=True)
class Batch:
    number: int
    places: list[Place] = field(default_factory=list)
    packed: list[tuple[bytes, bool]] = field(default_factory=list)  # each row, and whether it `is_shared`
    namesakes: dict[str, list[Facts]] = field(default_factory=dict)  # by loose id

    def __len__(self) -> int:
        return len(self.places)

    def rows(self) -> list[Incoming]:
        """Fresh copies each time, since planning changes them."""
        rows = [pickle.loads(row) for row, _is_shared in self.packed]
        for row, (_row, is_shared) in zip(rows, self.packed, strict=True):
            row.is_shared, row.namesakes = is_shared, self.namesakes.get(row.loose_id, [])
        return rows


class Stage:
    def __init__(self) -> None:
        self.findings = Findings()
        self.count = 0
        self.repeats = 0  # rows that an earlier one said already
        # A database without a name is a private file, gone when it is closed or the process dies.
        self._store = sqlite3.connect("", check_same_thread=False)
        self._store.executescript(_SCHEMA)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def add(self, place: Place, row: Incoming) -> None:
        with _room_needed():
            if not self._is_taken(place, row):
                self._keep(place, row)

    def batches(self) -> Iterator[Batch]:
        batch, size = Batch(0), 0
        for line, sheet, loose_id, count, pickled in self._store.execute(_READ):
            batch.places.append(Place(line, sheet))
            batch.packed.append((pickled, count > 1))
            if 1 < count <= MOST and loose_id not in batch.namesakes:
                found = self._store.execute(_NAMESAKES, [loose_id])
                batch.namesakes[loose_id] = [facts_of(pickle.loads(each).record.fields) for (each,) in found]
            size += len(pickled)
            if len(batch) == BATCH or size > _BATCH_BYTES:
                yield batch
                batch, size = Batch(batch.number + 1), 0
        if batch:
            yield batch

    def set_aside(self, batch: Batch, work: object) -> None:
        with _room_needed():
            self._store.execute("REPLACE INTO work VALUES (?, ?)", [batch.number, pickle.dumps(work)])

    def take_back(self, batch: Batch) -> Any:
        (pickled,) = self._store.execute(
            "SELECT pickled FROM work WHERE batch = ?", [batch.number]
        ).fetchone()
        return pickle.loads(pickled)

    def _is_taken(self, place: Place, row: Incoming) -> bool:
        for key in row.keys:
            if first := self._store.execute("SELECT * FROM keys WHERE key = ?", [key]).fetchone():
                _key, content_id, *earlier = first
                if content_id == row.content_id:
                    self.repeats += 1
                else:
                    self.findings.add_fault(place, _contradiction(row, key, Place(*earlier)))
                return True
        return False

    def _keep(self, place: Place, row: Incoming) -> None:
        run = self._store.execute
        for key in row.keys:
            run("INSERT INTO keys VALUES (?, ?, ?, ?)", [key, row.content_id, *place])
        if row.loose_id:
            run(_COUNT_LOOSE_ID, [row.loose_id])
        run("INSERT INTO rows VALUES (?, ?, ?, ?)", [*place, row.loose_id, pickle.dumps(row)])
        self.count += 1


@contextlib.contextmanager
def _room_needed() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise BoleError(_("The temporary folder can't hold the file: {cause}", cause=error)) from error


def _contradiction(row: Incoming, key: str, earlier: Place) -> str:
    if key != row.record.id:
        return _("{place} has the same address, and says something else", place=earlier)
    return _("{place} has the same id, or name and e-mail, and says something else", place=earlier)
