"""What might have been meant at each place: one character in place of one, or two that sound like two."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from shared.proofread import shapes, sounds
from shared.proofread.alphabet import Floats, Indexes, Symbols, character, columns, everyday
from shared.proofread.model import Model
from shared.proofread.pairs import STEPS

TRIED = 12  # characters at one place, at most
_LEAST_GAIN = -9.0  # in nats, by the rough measure

# The log-probability that someone who meant one character types a given other, by their likeness in sound.
_BY_SOUND = np.array([-30, -12.5, -9.5, -6.5, -6.5, -4.5], np.float32)


@dataclass(frozen=True, slots=True)
class Changes:
    """Each puts `first` at its place and `second` after it. Where one character changes, `second` stays."""

    places: Indexes
    first: Symbols
    second: Symbols
    lengths: Indexes

    def meant(self, number: int) -> str:
        return "".join(map(character, (self.first[number], self.second[number])[: self.lengths[number]]))

    def only(self, chosen: Indexes) -> "Changes":
        return Changes(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def plus(self, other: "Changes") -> "Changes":
        return Changes(*(np.append(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)))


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
        self._priors: dict[int, NDArray[np.int8]] = {}  # 7 KB for each Chinese character that was met

    def changes(self, symbols: Symbols, places: Indexes) -> Changes:
        """`places` hold Chinese characters that may change, and are not at either end."""
        return self._singles(symbols, places).plus(self._doubles(symbols, places))

    def _singles(self, symbols: Symbols, places: Indexes) -> Changes:
        found, rows = symbols[places], np.arange(len(places))
        scores = self._pairs.after.rows(symbols[places - 1]) + self._pairs.before.rows(symbols[places + 1])
        own = columns()[found]
        as_found = np.where(own >= 0, scores[rows, own], 0) + STEPS * self._pairs.shares[found]
        for row, symbol in zip(scores, found.tolist(), strict=True):
            row += self._prior(symbol)
        at, meant = [], []
        for _ in range(TRIED):
            best = scores.argmax(axis=1)
            is_close = scores[rows, best] >= as_found + STEPS * _LEAST_GAIN
            at.append(places[is_close])
            meant.append(everyday()[best[is_close]])
            scores[rows, best] = -128
        places = np.concatenate(at)
        return Changes(places, np.concatenate(meant), symbols[places + 1], np.ones_like(places))

    def _doubles(self, symbols: Symbols, places: Indexes) -> Changes:
        places = places[:-1][np.diff(places) == 1]
        asked, meant = self._pairs.sound_alikes(symbols[places], symbols[places + 1])
        places, (first, second) = places[asked], meant.T
        both_differ = (first != symbols[places]) & (second != symbols[places + 1])
        return Changes(places, first, second, np.full(len(places), 2)).only(np.flatnonzero(both_differ))

    def _prior(self, found: int) -> NDArray[np.int8]:
        """For each everyday character, the logit that it is meant and `found` is written."""
        if found not in self._priors:
            glyphs, misread, meant = shapes.glyphs(), self._misreadings, everyday()
            logit = slip_logit(
                sounds.likeness(np.array([found], np.uint16), meant),
                self._vectors @ glyphs.vectors[found],
                (self._parts == glyphs.parts[found, :, None]).sum(axis=0),
                misread.row(found),
                misread.printed[meant],
                misread.rates[meant],
            )
            logit[meant == glyphs.twins[found]] = 0
            logit[meant == found] = -np.inf
            in_steps = np.rint(STEPS * (logit + self._pairs.shares[meant]))
            self._priors[found] = in_steps.clip(-128).astype(np.int8)
        return self._priors[found]
