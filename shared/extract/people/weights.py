"""Learned linear models, as written by training/people_models.py."""

import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

LEARNED = Path(__file__).with_name("learned")


def _rows(file: str) -> list[str]:
    return [line for line in (LEARNED / file).read_text("utf-8").splitlines() if not line.startswith("#")]


@cache
def weights(model: str) -> dict[str, float]:
    rows = (row.split("\t") for row in _rows(f"{model}.tsv"))
    return {feature: float(weight) for feature, weight in rows}


@cache
def common_words() -> frozenset[str]:
    """English words that many sites write in lower case: what a name is not."""
    return frozenset(_rows("common_words.txt"))


def score(model: str, features: Iterable[str]) -> float:
    known = weights(model)
    return math.fsum([known[feature] for feature in features if feature in known])  # alike in any order
