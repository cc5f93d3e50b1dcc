"""A small network that says which kind of error a change corrects, if any."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shared.proofread.alphabet import Floats
from shared.proofread.shapes import DATA

WEIGHTS = DATA / "judge.npz"  # written by training/proofreading_judge.py
TYPING, SCANNING, SLIP = range(3)  # a slip is a missing, extra or swapped character


@dataclass(frozen=True, slots=True)
class Judge:
    layers: list[Floats]  # the last column of each is its bias
    rates: Floats  # of each kind of error to a character, in the text that it learnt from

    def odds(self, evidence: Floats) -> Floats:
        """By kind of error and by change, how much likelier that is than that the change is wrong."""
        values = evidence
        for layer in self.layers[:-1]:
            values = (layer[:, :-1] @ values + layer[:, -1:]).clip(0)
        last = self.layers[-1]
        odds: Floats = np.exp((last[:, :-1] @ values + last[:, -1:]).clip(-30, 30))
        return odds


@cache
def shipped() -> Judge:
    with np.load(WEIGHTS) as arrays:
        *layers, rates = arrays.values()
    return Judge(layers, rates)
