"""How alike two characters look, and how often an OCR engine takes one for the other.

The tables in data/ are written by training/glyph_likeness.py and training/scanning_errors.py.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shared.proofread.alphabet import (
    SYMBOL_COUNT,
    Floats,
    Indexes,
    Symbols,
    columns,
    encode,
    encode_folded,
    everyday,
)

DATA = Path(__file__).with_name("data")
GLYPHS, CANGJIE, TWINS, MISREAD = (
    DATA / name for name in ("glyphs.npy", "cangjie.txt", "twins.txt", "misread.txt")
)


def _rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


@dataclass(frozen=True, slots=True)
class Glyphs:
    """All by symbol. A rare character has the shape of its everyday twin, as 吿 has that of 告."""

    vectors: Floats  # of length 1, so that a product is a likeness; zeros for an unknown shape
    parts: Indexes  # the first one, two and three letters of its Cangjie code, then the last; 0 for none
    as_part: Indexes  # what is left of its code where it is a part of another character; -1 for none
    twins: Symbols  # 0 for none

    def shared_parts(self, found: Symbols, meant: Symbols) -> tuple[Indexes, Indexes]:
        """How far the codes agree from the start and from the end: 计 and 汁 end alike."""
        ours = self.parts[found]
        same = (ours == self.parts[meant]) & (ours > 0)
        return same[..., :3].sum(axis=-1), same[..., 3:].sum(axis=-1)

    def is_part(self, part: Symbols, whole: Symbols) -> NDArray[np.bool_]:
        """As 兑 is of 说."""
        return np.asarray((self.as_part[part][..., None] == self.parts[whole]).any(axis=-1))


@cache
def glyphs() -> Glyphs:
    vectors = np.load(GLYPHS).astype(np.float32)
    all_vectors = np.zeros((SYMBOL_COUNT, vectors.shape[1]), np.float32)
    all_vectors[everyday()] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    numbers: dict[str, int] = {}
    codes = [code for row in _rows(CANGJIE) for code in row]
    parts, as_part = np.zeros((SYMBOL_COUNT, 6), np.intp), np.full(SYMBOL_COUNT, -1)
    parts[everyday()] = [
        [
            numbers.setdefault(piece, len(numbers) + 1)
            for piece in (code[:1], code[:2], code[:3], code[-1:], code[-2:], code[-3:])
        ]
        for code in codes
    ]
    as_part[everyday()] = [numbers.get(code[:2] + code[2:][-1:], -1) for code in codes]
    rare, usual = encode_folded("".join(map("".join, _rows(TWINS)))).reshape(-1, 2).T
    twins = np.zeros(SYMBOL_COUNT, np.uint16)
    twins[rare], all_vectors[rare], parts[rare] = usual, all_vectors[usual], parts[usual]
    return Glyphs(all_vectors, parts, as_part, twins)


@dataclass(frozen=True, slots=True)
class Misreadings:
    keys: Indexes  # sorted: what was read * SYMBOL_COUNT + what was printed
    counts: Floats  # by key
    printed: Floats  # by symbol, how often it was printed
    rates: Floats  # by symbol, the share of those times that it was misread
    intrusions: Floats  # by symbol, how often it was read in place of another
    taken_for: Floats  # by symbol, the mean shape of what it was misread as

    @classmethod
    def of(cls, keys: Indexes, counts: Floats, printed: Floats) -> "Misreadings":
        found, meant = np.divmod(keys, SYMBOL_COUNT)
        wrong = np.bincount(meant, counts, SYMBOL_COUNT)
        taken_for = glyphs().vectors.copy()
        np.add.at(taken_for, meant, glyphs().vectors[found] * np.sqrt(counts)[:, None])
        taken_for /= np.linalg.norm(taken_for, axis=1, keepdims=True).clip(1e-6)
        rates = ((wrong + 0.2) / (printed + 2)).astype(np.float32)
        intrusions = np.bincount(found, counts, SYMBOL_COUNT).astype(np.float32)
        return cls(keys, counts, printed, rates, intrusions, taken_for)

    def count(self, found: Symbols, meant: Symbols) -> Floats:
        keys = found.astype(np.intp) * SYMBOL_COUNT + meant
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def row(self, found: int) -> Floats:
        """How often each everyday character was read as this one."""
        start, end = np.searchsorted(self.keys, [found * SYMBOL_COUNT, (found + 1) * SYMBOL_COUNT])
        counts = np.zeros(len(everyday()), np.float32)
        counts[columns()[self.keys[start:end] % SYMBOL_COUNT]] = self.counts[start:end]
        return counts


@cache
def misreadings() -> Misreadings:
    rows = _rows(MISREAD)
    printed = np.zeros(SYMBOL_COUNT, np.float32)
    printed[encode_folded("".join(row[0] for row in rows))] = [int(row[1]) for row in rows]
    meant = encode_folded("".join(row[0] * len(row[2:]) for row in rows))
    found = encode("".join(cell[0] for row in rows for cell in row[2:])).astype(np.intp)
    keys, numbers = np.unique(found * SYMBOL_COUNT + meant, return_inverse=True)
    counts = np.bincount(numbers, [int(cell[1:]) for row in rows for cell in row[2:]])
    return Misreadings.of(keys, counts.astype(np.float32), printed)
