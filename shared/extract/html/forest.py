"""Boosted oblivious trees: each level of a tree asks one question, so all lines are judged at once."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shared.extract.html.layout import Features, Floats, Indexes, Layout
from shared.extract.html.second_pass import page_traits, second_pass_features

WEIGHTS = Path(__file__).with_name("forests.json")
_BATCH = 512  # lines at a time, so that the working arrays stay small


@dataclass(frozen=True, slots=True)
class Forest:
    questions: Indexes  # the feature asked about, by level and tree
    thresholds: NDArray[np.float32]  # by level and tree
    leaves: NDArray[np.float32]  # log-odds by tree and leaf; level `n` gives bit `n` of the leaf's number

    @classmethod
    def of(cls, trees: list[dict[str, list[float]]]) -> "Forest":
        return cls(
            np.array([tree["features"] for tree in trees], np.intp).T,
            np.array([tree["thresholds"] for tree in trees], np.float32).T,
            np.array([tree["leaves"] for tree in trees], np.float32),
        )

    def probabilities(self, features: Features) -> Floats:
        """The probability that each line is body text."""
        starts = range(0, features.shape[1], _BATCH)
        scores = np.concatenate([self._scores(features[:, start : start + _BATCH]) for start in starts])
        return np.asarray(1 / (1 + np.exp(-scores.astype(float))))

    def _scores(self, features: Features) -> NDArray[np.float32]:
        tree_count, leaf_count = self.leaves.shape
        leaf = np.zeros((tree_count, features.shape[1]), np.uint8)
        for questions, thresholds in zip(self.questions[::-1], self.thresholds[::-1], strict=True):
            leaf += leaf
            leaf += (features.take(questions, axis=0) > thresholds[:, None]).view(np.uint8)
        first_leaves = np.arange(0, tree_count * leaf_count, leaf_count)[:, None]
        scores: NDArray[np.float32] = self.leaves.take(first_leaves + leaf).sum(axis=0)
        return scores


@dataclass(frozen=True, slots=True)
class Verdict:
    probabilities: Floats  # that each line is body text
    is_article: bool


@dataclass(frozen=True, slots=True)
class Judge:
    """One forest judges each line. Another, for articles or for other pages, judges again in that light."""

    first: Forest
    article_weights: Floats  # logistic regression on `page_traits`; the last is the intercept
    of_articles: Forest
    of_others: Forest

    @classmethod
    def of(cls, model: dict[str, Any]) -> "Judge":
        first, of_articles, of_others = (Forest.of(model[key]) for key in ("first", "articles", "others"))
        return cls(first, np.array(model["article_weights"]), of_articles, of_others)

    def verdict(self, layout: Layout, features: Features, title: str, meta: dict[str, str]) -> Verdict:
        probabilities = self.first.probabilities(features)
        score = (
            page_traits(layout, probabilities, title, meta) @ self.article_weights[:-1]
            + self.article_weights[-1]
        )
        article = 1 / (1 + np.exp(-score))
        features = np.vstack([features, second_pass_features(layout, probabilities)])
        if 0.15 < article < 0.85:
            probabilities = article * self.of_articles.probabilities(features) + (
                1 - article
            ) * self.of_others.probabilities(features)
        else:
            probabilities = (self.of_articles if article > 0.5 else self.of_others).probabilities(features)
        return Verdict(probabilities, bool(article > 0.5))


@cache
def trained_judge() -> Judge:
    return Judge.of(json.loads(WEIGHTS.read_text(encoding="utf-8")))
