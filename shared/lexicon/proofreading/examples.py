"""Finds a sentence of the corpus that shows a suggestion in use.

It is read from the store at that moment, so a hidden or erased record is never quoted.
"""

from dataclasses import dataclass

from shared.index import query
from shared.index.engine import SearchUnavailable
from shared.index.keeper import Index
from shared.lexicon.corpus import sentences_of
from shared.lexicon.proofreading.findings import Finding
from shared.store import records
from shared.text.contacts import mask_contacts
from shared.text.fold import fold_aligned

_RECORDS_A_SEARCH = 2
_REACH = 30  # characters on either side


@dataclass(frozen=True, slots=True)
class Example:
    before: str
    word: str
    after: str
    record_id: str
    title: str

    @property
    def text(self) -> str:
        return self.before + self.word + self.after


@dataclass(frozen=True, slots=True)
class _Quotable:
    record_id: str
    title: str
    text: str
    folded: str


class Examples:
    """For one text. Most words are found in the records that were read for the words before them."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._read: dict[str, _Quotable] = {}
        self._known: dict[str, tuple[_Quotable, int] | None] = {}
        self._is_down = False

    def of(self, finding: Finding) -> Example | None:
        """With the same neighbours if the corpus has them; a lone character only ever with one."""
        word = finding.phrases[-1]
        for phrase in finding.phrases[:-1] if len(word) == 1 else finding.phrases:
            if phrase not in self._known:
                self._known[phrase] = self._seek(phrase, may_search=phrase == word or len(phrase) == 2)
            if where := self._known[phrase]:
                return _quoted(where[0], where[1] + phrase.index(word), len(word))
        return None

    def _seek(self, phrase: str, *, may_search: bool) -> tuple[_Quotable, int] | None:
        for record in self._read.values():
            if (place := record.folded.find(phrase)) >= 0:
                return record, place
        if may_search and not self._is_down:
            self._read_records_with(phrase)
            return self._seek(phrase, may_search=False)
        return None

    def _read_records_with(self, phrase: str) -> None:
        try:
            tree = query.parse(self._index, f'"{phrase}"', may_see_contacts=False, expand=False).full
            ids = self._index.search(tree, _RECORDS_A_SEARCH).scores
        except SearchUnavailable:  # the findings are of use without examples
            self._is_down = True
            return
        with self._index.database.read() as connection:
            loaded = records.load(connection, [each for each in ids if each not in self._read])
        for record in loaded.values():
            if record.is_searchable:
                text, title = "\n".join(sentences_of(record)), mask_contacts(record.title, record.contacts)
                self._read[record.id] = _Quotable(record.id, title, text, fold_aligned(text))


def _quoted(record: _Quotable, start: int, length: int) -> Example:
    end = start + length
    before = record.text[max(0, start - _REACH - 1) : start].rpartition("\n")[2]
    after = record.text[end : end + _REACH + 1].partition("\n")[0]
    return Example(
        "…" + before[-_REACH:] if len(before) > _REACH else before,
        record.text[start:end],
        after[:_REACH] + "…" if len(after) > _REACH else after,
        record.record_id,
        record.title,
    )
