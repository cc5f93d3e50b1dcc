"""Decides which changes to suggest. It works in rounds, since one error hides its neighbour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from shared.progress import Advance, unwatched
from shared.proofread import judge, names, shapes
from shared.proofread.alphabet import FIRST_HAN, Floats, Indexes, encode_folded
from shared.proofread.candidates import Changes, Proposer
from shared.proofread.evidence import REACH, weigh
from shared.proofread.model import Model
from shared.proofread.protected import Protection, makes_a_number

SURE = 0.78  # the probability from which a change is suggested
SURE_WITH_LITTLE = 0.62  # the same with a small corpus, which is seldom surer even of a plain error
_LITTLE = 250_000  # characters
ECHO = 0.1  # the same for a change that is sure elsewhere in the text, beside the same character
SURE_OF_NO_NAME = 0.98  # the same for a change to what may be a name
ROUNDS = 3
_BATCH = 3000  # characters
_BREAK = "\n" * (REACH + 1)
_APART = 3  # changes nearer than this wait for the next round
_LEAST_ODDS = 0.01
_PRIOR_ERRORS = 2.0  # what it takes to believe that a text has more or fewer errors than is usual
_FEWEST, _MOST = 0.15, 2.0  # times the usual rate


@dataclass(frozen=True, slots=True)
class Correction:
    place: int  # in its sentence
    meant: str
    kind: int  # judge.TYPING or judge.SCANNING
    confidence: float


@dataclass(frozen=True, slots=True)
class Batch:
    """Changes to some sentences, and the evidence for each."""

    sentences: Indexes
    places: Indexes  # within the sentence
    changes: Changes
    evidence: Floats


@dataclass(frozen=True, slots=True)
class _Option:
    sentence: int
    place: int
    meant: str
    odds: Floats  # by kind of error


@dataclass(slots=True)
class _Draft:
    original: str
    text: str
    made: list[Correction] = field(default_factory=list)

    def consider(
        self, correction: Correction, sure: float, as_judged: str, proven: set[tuple[str, str]]
    ) -> None:
        """`proven` gathers the sure changes of the whole text, each with one neighbouring character."""
        start, end = correction.place, correction.place + len(correction.meant)
        near = slice(max(0, start - _APART), end + _APART)
        if self.text[near] != as_judged[near] or self.text[start:end] != self.original[start:end]:
            return
        corrected = self.text[:start] + correction.meant + self.text[end:]
        widened = ((self.text[a:b], corrected[a:b]) for a, b in ((start - 1, end), (start, end + 1)))
        in_context = {pair for pair in widened if len(pair[0]) > end - start and pair[0].isalpha()}
        is_sure = correction.confidence >= sure
        if not is_sure and not (correction.confidence >= ECHO and in_context & proven):
            return
        may_be_name = any(first < end and start < last for first, last in names.possible(self.text))
        if (may_be_name and correction.confidence < SURE_OF_NO_NAME) or makes_a_number(corrected, start, end):
            return
        if is_sure:
            proven |= in_context
        self.text = corrected
        self.made.append(correction)


class Corrector:
    def __init__(self, model: Model, misreadings: shapes.Misreadings | None = None) -> None:
        """Training gives `misreadings` of its own."""
        self.model = model
        self._misreadings = misreadings or shapes.misreadings()
        self._proposer = Proposer(model, self._misreadings)

    def correct(
        self, sentences: Sequence[str], protection: Protection, advance: Advance = unwatched
    ) -> list[list[Correction]]:
        """For each folded sentence, corrections that don't overlap. `advance` counts characters."""
        drafts = [_Draft(sentence, sentence) for sentence in sentences]
        options = self._options(dict(enumerate(sentences)), protection, advance)
        weights = _error_weights(options, judge.shipped().rates * sum(map(len, sentences)))
        sure = SURE if self.model.characters[0] >= _LITTLE else SURE_WITH_LITTLE
        proven: set[tuple[str, str]] = set()
        for rounds_left in reversed(range(ROUNDS)):
            unmended = [draft.text for draft in drafts]
            for number, correction in _surest_first(options, weights):
                drafts[number].consider(correction, sure, unmended[number], proven)
            exposed = protection.expose([slip for slip, _corrected in proven], sentences)
            again = {
                n: each.text for n, each in enumerate(drafts) if each.text != unmended[n] or n in exposed
            }
            options = self._options(again, protection) if rounds_left else []
        return [draft.made for draft in drafts]

    def batches(self, sentences: dict[int, str], protection: Protection) -> Iterator[tuple[Batch, int]]:
        """With the number of characters that each covers."""
        numbers, size = [], 0
        for place, (number, sentence) in enumerate(sentences.items(), 1):
            numbers.append(number)
            size += len(sentence)
            if size >= _BATCH or place == len(sentences):
                yield self._batch(numbers, [sentences[each] for each in numbers], protection), size
                numbers, size = [], 0

    def _batch(self, numbers: list[int], sentences: list[str], protection: Protection) -> Batch:
        symbols = encode_folded(_BREAK + _BREAK.join(sentences) + _BREAK)
        starts = np.cumsum([len(_BREAK), *(len(each) + len(_BREAK) for each in sentences[:-1])])
        is_free = symbols >= FIRST_HAN
        for start, sentence in zip(starts, sentences, strict=True):
            is_free[start : start + len(sentence)] &= ~protection.mask(sentence)
        proposed = self._proposer.changes(symbols, np.flatnonzero(is_free))
        changes, evidence = weigh(self.model, self._misreadings, symbols, proposed)
        within = np.searchsorted(starts, changes.places, "right") - 1
        return Batch(np.array(numbers)[within], changes.places - starts[within], changes, evidence)

    def _options(
        self, sentences: dict[int, str], protection: Protection, advance: Advance = unwatched
    ) -> list[_Option]:
        options = []
        for batch, size in self.batches(sentences, protection):
            odds = judge.shipped().odds(batch.evidence).T
            for n in np.flatnonzero(odds.sum(axis=1) > _LEAST_ODDS).tolist():
                sentence, place = int(batch.sentences[n]), int(batch.places[n])
                options.append(_Option(sentence, place, batch.changes.meant(n), odds[n].copy()))
            advance(size)
        return options


def _surest_first(options: list[_Option], weights: Floats) -> list[tuple[int, Correction]]:
    """With the sentence of each. Changes to one character exclude each other, and share its probability."""
    totals: defaultdict[tuple[int, int], float] = defaultdict(lambda: 1.0)
    for option in options:
        totals[option.sentence, option.place] += float(option.odds @ weights)
    found = []
    for option in options:
        chances = option.odds * weights / totals[option.sentence, option.place]
        correction = Correction(option.place, option.meant, int(chances.argmax()), float(chances.sum()))
        found.append((option.sentence, correction))
    return sorted(found, key=lambda each: -each[1].confidence)


def _error_weights(options: list[_Option], usual: Floats) -> Floats:
    """How much commoner than usual each kind of error is in this text, by expectation maximisation.

    A scan has few typing errors and a clean text few of any kind, so doubtful ones are then passed over.
    """
    weights = np.ones(2, np.float32)
    odds = np.array([option.odds for option in options], np.float32).reshape(-1, 2)
    for _ in range(8):
        weighted = odds * weights
        expected = (weighted / (1 + weighted.sum(axis=1, keepdims=True))).sum(axis=0)
        weights = ((expected + _PRIOR_ERRORS) / (usual + _PRIOR_ERRORS)).clip(_FEWEST, _MOST)
    return weights
