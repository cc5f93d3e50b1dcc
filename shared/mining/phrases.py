"""Counts every repeated run of words, and measures how it holds together and what stands beside it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.mining.grammar import Role
from shared.mining.tokens import END, Numbers, Tokens

Measures = NDArray[np.float64]
MAX_WORDS = 7
MIN_USES = 2


@dataclass(slots=True)
class Side:
    entropy: Measures  # of the neighbour; each mark of punctuation counts as a different one
    bound: Measures  # the share of uses that have the commonest neighbouring content word


@dataclass(slots=True)
class Phrases:
    """Those of one length in words. Each array has a value for each phrase."""

    length: int
    start: Numbers  # of one use
    uses: Numbers
    records: Numbers
    sites: Numbers
    cohesion: Measures  # at its weakest joint: its uses as a share of those of the rarer part
    surprise: Measures  # at its weakest joint: pointwise mutual information
    left: Side
    right: Side
    whole: Numbers  # uses with punctuation or a function word on both sides
    headings: Numbers  # uses that end a line after punctuation, and so make a heading


def count(tokens: Tokens) -> Iterator[Phrases]:
    """A run can only repeat if its start does, so each length has less to sort than the one before."""
    stream, size = tokens.stream, len(tokens.words)
    role_at = tokens.roles[stream]
    starts = np.flatnonzero(role_at > Role.FUNCTION)
    phrase = np.zeros(len(starts), np.int64)
    uses_at: list[NDArray[np.int32]] = []  # by length, then by place
    for length in range(1, MAX_WORDS + 1):
        _, phrase, uses = np.unique(
            phrase * size + stream[starts + length - 1], return_inverse=True, return_counts=True
        )
        repeats = uses >= MIN_USES
        starts, phrase = starts[repeats[phrase]], (np.cumsum(repeats) - 1)[phrase[repeats[phrase]]]
        if not len(starts):
            return
        uses_at.append(np.zeros(len(stream), np.int32))
        uses_at[-1][starts] = uses[repeats][phrase]
        yield _measure(tokens, starts, phrase, uses_at)
        goes_on = role_at[starts + length] > Role.FUNCTION
        starts, phrase = starts[goes_on], phrase[goes_on]


def _measure(tokens: Tokens, starts: Numbers, phrase: Numbers, uses_at: list[NDArray[np.int32]]) -> Phrases:
    length, uses = len(uses_at), np.bincount(phrase)
    start = np.zeros(len(uses), np.int64)
    start[phrase] = starts
    cohesion, surprise = np.ones(len(uses)), np.full(len(uses), np.log(len(tokens.stream)))
    for joint in range(1, length):
        head, tail = uses_at[joint - 1][start], uses_at[length - joint - 1][start + joint]
        cohesion = np.minimum(cohesion, uses / np.minimum(head, tail))
        surprise = np.minimum(surprise, np.log(uses / head / tail * len(tokens.stream)))
    before, after = tokens.stream[starts - 1], tokens.stream[starts + length]
    closest = np.maximum(tokens.roles[before], tokens.roles[after])
    source = tokens.source_of[tokens.sentence_at[starts]]
    return Phrases(
        length=length,
        start=start,
        uses=uses,
        records=_distinct(phrase, source),
        sites=_distinct(phrase, tokens.site_of[source]),
        cohesion=cohesion,
        surprise=surprise,
        left=_side(tokens, phrase, before, uses),
        right=_side(tokens, phrase, after, uses),
        whole=np.bincount(phrase[closest <= Role.JOINER], minlength=len(uses)),
        headings=np.bincount(phrase[(closest == Role.BREAK) & (after == END)], minlength=len(uses)),
    )


def _distinct(phrase: Numbers, values: NDArray[np.int32]) -> Numbers:
    size = int(values.max()) + 1
    return np.bincount(np.unique(phrase * size + values, return_counts=True)[0] // size)


def _side(tokens: Tokens, phrase: Numbers, neighbours: NDArray[np.int32], uses: Numbers) -> Side:
    size, is_word = len(tokens.words), tokens.roles[neighbours] != Role.BREAK
    pairs, together = np.unique(phrase[is_word] * size + neighbours[is_word], return_counts=True)
    owner, is_content = pairs // size, tokens.roles[pairs % size] > Role.JOINER
    entropy = np.log(uses) - np.bincount(owner, together * np.log(together), len(uses)) / uses
    most = np.zeros(len(uses), np.int64)
    np.maximum.at(most, owner[is_content], together[is_content])
    return Side(entropy, most / uses)
