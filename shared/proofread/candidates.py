"""What might have been meant at each place: other characters, more or fewer, or two the other way round."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from shared.proofread import shapes, sounds
from shared.proofread.alphabet import Floats, Indexes, Symbols, character, columns, everyday
from shared.proofread.model import Model
from shared.proofread.pairs import STEPS

Mask = NDArray[np.bool_]

# One character for another, two that sound like two, two swapped, one left out, a stray one, a repeated run.
SINGLE, DOUBLE, SWAPPED, MISSING, STRAY, REPEATED = range(6)
_GIVEN = np.array([1, 2, 2, 1, 0, 0])  # characters that each of those puts in
LONGEST_REPEAT = 8
_TRIED = 14  # characters in place of one, at most
_TRIED_BETWEEN = 6  # and between two
_LEAST_GAIN = -9.0  # in nats, by the rough measure
_LEAST_GAIN_BETWEEN = -3.5

# The log-probability that someone who meant one character types a given other, by their likeness in sound.
_BY_SOUND = np.array([-30, -12.5, -9.5, -6.5, -6.5, -4.5], np.float32)


@dataclass(frozen=True, slots=True)
class Changes:
    """Each takes out `taken` characters at its place. `first` and `second` then stand there, new or not."""

    places: Indexes
    operations: Indexes
    taken: Indexes
    first: Symbols
    second: Symbols

    @classmethod
    def of(cls, operation: int, taken: int, places: Indexes, first: Symbols, second: Symbols) -> "Changes":
        return cls(places, np.full_like(places, operation), np.full_like(places, taken), first, second)

    @classmethod
    def joined(cls, every: list["Changes"]) -> "Changes":
        return cls(*(np.concatenate([getattr(each, field.name) for each in every]) for field in fields(cls)))

    @property
    def shortening(self) -> Indexes:
        shortening: Indexes = self.taken - _GIVEN[self.operations]
        return shortening

    def meant(self, number: int) -> str:
        given = _GIVEN[self.operations[number]]
        return "".join(map(character, (self.first[number], self.second[number])[:given]))

    def only(self, chosen: Indexes) -> "Changes":
        return Changes(*(getattr(self, field.name)[chosen] for field in fields(self)))


def slip_logit(
    sound: NDArray[np.int8], shape: Floats, parts: Indexes, misread: Floats, printed: Floats, rate: Floats
) -> Floats:
    """Roughly, the log-probability of finding one character where another was meant."""
    by_shape = np.minimum(-5, -14.5 + 9 * shape.clip(0) + 1.2 * parts + np.log1p(40 * rate))
    by_scanning = np.log((misread + 1e-9) / (printed + 20)) - 2
    logit: Floats = np.maximum(np.maximum(_BY_SOUND[sound], by_shape), by_scanning).astype(np.float32)
    return logit


class Proposer:
    def __init__(self, model: Model, misreadings: shapes.Misreadings) -> None:
        self._pairs, self._misreadings = model.pairs, misreadings
        self._vectors = shapes.glyphs().vectors[everyday()]
        self._parts = shapes.glyphs().parts[everyday()].T.astype(np.int16)
        self._as_part = shapes.glyphs().as_part[everyday()].astype(np.int16)
        self._shares = np.rint(STEPS * self._pairs.shares[everyday()]).astype(np.int8)
        self._priors: dict[int, NDArray[np.int8]] = {}  # 7 KB for each Chinese character that was met

    def changes(self, symbols: Symbols, is_free: Mask) -> Changes:
        """`is_free` marks the Chinese characters that may change. None is near either end."""
        places = np.flatnonzero(is_free)
        pairs = places[is_free[places + 1]]
        swaps = pairs[symbols[pairs] != symbols[pairs + 1]]
        return Changes.joined(
            [
                self._singles(symbols, places),
                self._doubles(symbols, pairs),
                Changes.of(SWAPPED, 2, swaps, symbols[swaps + 1], symbols[swaps]),
                self._insertions(symbols, np.union1d(places, places + 1)),
                *_deletions(symbols, is_free),
            ]
        )

    def _singles(self, symbols: Symbols, places: Indexes) -> Changes:
        found = symbols[places]
        scores = self._pairs.after.rows(symbols[places - 1]) + self._pairs.before.rows(symbols[places + 1])
        as_found = _own(scores, found) + STEPS * self._pairs.shares[found]
        for row, symbol in zip(scores, found.tolist(), strict=True):
            row += self._prior(symbol)
        rows, meant = _best(scores, as_found + STEPS * _LEAST_GAIN, _TRIED)
        return Changes.of(SINGLE, 1, places[rows], meant, symbols[places[rows] + 1])

    def _doubles(self, symbols: Symbols, places: Indexes) -> Changes:
        asked, meant = self._pairs.sound_alikes(symbols[places], symbols[places + 1])
        places, (first, second) = places[asked], meant.T
        is_swap = (first == symbols[places + 1]) & (second == symbols[places])
        both_differ = (first != symbols[places]) & (second != symbols[places + 1]) & ~is_swap
        return Changes.of(DOUBLE, 2, places, first, second).only(np.flatnonzero(both_differ))

    def _insertions(self, symbols: Symbols, places: Indexes) -> Changes:
        """Before each place. A character like the one before it is offered one place earlier."""
        left, right = symbols[places - 1], symbols[places]
        after, before = self._pairs.after.rows(left), self._pairs.before.rows(right)
        as_found = np.maximum(_own(after, right), _own(before, left))
        rows, meant = _best(
            after + before + self._shares, as_found + STEPS * _LEAST_GAIN_BETWEEN, _TRIED_BETWEEN
        )
        return Changes.of(MISSING, 0, places[rows], meant, right[rows]).only(
            np.flatnonzero(meant != left[rows])
        )

    def _prior(self, found: int) -> NDArray[np.int8]:
        """For each everyday character, the logit that it is meant and `found` is written."""
        if found not in self._priors:
            glyphs, misread, meant = shapes.glyphs(), self._misreadings, everyday()
            is_part = (self._parts == glyphs.as_part[found]).any(axis=0)
            has_part = (self._as_part == glyphs.parts[found, :, None]).any(axis=0)
            logit = slip_logit(
                sounds.likeness(np.array([found], np.uint16), meant),
                self._vectors @ glyphs.vectors[found],
                (self._parts == glyphs.parts[found, :, None]).sum(axis=0) + 2 * (is_part | has_part),
                misread.row(found),
                misread.printed[meant],
                misread.rates[meant],
            )
            logit[meant == glyphs.twins[found]] = 0
            logit[meant == found] = -np.inf
            self._priors[found] = (np.rint(STEPS * logit) + self._shares).clip(-128).astype(np.int8)
        return self._priors[found]


def _own(scores: NDArray[np.int8], symbols: Symbols) -> NDArray[np.int8]:
    """Each row's score for its own symbol."""
    places = columns()[symbols]
    return np.where(places >= 0, scores[np.arange(len(scores)), places], 0)


def _best(scores: NDArray[np.int8], least: NDArray[np.floating], most: int) -> tuple[Indexes, Symbols]:
    """Of each row, the best few everyday characters that reach its `least`. Spoils `scores`."""
    rows, found, meant = np.arange(len(scores)), [], []
    for _ in range(most):
        best = scores.argmax(axis=1)
        is_close = scores[rows, best] >= least
        found.append(rows[is_close])
        meant.append(everyday()[best[is_close]])
        scores[rows, best] = -128
    return np.concatenate(found), np.concatenate(meant)


def _deletions(symbols: Symbols, is_free: Mask) -> list[Changes]:
    """Of several deletions with the same result, the last."""

    def at(places: Indexes) -> Symbols:
        return symbols.take(places, mode="clip")

    def deleting(operation: int, length: int, places: Indexes) -> Changes:
        places = places[at(places + length) != at(places)]
        return Changes.of(operation, length, places, at(places + length), at(places + length + 1))

    free = np.flatnonzero(is_free)
    found = [deleting(STRAY, 1, free[at(free - 1) != at(free)])]
    for length in range(1, LONGEST_REPEAT + 1):
        run = free + np.arange(length)[:, None]
        is_repeat = (at(run) == at(run - length)) & is_free.take(run, mode="clip")
        found.append(deleting(REPEATED, length, free[is_repeat.all(axis=0)]))
    return found
