"""The embedded engine: tantivy, a folder a generation. It serves one machine."""

import contextlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import tantivy
from tantivy import Occur, Query

from shared.i18n import _
from shared.index.documents import BAG_FIELDS, DATE, KEY_FIELDS, PHRASE_FIELDS
from shared.index.engine import Change, Counts, Frequencies, IndexMissing, Matches, SearchUnavailable
from shared.index.facets import FACETS
from shared.index.tree import (
    AnyOf,
    Best,
    Bool,
    Boost,
    Constant,
    Everything,
    Near,
    Node,
    Phrase,
    Prefix,
    Terms,
)

WRITER_MEMORY = 100_000_000


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for name in PHRASE_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in BAG_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in KEY_FIELDS + FACETS:
        builder.add_text_field(name, fast=name in FACETS, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field(DATE, fast=True)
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

    def search(self, generation: str, query: Node, limit: int, newest: bool) -> Matches:
        with _faults():
            searcher = self._searcher(generation)
            result = searcher.search(
                self._translate(query), limit=limit, order_by_field=DATE if newest else None
            )
            scores = {searcher.doc(at)["id"][0]: 0.0 if newest else score for score, at in result.hits}
            return Matches(result.count, scores)  # type: ignore[attr-defined]

    def count_values(self, generation: str, query: Node, fields: Sequence[str], limit: int) -> Counts:
        wanted = {field: {"terms": {"field": field, "size": limit}} for field in fields}
        with _faults():
            found = self._searcher(generation).aggregate(self._translate(query), wanted)
        return {
            field: {each["key"]: each["doc_count"] for each in found[field]["buckets"]} for field in fields
        }

    def frequencies(self, generation: str, field: str, terms: Sequence[str]) -> Frequencies:
        with _faults():
            searcher = self._searcher(generation)
            return Frequencies(searcher.num_docs, {term: searcher.doc_freq(field, term) for term in terms})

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
            case Terms(field, (term,)) | Phrase(field, (term,)) | AnyOf(field, (term,)):
                return Query.term_query(self._schema, field, term, "freq")
            case Terms(field, terms):
                return Query.boolean_query(
                    [(Occur.Should, Query.term_query(self._schema, field, term, "freq")) for term in terms]
                )
            case AnyOf(field, terms):
                return Query.term_set_query(self._schema, field, list(terms))
            case Prefix(field, start):
                return Query.regex_query(self._schema, field, f"{start}.*")
            case Near(field, term):
                return Query.fuzzy_term_query(self._schema, field, term, distance=2)
            case Everything():
                return Query.all_query()
            case Best(nodes):
                return Query.disjunction_max_query([self._translate(each) for each in nodes])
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
