"""Finds a sentence of the corpus that shows a suggestion in use.

It is read from the store at that moment, so a hidden or erased record is never quoted.
"""

from dataclasses import dataclass

from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index
from shared.lexicon import cleaning
from shared.privacy.contacts import mask_contacts
from shared.proofread.alphabet import encode_folded
from shared.proofread.finding import Finding
from shared.proofread.model import Model
from shared.proofread.ngrams import read_ngrams
from shared.search import query
from shared.store import records
from shared.store.record import Record
from shared.text.fold import fold_aligned

_RECORDS_A_SEARCH = 2
_RECORDS_KEPT = 30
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


class Examples:
    """For one text. Many words are found in the records that were read for the words before them."""

    def __init__(self, index: Index, model: Model) -> None:
        self._index, self._model = index, model
        self._read: list[tuple[Record, str, str]] = []  # with its text, as written and folded
        self._known: dict[tuple[str, str], Example | None] = {}
        self._is_down = False

    def of(self, finding: Finding) -> Example | None:
        """With the same neighbours, if the corpus has them."""
        if not finding.phrases:
            return None
        word = finding.phrases[-1]
        for phrase in [*filter(self._was_seen, finding.phrases[:-1]), word]:
            if (phrase, word) not in self._known:
                self._known[phrase, word] = self._among_read(phrase, word) or self._searched(phrase, word)
            if example := self._known[phrase, word]:
                return example
        return None

    def _was_seen(self, phrase: str) -> bool:
        _chances, counts = read_ngrams(self._model.ngrams, encode_folded(phrase))
        return bool(counts[min(len(phrase), len(counts)) - 1].all())

    def _among_read(self, phrase: str, word: str) -> Example | None:
        for record, text, folded in self._read:
            if (place := folded.find(phrase)) >= 0:
                line = text[text.rfind("\n", 0, place) + 1 :].partition("\n")[0]
                for sentence in cleaning.sentences(mask_contacts(line, record.contacts)):
                    if (start := fold_aligned(sentence).find(phrase)) >= 0:
                        return _quoted(record, sentence, start + phrase.index(word), len(word))
        return None

    def _searched(self, phrase: str, word: str) -> Example | None:
        if self._is_down:
            return None
        try:
            tree = query.parse(self._index, f'"{phrase}"', may_see_contacts=False, expand=False).full
            ids = self._index.search(tree, _RECORDS_A_SEARCH).scores
        except SearchUnavailable:  # the findings are of use without examples
            self._is_down = True
            return None
        with self._index.database.read() as connection:
            found = [record for record in records.load(connection, ids).values() if record.is_searchable]
        fresh = [(record, record.full_text, fold_aligned(record.full_text)) for record in found]
        self._read = (fresh + self._read)[:_RECORDS_KEPT]
        return self._among_read(phrase, word)


def _quoted(record: Record, sentence: str, start: int, length: int) -> Example:
    before, after = sentence[:start], sentence[start + length :]
    return Example(
        "…" + before[-_REACH:] if len(before) > _REACH else before,
        sentence[start : start + length],
        after[:_REACH] + "…" if len(after) > _REACH else after,
        record.id,
        mask_contacts(record.title, record.contacts),
    )
