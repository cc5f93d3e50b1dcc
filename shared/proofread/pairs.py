"""Which characters stand next to which: a rough measure, quick enough to try every character everywhere."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.proofread import sounds, words
from shared.proofread.alphabet import FIRST_HAN, SYMBOL_COUNT, Floats, Indexes, Symbols, columns, everyday

STEPS = 2  # to a nat: in bytes, a row of all the everyday characters is summed in under a microsecond
_SOUND_ALIKES = 6
_LEAST_SHARE = 2e-7  # of all pairs, for one that is offered in place of two characters at once


@dataclass(frozen=True, slots=True)
class Neighbours:
    """A sparse matrix: by symbol, its affinity with the everyday characters on one side of it."""

    starts: NDArray[np.int32]
    places: NDArray[np.int16]
    affinities: NDArray[np.int8]

    @classmethod
    def of(cls, symbols: Indexes, others: Indexes, affinities: NDArray[np.int8]) -> "Neighbours":
        kept = np.flatnonzero((columns()[others] >= 0) & (affinities > 0))
        kept = kept[np.argsort(symbols[kept], kind="stable")]
        starts = np.searchsorted(symbols[kept], np.arange(SYMBOL_COUNT + 1))
        return cls(starts.astype(np.int32), columns()[others[kept]].astype(np.int16), affinities[kept])

    def rows(self, symbols: Symbols) -> NDArray[np.int8]:
        rows = np.zeros((len(symbols), len(everyday())), np.int8)
        for row, start, end in zip(rows, self.starts[symbols], self.starts[symbols + 1], strict=True):
            row[self.places[start:end]] = self.affinities[start:end]
        return rows


@dataclass(frozen=True, slots=True)
class Pairs:
    shares: Floats  # by symbol, the logarithm of its share of all text
    after: Neighbours
    before: Neighbours
    sound_keys: NDArray[np.int32]  # sorted; within one key, the commonest pair is first
    by_sound: Symbols  # the pair of each key

    def sound_alikes(self, first: Symbols, second: Symbols) -> tuple[Indexes, Symbols]:
        """The common pairs that sound like the given ones, each with the number of the one it is for."""
        keys = sounds.pair_keys(first, second)
        places = np.searchsorted(self.sound_keys, keys)[..., None] + np.arange(_SOUND_ALIKES)
        matches = self.sound_keys.take(places, mode="clip") == keys[..., None]
        found = np.unique(np.nonzero(matches)[1] * len(self.sound_keys) + places[matches])
        asked, place = np.divmod(found, len(self.sound_keys))
        return asked, self.by_sound.take(place, axis=0, mode="clip")


def count_pairs(symbols: Symbols) -> Pairs:
    keys, counts = np.unique(symbols[:-1].astype(np.int32) * SYMBOL_COUNT + symbols[1:], return_counts=True)
    trust = 0.7 * len(symbols) / (len(symbols) + 50_000)
    singles = np.bincount(symbols, minlength=SYMBOL_COUNT) * trust / len(symbols) + 1e-8
    singles[:FIRST_HAN] += 0.01
    all_keys, all_shares = [keys[counts > 1]], [counts[counts > 1] * trust / len(symbols)]
    general = words.general_words()
    scale = (1 - trust) / sum(len(spelt) * count.sum() for spelt, count in general)
    for spelt, count in general:
        singles += np.bincount(spelt.ravel(), np.tile(count, len(spelt)), SYMBOL_COUNT) * scale
        all_keys.append((spelt[:-1].astype(np.int32) * SYMBOL_COUNT + spelt[1:]).ravel())
        all_shares.append(np.tile(count, len(spelt) - 1) * scale)
    keys, numbers = np.unique(np.concatenate(all_keys), return_inverse=True)
    shares = np.bincount(numbers, np.concatenate(all_shares))
    first, second = np.divmod(keys.astype(np.intp), SYMBOL_COUNT)
    above_chance = shares / singles[first] / singles[second]
    affinities = np.rint(STEPS * np.log1p(12 * above_chance)).clip(0, 30).astype(np.int8)

    common = np.flatnonzero((shares > _LEAST_SHARE) & (columns()[first] >= 0) & (columns()[second] >= 0))
    pairs = np.stack([first, second], axis=1)[common[np.argsort(-shares[common])]].astype(np.uint16)
    # A pair is filed under its characters' two readings: 重 starts both zhongyao and chongfu.
    filed = np.unique(sounds.pair_keys(*pairs.T).astype(np.int64) * len(pairs) + np.arange(len(pairs)))
    return Pairs(
        np.log(singles).astype(np.float32),
        Neighbours.of(first, second, affinities),
        Neighbours.of(second, first, affinities),
        (filed // len(pairs)).astype(np.int32),
        pairs[filed % len(pairs)],
    )
