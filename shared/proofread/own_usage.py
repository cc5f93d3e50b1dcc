"""How the text itself writes things. What it says twice is seldom a slip, and shows how a slip was meant."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from shared.proofread.alphabet import Floats, Symbols, encode_folded
from shared.proofread.hashing import Table, runs
from shared.proofread.ngrams import ORDER


@dataclass(frozen=True, slots=True)
class OwnUsage:
    table: Table
    length: int

    @classmethod
    def of(cls, sentences: Iterable[str]) -> "OwnUsage":
        symbols = encode_folded(("\n" * ORDER).join(["", *sentences, ""]))
        hashes, counts = np.unique(np.concatenate(runs(symbols, ORDER)), return_counts=True)
        return cls(Table.of(hashes, counts.clip(max=50).astype(np.float16)[:, None]), len(symbols))

    def counts(self, windows: Symbols, place: int) -> Floats:
        """Of each run, up to ORDER long, that holds the symbol at `place` of its window or the next."""
        touching = [hashes[place - n : place + 2] for n, hashes in enumerate(runs(windows, ORDER))]
        counts: Floats = self.table.look_up(np.concatenate(touching))[0]
        return counts
