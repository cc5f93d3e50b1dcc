"""The embedded engine: tantivy, a folder a generation. It serves one machine."""

import contextlib
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import tantivy
from tantivy import Occur, Query

from shared.i18n import _
from shared.index.documents import BAG_FIELDS, PHRASE_FIELDS
from shared.index.engine import Change, IndexMissing, Matches, SearchUnavailable
from shared.index.tree import Bool, Boost, Constant, Node, Phrase, Terms

WRITER_MEMORY = 100_000_000


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in PHRASE_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in BAG_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    return builder.build()


@contextlib.contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # tantivy raises ValueError for everything
        raise SearchUnavailable(
            _("The embedded index failed: {cause}. If it is damaged, `bole reindex` mends it.", cause=error)
        ) from error


class EmbeddedEngine:
    kind: Literal["embedded"] = "embedded"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._schema = _schema()
        self._reading: tuple[object, tantivy.Searcher] | None = None

    def generations(self) -> list[str]:
        return [path.name for path in self._folder.glob("*/")]

    def exists(self, generation: str) -> bool:
        return (self._folder / generation / "meta.json").exists()

    def create(self, generation: str) -> None:
        with _faults():
            (self._folder / generation).mkdir(parents=True)
            tantivy.Index(self._schema, str(self._folder / generation))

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

    def search(self, generation: str, query: Node, offset: int, limit: int) -> Matches:
        with _faults():
            searcher = self._searcher(generation)
            result = searcher.search(self._translate(query), limit=limit, offset=offset)
            scores = {searcher.doc(address)["id"][0]: score for score, address in result.hits}
            return Matches(result.count, scores)  # type: ignore[attr-defined]

    def close(self) -> None:
        self._reading = None

    def _open(self, generation: str) -> tantivy.Index:
        if not self.exists(generation):
            raise IndexMissing(_("The search index is missing."))
        index = tantivy.Index.open(str(self._folder / generation))
        index.config_reader("manual")
        return index

    def _searcher(self, generation: str) -> tantivy.Searcher:
        """Reopened after any process's commit. tantivy's own watcher would lag by half a second."""
        try:
            commit = generation, (self._folder / generation / "meta.json").read_bytes()
        except FileNotFoundError:
            raise IndexMissing(_("The search index is missing.")) from None
        reading = self._reading
        if reading is None or reading[0] != commit:
            reading = self._reading = commit, self._open(generation).searcher()
        return reading[1]

    def _translate(self, node: Node) -> Query:
        match node:
            case Terms(field, terms) | Phrase(field, (_,) as terms):
                any_term = [
                    (Occur.Should, Query.term_query(self._schema, field, term, "freq")) for term in terms
                ]
                return Query.boolean_query(any_term)
            case Phrase(field, terms):
                return Query.phrase_query(self._schema, field, list(terms))
            case Bool(must, should, must_not):
                kinds = (Occur.Must, must), (Occur.Should, should), (Occur.MustNot, must_not)
                return Query.boolean_query(
                    [(kind, self._translate(each)) for kind, nodes in kinds for each in nodes]
                )
            case Boost(inner, factor):
                return Query.boost_query(self._translate(inner), factor)
            case Constant(inner, score):
                return Query.const_score_query(self._translate(inner), score)
