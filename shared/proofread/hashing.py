"""Numbers kept under hashes of runs of symbols: a table holds no text, and is searched as it lies on disk."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.proofread.alphabet import Floats, Indexes, Symbols

Hashes = NDArray[np.uint64]

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_SLOTS_A_KEY = 1.6


def extended(hashes: Hashes | None, symbols: Symbols) -> Hashes:
    """The hashes of runs that are one symbol longer."""
    mixed = symbols.astype(np.uint64) + np.uint64(1)
    if hashes is not None:
        mixed += hashes ^ (hashes >> _HALF)
    mixed *= _MULTIPLIER
    return mixed


def runs(symbols: Symbols, longest: int) -> list[Hashes]:
    """For each length from 1, the hash of the run that starts at each place of the first axis."""
    found = [extended(None, symbols)]
    for length in range(1, longest):
        found.append(extended(found[-1][:-1], symbols[length:]))
    return found


@dataclass(frozen=True, slots=True)
class Table:
    """Open addressing. A hash's upper half gives its home slot, and its lower half is its mark."""

    marks: NDArray[np.uint32]  # 0 in an empty slot, as the last one always is
    values: NDArray[np.float16]  # by slot; zeros in an empty one
    homes: NDArray[np.uint64]  # one number: how many slots can be a home

    @classmethod
    def of(cls, hashes: Hashes, values: NDArray[np.float16]) -> "Table":
        homes = np.array([len(hashes) * _SLOTS_A_KEY + 1], np.uint64)
        order, steps = np.argsort(hashes), np.arange(len(hashes))
        slots = np.maximum.accumulate(_home(hashes[order], homes) - steps) + steps
        size = max(int(homes[0]), slots.max(initial=0) + 1) + 1
        table = cls(np.zeros(size, np.uint32), np.zeros((size, values.shape[1]), np.float16), homes)
        table.marks[slots], table.values[slots] = _mark(hashes[order]), values[order]
        return table

    def look_up(self, hashes: Hashes) -> Floats:
        """The values, along a new first axis; zeros for a run that the table lacks."""
        flat = hashes.ravel()
        found = np.full(len(flat), -1)
        waiting, slots, marks = np.arange(len(flat)), _home(flat, self.homes), _mark(flat)
        while len(waiting):
            seen = self.marks.take(slots)
            hits = np.flatnonzero(seen == marks)
            found[waiting[hits]] = slots[hits]
            going_on = np.flatnonzero((seen != marks) & (seen != 0))
            waiting, slots, marks = waiting[going_on], slots[going_on] + 1, marks[going_on]
        values = self.values.take(found, axis=0).T.astype(np.float32, order="C")
        return values.reshape(len(values), *hashes.shape)


def _home(hashes: Hashes, homes: NDArray[np.uint64]) -> Indexes:
    return np.asarray((hashes >> _HALF) * homes[0] >> _HALF, np.intp)


def _mark(hashes: Hashes) -> NDArray[np.uint32]:
    return hashes.astype(np.uint32) | np.uint32(1)
