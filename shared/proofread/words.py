"""How well a span of text falls into words: those of the language at large, and those of the field."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache

import numpy as np

from shared.proofread.alphabet import FIRST_HAN, Floats, Symbols, encode_folded
from shared.proofread.hashing import Hashes, Table, runs
from shared.text import general_chinese
from shared.text.glosses import cedict_text

LONGEST = 4
_RARITY = 20.0  # a table holds log-probabilities raised by this, so that 0 stands for no word
_LISTED_COUNT = 30  # added for a headword of CC-CEDICT: jieba's rarest entries include misspellings
_LONE_FLOOR = 2.0
_NO_CHARACTER = 16.0  # punctuation and digits are as good as a common word


def general_counts() -> dict[str, float]:
    """From jieba's two lists and CC-CEDICT's headwords."""
    counts = {word: float(count) for word, count in general_chinese.counts().items()}
    for word, newer in general_chinese.newer_counts().items():
        counts[word] = counts.get(word, 0) + newer
    for word in _headwords():
        counts[word] = counts.get(word, 0) + _LISTED_COUNT
    return counts


def _headwords() -> set[str]:
    return set(re.findall(r"^\S+ (\S+) \[", cedict_text(), re.MULTILINE))


def by_length(counts: Mapping[str, float]) -> list[tuple[Symbols, Floats]]:
    """For each length from 1, the Chinese words of that length, a column each, and their counts."""
    symbols, lengths = encode_folded("".join(counts)), np.fromiter(map(len, counts), np.intp)
    starts, values = np.cumsum(lengths) - lengths, np.fromiter(counts.values(), np.float32)
    found = []
    for length in range(1, LONGEST + 1):
        spelt = symbols[starts[lengths == length] + np.arange(length)[:, None]]
        is_chinese = (spelt >= FIRST_HAN).all(axis=0)
        found.append((spelt[:, is_chinese], values[lengths == length][is_chinese]))
    return found


@cache
def general_words() -> list[tuple[Symbols, Floats]]:
    return by_length(general_counts())


def count_words(in_field: Counter[str]) -> Table:
    """Each word's raised log-probability in general, and in a mixture with the field's own counts."""
    (general, general_shares), (own, own_shares) = _hashed(general_words()), _hashed(by_length(in_field))
    hashes, numbers = np.unique(np.concatenate([general, own]), return_inverse=True)
    plain = np.bincount(numbers[: len(general)], general_shares, len(hashes))
    trust = 0.8 * in_field.total() / (in_field.total() + 20_000)
    mixed = (1 - trust) * plain + trust * np.bincount(numbers[len(general) :], own_shares, len(hashes))
    raised = np.log(np.stack([plain, mixed], axis=1) + 1e-30) + _RARITY
    return Table.of(hashes, raised.clip(0).astype(np.float16))


def _hashed(words: list[tuple[Symbols, Floats]]) -> tuple[Hashes, Floats]:
    """With each word's share of all the counts."""
    counts = np.concatenate([count for _spelt, count in words])
    hashes = np.concatenate([runs(spelt, len(spelt))[-1][0] for spelt, _count in words])
    return hashes, counts / max(1, counts.sum())


def read_words(table: Table, windows: Symbols) -> tuple[Floats, list[Floats]]:
    """The log-probability of the best division up to each place; by length, each run's commonness.

    A window is a column. The results have a new first axis: in general, and in the field.
    """
    commonness = [table.look_up(hashes) for hashes in runs(windows, LONGEST)]
    commonness[0] = np.where(windows < FIRST_HAN, np.float32(_NO_CHARACTER), commonness[0].clip(_LONE_FLOOR))
    costs = [np.where(each > 0, each - _RARITY, -np.inf) for each in commonness]
    best = [np.zeros((2, windows.shape[1]), np.float32)]
    for end in range(1, len(windows) + 1):
        ways = [best[end - n] + costs[n - 1][:, end - n] for n in range(1, min(end, LONGEST) + 1)]
        best.append(np.maximum.reduce(ways))
    return np.stack(best, axis=1), commonness
