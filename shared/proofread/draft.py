"""A sentence on its way through the rounds of correction."""

from dataclasses import dataclass, replace

from shared.proofread import names
from shared.proofread.protected import is_a_matter_of_style, makes_a_number

ECHO = 0.4  # the probability that suffices for a change that is sure elsewhere, beside the same character
SURE_OF_NO_NAME = 0.98  # and that it takes for a change to what may be a name
_APART = 3  # changes nearer than this wait for the next round
_NEW = -9  # the origin of a character that a correction put in

Proven = set[tuple[str, str]]  # the sure changes of a whole text, each with one neighbouring character


@dataclass(frozen=True, slots=True)
class Correction:
    start: int  # in its sentence
    end: int
    meant: str
    kind: int  # as the judge has them
    confidence: float

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.meant + text[self.end :]


class Draft:
    def __init__(self, original: str) -> None:
        self.text = original  # as the last round left it
        self.made: list[Correction] = []  # at their places in the original
        self._origins = list(range(len(original) + 1))  # of each character of `text`, and of its end
        self._taken_up: list[Correction] = []  # in this round

    def consider(self, correction: Correction, sure: float, proven: Proven) -> None:
        start, end, text = correction.start, correction.end, self.text
        is_near = any(start < each.end + _APART and each.start < end + _APART for each in self._taken_up)
        if correction.confidence < ECHO or is_near or not self._is_untouched(correction):
            return
        found, meant, before, after = (
            text[start:end],
            correction.meant,
            text[start - 1 : start],
            text[end : end + 1],
        )
        sides = [(before, ""), ("", after)] if len(found) == len(meant) else [(before, after)]
        in_context = {(a + found + b, a + meant + b) for a, b in sides if (a + b).isalpha()}
        is_sure = correction.confidence >= sure
        if not is_sure and not in_context & proven:
            return
        if correction.confidence < SURE_OF_NO_NAME and any(
            first < max(end, start + 1) and start < last for first, last in names.possible(text)
        ):
            return
        changed = correction.applied_to(text)
        if makes_a_number(changed, start, start + len(meant)) or is_a_matter_of_style(text, changed, start):
            return
        if is_sure:
            proven |= in_context
        self._taken_up.append(correction)

    def end_round(self) -> bool:
        """Whether the text changed."""
        taken_up, self._taken_up = self._taken_up, []
        for each in sorted(taken_up, key=lambda each: -each.start):
            origin = self._origins[each.start]
            self.made.append(replace(each, start=origin, end=origin + each.end - each.start))
            self.text = each.applied_to(self.text)
            self._origins[each.start : each.end] = [_NEW] * len(each.meant)
        return bool(taken_up)

    def _is_untouched(self, correction: Correction) -> bool:
        """A character changes once. None is added or dropped right beside one that has changed."""
        reach = correction.end - correction.start != len(correction.meant)
        origins = self._origins[max(0, correction.start - reach) : correction.end + reach]
        return _NEW not in origins and origins[-1] - origins[0] == len(origins) - 1
