"""How alike two characters sound to someone typing pinyin."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.proofread.alphabet import FIRST_HAN, SYMBOL_COUNT, Indexes, Symbols, character
from shared.text.pinyin import readings

UNLIKE, RHYMING, NEAR, BLURRED, OTHER_READING, SAME = range(6)

_SYLLABLE = re.compile("([zcs]h|[^aeiouv]?)(.*)")
_BLURS = {"zh": "z", "ch": "c", "sh": "s", "n": "l"}
_NEAR_INITIALS = ("bp", "pf", "fh", "dt", "gkh", "jqx", "zcs", "lr", "jz", "qc", "xs", "ry", "ly")


@dataclass(frozen=True, slots=True)
class _Sounds:
    syllables: Indexes  # by reading (the commonest two) and symbol; 0 for none
    blurred: Indexes  # by syllable, a number that it shares with those that many speakers don't tell from it
    likeness: NDArray[np.int8]  # by two syllables


def likeness(found: Symbols, meant: Symbols) -> NDArray[np.int8]:
    sounds = _sounds()
    (found_main, found_other), (main, other) = sounds.syllables[:, found], sounds.syllables[:, meant]
    crossed = np.maximum(sounds.likeness[found_main, other], sounds.likeness[found_other, main])
    by_other_reading = np.array([UNLIKE, UNLIKE, UNLIKE, NEAR, NEAR, OTHER_READING], np.int8)[crossed]
    return np.asarray(np.maximum(sounds.likeness[found_main, main], by_other_reading))


def pair_keys(first: Symbols, second: Symbols) -> Indexes:
    """Along a new first axis, a number for each way of saying the pair."""
    sounds = _sounds()
    left, right = (sounds.blurred[sounds.syllables[:, each]] for each in (first, second))
    return left[[0, 0, 1]] * len(sounds.blurred) + right[[0, 1, 0]]


@cache
def _sounds() -> _Sounds:
    numbers = {"": 0}
    syllables = np.zeros((2, SYMBOL_COUNT), np.intp)
    said = [readings(character(symbol)) or ("",) for symbol in range(FIRST_HAN, SYMBOL_COUNT)]
    for row in 0, 1:
        syllables[row, FIRST_HAN:] = [numbers.setdefault(each[:2][-row], len(numbers)) for each in said]
    parts = [_blurred(syllable) for syllable in numbers]
    initials, finals = (np.array(each) for each in zip(*parts, strict=True))
    same_initial, same_final = initials[:, None] == initials, finals[:, None] == finals
    near = same_initial & _one_letter_apart(finals)
    for group in _NEAR_INITIALS:
        is_in = np.isin(initials, list(group))
        near |= same_final & is_in[:, None] & is_in
    table = np.select(
        [np.eye(len(parts), dtype=bool), same_initial & same_final, near, same_initial | same_final],
        [SAME, BLURRED, NEAR, RHYMING],
    ).astype(np.int8)
    table[0] = table[:, 0] = UNLIKE
    return _Sounds(syllables, np.array([parts.index(each) for each in parts]), table)


def _blurred(syllable: str) -> tuple[str, str]:
    initial, final = _SYLLABLE.findall(syllable)[0]
    return _BLURS.get(initial, initial), re.sub("(?<=[aei]n)g", "", final)


def _one_letter_apart(finals: NDArray[np.str_]) -> NDArray[np.bool_]:
    distinct, numbers = np.unique(finals, return_inverse=True)
    shortened = [{final, *(final[:n] + final[n + 1 :] for n in range(len(final)))} for final in distinct]
    return np.array([[bool(one & other) for other in shortened] for one in shortened])[numbers][:, numbers]
