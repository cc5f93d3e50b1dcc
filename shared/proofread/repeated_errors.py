"""Corrects the errors that a corpus repeats, as crawled scans repeat 子以, or the model would learn them.

Such an error leaves two characters that are no word. They are a slip away from a much commoner word, and
mostly stand between the same neighbours as that word does.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress, pairwise

import numpy as np

from shared.proofread import shapes, sounds
from shared.proofread.alphabet import SYMBOL_COUNT, Indexes, Symbols, encode_folded

_OUTWEIGHS = 2  # times the uses
_LEAST_SETTINGS = 3  # different pairs of neighbours that the two have in common
_LEAST_SHARE = 0.6  # of the error's uses that are in those settings
_LOOKS_ALIKE = 0.6


def stray_pairs(words: list[str]) -> Iterator[str]:
    return (
        one + other
        for one, other in pairwise(words)
        if len(one) == 1 == len(other) and " " not in one + other
    )


def correct(symbols: Symbols, strays: Counter[str], words: Counter[str]) -> None:
    """In place. `symbols` start and end with a stop."""
    keys = symbols[:-1].astype(np.int32) * SYMBOL_COUNT + symbols[1:]
    order = np.argsort(keys)
    keys = keys[order]

    def uses(pair: str) -> tuple[Indexes, Indexes]:
        """Where it stands, and a number for its two neighbours there."""
        key = encode_folded(pair).astype(np.int32) @ np.array([SYMBOL_COUNT, 1], np.int32)
        places = order[keys.searchsorted(key) : keys.searchsorted(key, "right")]
        return places, symbols[places - 1].astype(np.intp) * SYMBOL_COUNT + symbols[places + 2]

    for stray, word in _suspects(strays, words):
        places, settings = uses(stray)
        shared = settings[np.isin(settings, uses(word)[1])]
        if len(shared) >= _LEAST_SHARE * len(places) and len(set(shared)) >= _LEAST_SETTINGS:
            symbols[places], symbols[places + 1] = encode_folded(word)


def _suspects(strays: Counter[str], words: Counter[str]) -> list[tuple[str, str]]:
    by_half: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for word, count in words.items():
        if len(word) == 2 and count >= _OUTWEIGHS * _LEAST_SETTINGS:
            for half in enumerate(word):
                by_half[half].append(word)
    near = [
        (stray, word, 1 - kept)
        for stray, count in strays.items()
        if count >= _LEAST_SETTINGS
        for kept, character in enumerate(stray)
        for word in by_half[kept, character]
        if word != stray and words[word] >= _OUTWEIGHS * count
    ]
    found = encode_folded("".join(stray[place] for stray, _word, place in near))
    meant = encode_folded("".join(word[place] for _stray, word, place in near))
    vectors = shapes.glyphs().vectors
    is_slip = (
        (sounds.likeness(found, meant) == sounds.SAME)
        | (shapes.misreadings().count(found, meant) > 1)
        | (np.einsum("ij,ij->i", vectors[found], vectors[meant]) > _LOOKS_ALIKE)
    )
    return [(stray, word) for stray, word, _place in compress(near, is_slip)]
