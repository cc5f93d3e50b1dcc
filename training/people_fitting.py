"""One way to fit every model of the profile reader: choose among candidates, or choose none."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

FOLDS = 5
Model = dict[str, float]


@dataclass
class Choice:
    """A yes-or-no question has one candidate. Choosing none scores zero."""

    candidates: list[Collection[str]]
    right: list[bool]
    site: str
    weight: float = 1.0


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


class Problem:
    """Conditional logistic regression with an L2 penalty. A feature of a few sites alone is left out."""

    def __init__(
        self, choices: list[Choice], fewest_sites: int, speaks_for: str, speaks_against: str
    ) -> None:
        """Known signs are imposed: a few sites could teach that a post speaks against a person."""
        choices = [choice for choice in choices if choice.candidates]
        sites: dict[str, set[str]] = defaultdict(set)
        for choice in choices:
            for feature in set().union(*choice.candidates):
                sites[feature].add(choice.site)
        self.names = sorted(feature for feature, seen in sites.items() if len(seen) >= fewest_sites)
        self.bounds = optimize.Bounds(
            [0 if re.fullmatch(speaks_for, name) else -np.inf for name in self.names],
            [0 if re.fullmatch(speaks_against, name) else np.inf for name in self.names],
        )
        index = {name: place for place, name in enumerate(self.names)}
        rows = [
            sorted(index[each] for each in features if each in index)
            for c in choices
            for features in c.candidates
        ]
        columns, ends = np.array([each for row in rows for each in row]), np.cumsum([0, *map(len, rows)])
        self.matrix = sparse.csr_array((np.ones(len(columns)), columns, ends), (len(rows), len(index)))
        self.owner = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
        self.right = np.array([each for choice in choices for each in choice.right], float)
        self.none_is_right = np.bincount(self.owner, self.right) == 0
        self.weight = np.array([choice.weight for choice in choices])
        self.fold = np.array([fold_of(choice.site) for choice in choices])

    def loss(
        self, weights: NDArray[np.float64], counted: NDArray[np.float64]
    ) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp((self.matrix @ weights).clip(-30, 30))
        total = np.bincount(self.owner, odds) + 1
        of_right = np.bincount(self.owner, odds * self.right) + self.none_is_right
        slopes = counted[self.owner] * odds * (1 / total[self.owner] - self.right / of_right[self.owner])
        return float(counted @ np.log(total / of_right)), self.matrix.T @ slopes

    def fit(self, penalty: float, without: int) -> NDArray[np.float64]:
        counted = self.weight * (self.fold != without)

        def penalised(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            loss, gradient = self.loss(weights, counted)
            return loss + penalty * float(weights @ weights) / 2, gradient + penalty * weights

        start = np.zeros(len(self.names))
        return np.asarray(
            optimize.minimize(
                penalised, start, jac=True, method="L-BFGS-B", bounds=self.bounds, options={"maxiter": 80}
            ).x
        )

    def models(self, penalties: Collection[float], least: float) -> tuple[float, list[Model]]:
        """The penalty that does best on held-out sites, a model without each fold, and last one with all."""
        fits = {penalty: [self.fit(penalty, fold) for fold in range(FOLDS)] for penalty in penalties}

        def held_out_loss(penalty: float) -> float:
            return sum(
                self.loss(fit, self.weight * (self.fold == fold))[0] for fold, fit in enumerate(fits[penalty])
            )

        penalty = min(penalties, key=held_out_loss)
        return penalty, [
            {
                name: round(float(weight), 3)
                for name, weight in zip(self.names, fit, strict=True)
                if abs(weight) >= least
            }
            for fit in (*fits[penalty], self.fit(penalty, -1))
        ]
