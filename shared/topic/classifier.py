"""Learns from curators' decisions which of a topic's pages they would keep.

A page is the set of its words, hashed. The model is ridge regression, whose leave-one-out scores come free;
they turn a score into a chance, and show when the decisions hold no pattern to learn.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.text import words
from shared.text.fold import fold

Features = NDArray[np.uint32]
Floats = NDArray[np.float64]

HOLD_BELOW = 0.3  # a page with a lower chance stays out of search until a curator keeps it
LEAST_EXAMPLES = 5  # kept, and as many refused
_OPENING = 1500  # characters: a page has shown its kind by then
_SLOTS = 2**18
_VOCABULARY = 6000
_RIDGE = 0.3
_WORD = re.compile(r"[a-zà-ɏа-я]{2,20}")
_PIECE = re.compile(r"[a-z]+|[~?]")
_ENTRY = np.dtype([("slot", "<u4"), ("weight", "<f4")])
_BIAS_SLOT = _SLOTS  # which no word hashes to


def features(url: str, title: str, text: str) -> Features:
    opening, heading = fold(text[:_OPENING]), fold(title[:200])
    path = url.lower().split("/")[3:]
    found = {*_WORD.findall(opening), *words.pairs(opening[: _OPENING // 3])}
    found.update(f"title {word}" for word in _WORD.findall(heading) + words.pairs(heading))
    found.update(f"path {piece}" for piece in _PIECE.findall(" ".join(path[:-1])))
    found.update(f"file {piece}" for piece in _PIECE.findall("".join(path[-1:])) or [""])
    found.update((f"depth {len(path)}", f"size {len(text).bit_length()}", f"site {url.split('/')[2:3]}"))
    hashes = np.array([zlib.crc32(each.encode(errors="replace")) for each in found], dtype=np.uint32)
    return hashes % np.uint32(_SLOTS)


class Classifier:
    def __init__(self, stored: bytes) -> None:
        entries = np.frombuffer(stored, dtype=_ENTRY)
        self._weights = np.zeros(_SLOTS + 1, dtype=np.float32)
        self._weights[entries["slot"]] = entries["weight"]

    def chance(self, url: str, title: str, text: str) -> float:
        """That a curator would keep the page, from 0 to 1."""
        return self.chance_of(features(url, title, text))

    def chance_of(self, page: Features) -> float:
        logit = self._weights[page].sum() / len(page) ** 0.5 + self._weights[_BIAS_SLOT]
        return float(_logistic(logit))


@dataclass(frozen=True, slots=True)
class Trained:
    weights: bytes  # for `Classifier`
    agreement: float  # with the decisions, each left out in turn; kept and refused count alike


def train(kept: Sequence[Features], refused: Sequence[Features]) -> Trained | None:
    """None if the decisions are too few, or can't be told apart by their pages."""
    if min(len(kept), len(refused)) < LEAST_EXAMPLES:
        return None
    pages, is_kept = [*kept, *refused], np.arange(len(kept) + len(refused)) < len(kept)
    slots, matrix = _matrix(pages)
    inverse = np.linalg.inv(matrix @ matrix.T + 1 + _RIDGE * np.eye(len(pages)))  # the 1 is the intercept
    targets = np.where(is_kept, 1.0, -1.0)
    duals = inverse @ targets
    left_out = targets - duals / inverse.diagonal()
    slope, offset = _calibrate(left_out, is_kept)
    agreement = _balanced_accuracy(slope * left_out + offset, is_kept)
    by_luck = 0.5 + 0.375 * (1 / len(kept) + 1 / len(refused)) ** 0.5  # guessing, plus 1.5 standard errors
    if slope <= 0 or agreement < by_luck:
        return None
    entries = np.empty(len(slots) + 1, dtype=_ENTRY)
    entries["slot"] = np.append(slots, _BIAS_SLOT)
    entries["weight"] = np.append(slope * (duals @ matrix), slope * duals.sum() + offset)
    return Trained(entries.tobytes(), agreement)


def _matrix(pages: Sequence[Features]) -> tuple[Features, NDArray[np.float32]]:
    """A row a page, over the commonest words that more than one page has."""
    counts = np.bincount(np.concatenate(pages), minlength=_SLOTS)
    slots = np.argsort(-counts, kind="stable")[: min(_VOCABULARY, int((counts > 1).sum()))].astype(np.uint32)
    columns = np.full(_SLOTS, len(slots))
    columns[slots] = np.arange(len(slots))
    matrix = np.zeros((len(pages), len(slots) + 1), dtype=np.float32)
    for row, page in zip(matrix, pages, strict=True):
        row[columns[page]] = len(page) ** -0.5
    return slots, matrix[:, :-1]


def _calibrate(scores: Floats, is_kept: NDArray[np.bool_]) -> tuple[float, float]:
    """Platt's scaling. Both kinds weigh alike: how many of each a curator looked at is no fact of the web."""
    counts = np.where(is_kept, is_kept.sum(), (~is_kept).sum())
    targets = np.where(is_kept, (counts + 1) / (counts + 2), 1 / (counts + 2))
    weights = len(scores) / (2 * counts)
    inputs, line = np.column_stack([scores, np.ones(len(scores))]), np.zeros(2)
    for _step in range(25):
        chances = _logistic(inputs @ line)
        curvature = inputs.T * (weights * chances * (1 - chances)) @ inputs + 0.01 * np.eye(2)
        line -= np.linalg.solve(curvature, inputs.T @ (weights * (chances - targets)) + 0.01 * line)
    return float(line[0]), float(line[1])


def _balanced_accuracy(logit: Floats, is_kept: NDArray[np.bool_]) -> float:
    return float((logit[is_kept] > 0).mean() + (logit[~is_kept] <= 0).mean()) / 2


def _logistic(logit: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(logit, -30, 30)))
    return chances
