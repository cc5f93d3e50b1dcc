"""Right words in the wrong place. N-grams see three characters; what calls for 权利 may be a clause away."""

import re
from functools import cache

from shared.proofread.shapes import DATA

_CALLED_FOR = 10_000.0  # times the odds
_PAUSE = re.compile("[,;:]")


@cache
def _pairs() -> dict[tuple[str, str], tuple[re.Pattern[str], re.Pattern[str]]]:
    """By the word found and the word meant, what calls for each."""
    pairs = {}
    for line in (DATA / "confused_words.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            (meant, *for_meant), (found, *for_found) = (
                half.replace(":", "").split() for half in line.split("|")
            )
            pairs[found, meant] = re.compile("|".join(for_found)), re.compile("|".join(for_meant))
    return pairs


def weight(sentence: str, start: int, end: int, meant: str) -> float:
    """How much likelier a change is for what the rest of its clause says."""
    changed = sentence[:start] + meant + sentence[end:]
    for first in range(max(0, end - 2), start + 1):
        if cues := _pairs().get((sentence[first : first + 2], changed[first : first + 2])):
            before, after = _PAUSE.split(sentence[:first])[-1], _PAUSE.split(sentence[first + 2 :])[0]
            for_found, for_meant = cues
            is_found_apt = for_found.search(f"{sentence[:first]}~{sentence[first + 2 :]}")
            if len(changed) == len(sentence) and not is_found_apt:
                return _CALLED_FOR if for_meant.search(f"{before}~{after}") else 1.0
    return 1.0
