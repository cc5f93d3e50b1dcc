"""The embedded engine: tantivy, a folder a generation. It serves one machine."""

import contextlib
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

import tantivy

from shared.i18n import _
from shared.index.analyzer import DATE
from shared.index.embedded_query import schema, translate
from shared.index.engine import Change, Counts, Frequencies, IndexMissing, Matches, SearchUnavailable
from shared.index.sampling import LOT
from shared.index.tree import Node

WRITER_MEMORY = 100_000_000
_DISK_FULL = re.compile("StorageFull|No space left")


@contextlib.contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # tantivy raises ValueError for everything
        if _DISK_FULL.search(str(error)):
            raise SearchUnavailable(
                _("The disk of the embedded index is full. Changes wait until there is room.")
            ) from error
        raise SearchUnavailable(
            _("The embedded index failed: {cause}. If it is damaged, `bole reindex` fixes it.", cause=error)
        ) from error


class _Reading:
    """The index as one commit left it."""

    def __init__(self, commit: tuple[str, bytes], searcher: tantivy.Searcher) -> None:
        self.commit = commit
        self.searcher = searcher
        self.holding = lru_cache(maxsize=20_000)(searcher.doc_freq)  # one search asks about a term many times


class EmbeddedEngine:
    kind: Literal["embedded"] = "embedded"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reading: _Reading | None = None

    def generations(self) -> list[str]:
        return [path.name for path in self._folder.glob("*/")]

    def exists(self, generation: str) -> bool:
        return (self._folder / generation / "meta.json").exists()

    def create(self, generation: str) -> None:
        with _faults():
            (self._folder / generation).mkdir(parents=True)
            # With each sample in one range of the files, a search within it skips all the rest.
            tantivy.Index(schema(), str(self._folder / generation), sort_by_field=LOT)

    def drop(self, generation: str) -> None:
        shutil.rmtree(self._folder / generation, ignore_errors=True)

    def write(self, generation: str, changes: Iterable[Change]) -> dict[str, str]:
        with _faults():
            # Not `with writer`, which commits even after an exception.
            writer = self._open(generation).writer(WRITER_MEMORY, num_threads=1)
            try:
                for record_id, document in changes:
                    writer.delete_documents_by_term("id", record_id)
                    if document is not None:
                        writer.add_document(tantivy.Document(id=record_id, **document))
                writer.commit()
            finally:
                writer.wait_merging_threads()  # or merges are lost, and segments pile up
        return {}

    def search(self, generation: str, query: Node, limit: int, newest: bool) -> Matches:
        with _faults():
            reading = self._read(generation)
            searcher, translated = reading.searcher, translate(query, reading.holding)
            result = searcher.search(translated, limit=limit, order_by_field=DATE if newest else None)
            scores = {searcher.doc(at)["id"][0]: 0.0 if newest else score for score, at in result.hits}
            return Matches(result.count, scores)  # type: ignore[attr-defined]

    def count_values(self, generation: str, query: Node, fields: Sequence[str], limit: int) -> Counts:
        wanted = {field: {"terms": {"field": field, "size": limit}} for field in fields}
        with _faults():
            reading = self._read(generation)
            found = reading.searcher.aggregate(translate(query, reading.holding), wanted)
        return {
            field: {each["key"]: each["doc_count"] for each in found[field]["buckets"]} for field in fields
        }

    def frequencies(self, generation: str, field: str, terms: Sequence[str]) -> Frequencies:
        with _faults():
            reading = self._read(generation)
            holding = {term: reading.holding(field, term) for term in terms}
            return Frequencies(reading.searcher.num_docs, holding)

    def close(self) -> None:
        self._reading = None

    def _open(self, generation: str) -> tantivy.Index:
        if not self.exists(generation):
            raise IndexMissing(_("The search index is missing."))
        index = tantivy.Index.open(str(self._folder / generation))
        index.config_reader("manual")
        return index

    def _read(self, generation: str) -> _Reading:
        """Reopened after any process's commit. tantivy's own watcher would lag by half a second."""
        try:
            commit = generation, (self._folder / generation / "meta.json").read_bytes()
        except FileNotFoundError:
            raise IndexMissing(_("The search index is missing.")) from None
        reading = self._reading
        if reading is None or reading.commit != commit:
            reading = self._reading = _Reading(commit, self._open(generation).searcher())
        return reading
