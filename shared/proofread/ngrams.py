"""A model of character 4-grams with interpolated Kneser-Ney smoothing, kept in back-off form."""

import numpy as np

from shared.proofread.alphabet import SYMBOL_COUNT, Floats, Symbols
from shared.proofread.hashing import Table, extended, runs

ORDER = 4
DISCOUNT = 0.85
_ALPHABET = 6000  # characters that share what the corpus leaves for those that it lacks
_UNSEEN = extended(None, np.array([SYMBOL_COUNT], np.uint16))  # the key of that share


def count_ngrams(symbols: Symbols) -> Table:
    """Each n-gram's log-probability, back-off weight and log count. `symbols` are ORDER or more."""
    keys, counts, prefixes, suffixes = [], [], [], []
    hashes, shorter = None, np.zeros(len(symbols) + 1, np.int32)  # all places have the same 0-gram
    for length in range(ORDER):
        hashes = extended(None if hashes is None else hashes[:-1], symbols[length:])
        distinct, numbers, count = np.unique(hashes, return_inverse=True, return_counts=True)
        place = np.empty(len(distinct), np.int32)
        place[numbers] = np.arange(len(numbers), dtype=np.int32)
        keys.append(distinct)
        counts.append(count.astype(np.float32))
        prefixes.append(shorter[place])
        suffixes.append(shorter[place + 1])
        shorter = numbers.astype(np.int32)
    del hashes, shorter, numbers

    values = [np.zeros((len(each), 3), np.float16) for each in keys]
    lower = np.array([1 / _ALPHABET])
    for n, (prefix, suffix) in enumerate(zip(prefixes, suffixes, strict=True)):
        # Below the highest order, an n-gram counts once for each character that it was seen after.
        weight = counts[n] if n == ORDER - 1 else np.bincount(suffixes[n + 1], minlength=len(prefix)).clip(1)
        totals = np.bincount(prefix, weight, len(lower))
        kinds = np.bincount(prefix, minlength=len(lower))
        spare = np.where(kinds, DISCOUNT * kinds / totals.clip(1), 1)
        lower = (weight - DISCOUNT) / totals[prefix] + spare[prefix] * lower[suffix]
        values[n][:, 0], values[n][:, 2] = np.log(lower), np.log1p(counts[n])
        if n:
            values[n - 1][:, 1] = np.log(spare)
        else:
            unseen = np.array([[np.log(spare[0] / _ALPHABET), 0, 0]], np.float16)
    return Table.of(np.concatenate([*keys, _UNSEEN]), np.concatenate([*values, unseen]))


def read_ngrams(table: Table, symbols: Symbols) -> tuple[Floats, list[Floats]]:
    """Along the first axis: each symbol's log-probability, and by length each run's log count."""
    chances = np.full(symbols.shape, table.look_up(_UNSEEN)[0, 0], np.float32)
    counts, back_off = [], None
    for skipped, hashes in enumerate(runs(symbols, ORDER)):
        chance, next_back_off, count = table.look_up(hashes)
        backed_off = chances[skipped:] + (0 if back_off is None else back_off[:-1])
        chances[skipped:] = np.where(count > 0, chance, backed_off)
        back_off = next_back_off
        counts.append(count)
    return chances, counts
