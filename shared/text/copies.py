"""Tells exact and near copies of a text, by the runs of characters that they share."""

import hashlib

import numpy as np
from numpy.typing import NDArray

Shingles = NDArray[np.uint64]

RUN = 8
ALIKE = 0.9  # the share of runs in common (Jaccard) from which two texts are one
BANDS, BAND_SIZE = 6, 4  # finds 99.8% of the pairs at that likeness
_SCATTER = np.uint64(0x9E3779B97F4A7C15)
_EDGES = np.arange(BANDS * BAND_SIZE, dtype=np.uint64) * np.uint64(2**64 // (BANDS * BAND_SIZE))  # of bins


def shingles(text: str) -> Shingles:
    """A sorted hash for each distinct run of characters, white space aside."""
    letters = "".join(text.replace(" ", "").split()).ljust(RUN).encode("utf-32-le", "replace")
    hashes = np.frombuffer(letters, dtype=np.uint32).astype(np.uint64)
    for length in 1, 2, 4:  # two runs of this length make one twice as long
        hashes = hashes[:-length] * _SCATTER + hashes[length:]
        hashes ^= hashes >> np.uint64(29)
        hashes *= _SCATTER
    hashes.sort()
    return hashes[np.concatenate(([True], hashes[1:] != hashes[:-1]))]


def are_alike(first: Shingles, second: Shingles, least: float = ALIKE) -> bool:
    common = len(np.intersect1d(first, second, assume_unique=True))
    return common >= least * (len(first) + len(second) - common)


def sketch(hashes: Shingles) -> list[int]:
    """A few stored keys, of which alike texts almost surely share one (one-permutation MinHash)."""
    least = hashes.take(hashes.searchsorted(_EDGES), mode="wrap").astype("<u8")
    digests = (hashlib.blake2b(least[band::BANDS].tobytes(), digest_size=8).digest() for band in range(BANDS))
    return sorted({int.from_bytes(digest, signed=True) for digest in digests})
