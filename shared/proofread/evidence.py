"""What speaks for and against each change, as numbers for the judge."""

from dataclasses import dataclass

import numpy as np

from shared.proofread import shapes, sounds
from shared.proofread.alphabet import FIRST_HAN, Floats, Indexes, Symbols, columns
from shared.proofread.candidates import DOUBLE, REPEATED, SINGLE, STRAY, Changes, slip_logit
from shared.proofread.model import Model
from shared.proofread.ngrams import read_ngrams
from shared.proofread.own_usage import OwnUsage
from shared.proofread.words import read_words

REACH = 4  # a window holds this many symbols, the two that may change, and this many more
_WIDTH = 2 * REACH + 2
_AROUND = np.arange(-12, 13)[:, None]
_LEAST_MERIT = -6.5  # of a change that is worth judging
_BEHIND_THE_BEST = 6.0
USED_ELSEWHERE = slice(-33, -19)  # the rows of evidence that say how often the text has what a change makes
_LOGITS = np.array(
    [0, -8, -8, -7.5, -9.5, -5], np.float32
)  # by operation; that of a single is by its likeness


@dataclass(frozen=True, slots=True)
class _Reading:
    """How the model reads windows of text, which lie along the last axis."""

    chances: Floats
    counts: list[Floats]
    division: Floats
    commonness: list[Floats]

    @classmethod
    def of(cls, model: Model, windows: Symbols) -> "_Reading":
        return cls(*read_ngrams(model.ngrams, windows[1:-1]), *read_words(model.words, windows))

    def totals(self) -> Floats:
        """By the n-grams and by the two kinds of words; then by a window's length, less `_WIDTH - 1`."""
        by_ngrams = self.chances[REACH - 1 :].cumsum(axis=0)[REACH - 1 :]
        return np.concatenate([by_ngrams[None], self.division[:, _WIDTH - 1 :]])

    def traits(self, chosen: Indexes) -> Floats:
        """Of the symbols that may change: their chances, and the n-grams and words that they are part of."""
        counts = [each[REACH - 1 - n : REACH + 1, chosen] for n, each in enumerate(self.counts)]
        words = [each[:, REACH - n : REACH + 2, chosen] for n, each in enumerate(self.commonness)]
        return np.vstack(
            [
                self.chances[REACH - 1 : _WIDTH - 2, chosen],
                *counts,
                *words[0],
                *words[1],
                *(w.max(axis=1) for w in words[2:]),
                *(w[:, :-1].max(axis=1) for w in words[1:]),
            ]
        )

    def surroundings(self, chosen: Indexes) -> Floats:
        """How well known the text on either side is. After a familiar phrase, a surprise means more."""
        counts = [each[[REACH - 2 - n, REACH], :][:, chosen] for n, each in enumerate(self.counts[:3])]
        lone, paired = (each[1][:, chosen] for each in self.commonness[:2])
        return np.vstack([*counts, lone[REACH - 1], paired[[REACH - 2, REACH + 2]]])


def weigh(
    model: Model, misreadings: shapes.Misreadings, usage: OwnUsage, symbols: Symbols, changes: Changes
) -> tuple[Changes, Floats]:
    """The changes that are worth judging, and a column of evidence for each.

    The shipped judge was trained on these rows in this order: after any change, train it again.
    """
    places, found_at = np.unique(changes.places, return_inverse=True)
    shortening, found = changes.shortening, symbols[changes.places]
    # A change is compared with the same stretch of the text as found, which may be longer or shorter.
    offsets = np.arange(_WIDTH + shortening.max(initial=0))[:, None] - REACH
    windows = symbols.take(places + offsets, mode="clip")
    changed = symbols.take(
        changes.places + offsets[:_WIDTH] + shortening * (offsets[:_WIDTH] > 0), mode="clip"
    )
    changed[REACH], changed[REACH + 1] = changes.first, changes.second
    before, after = _Reading.of(model, windows), _Reading.of(model, changed)
    gains = after.totals()[:, 1] - before.totals()[:, 1 + shortening, found_at]
    logit, likeness = _likeness(misreadings, found, changes.first)
    logit = np.where(changes.operations == SINGLE, logit, _LOGITS[changes.operations])
    logit += np.where(changes.operations == STRAY, 0.5 * model.pairs.shares[found], 0)
    merit = 0.6 * gains[0] + 0.4 * gains[2] + logit

    best = np.full(len(symbols) + 4, _LEAST_MERIT, np.float32)
    np.maximum.at(best, changes.places, merit)
    kept = np.flatnonzero((merit > _LEAST_MERIT) & (merit > best[changes.places] - _BEHIND_THE_BEST))
    changes, found_at, merit, found = changes.only(kept), found_at[kept], merit[kept], found[kept]
    at, is_double = changes.places, changes.operations == DOUBLE
    runner_up = np.full_like(best, _LEAST_MERIT)
    np.maximum.at(runner_up, at[merit < best[at]], merit[merit < best[at]])
    rivals = best.take(at + np.array([-2, -1, 0, 1, 2])[:, None], mode="clip")
    rivals[2] = np.where(merit < best[at], best[at], runner_up[at])
    old, new = before.traits(found_at), after.traits(kept)
    second_sound = sounds.likeness(symbols[at + 1], changes.second)
    near = symbols.take(at + np.arange(-2, 3)[:, None], mode="clip")
    return changes, np.vstack(
        [
            old,
            new,
            before.surroundings(found_at),
            gains[:, kept],
            merit,
            rivals,
            logit[kept],
            likeness[:, kept] * (changes.operations <= DOUBLE),
            changes.operations == np.arange(REPEATED + 1)[:, None],
            changes.shortening.clip(0, 3),
            np.log1p((usage.counts(windows[:, found_at], REACH) - 1).clip(0)),
            np.log1p(usage.counts(changed[:, kept], REACH)),
            np.full(len(at), np.log(usage.length).clip(4, 10)),
            is_double & (second_sound == sounds.SAME),
            model.pairs.shares[np.stack([found, changes.first, changes.second])],
            near[[0, 1, 3, 4]] < FIRST_HAN,
            model.name_characters[0, near[:4]],
            model.name_characters[1, near[1:]],
            _familiarity(model, symbols, at),
            np.full(len(at), np.log1p(model.characters[0]).clip(7, 16)),
        ],
        dtype=np.float32,
    )


def _likeness(misread: shapes.Misreadings, found: Symbols, meant: Symbols) -> tuple[Floats, Floats]:
    glyphs, sound = shapes.glyphs(), sounds.likeness(found, meant)
    vectors, (start, end) = glyphs.vectors[found], glyphs.shared_parts(found, meant)
    shape, count = np.einsum("ij,ij->i", vectors, glyphs.vectors[meant]), misread.count(found, meant)
    is_twin = glyphs.twins[found] == meant
    is_part, has_part = glyphs.is_part(found, meant), glyphs.is_part(meant, found)
    parts = start + end + 2 * (is_part | has_part)
    logit = slip_logit(sound, shape, parts, count, misread.printed[meant], misread.rates[meant])
    return np.where(is_twin, 0, logit), np.vstack(
        [
            sound >= np.arange(sounds.RHYMING, sounds.SAME + 1)[:, None],
            shape,
            start,
            end,
            is_part,
            has_part,
            is_twin,
            columns()[found] < 0,
            count > 0,
            np.log1p([count, misread.count(meant, found), misread.intrusions[found], misread.printed[meant]]),
            np.log((count + 0.1) / (misread.printed[meant] + 20)),
            np.log(misread.rates[meant]),
            np.einsum("ij,ij->i", vectors, misread.taken_for[meant]),
        ],
        dtype=np.float32,
    )


def _familiarity(model: Model, symbols: Symbols, places: Indexes) -> Floats:
    """The mean log-probability of the Chinese characters nearby: far from the field, all is surprising."""
    chances, is_chinese = read_ngrams(model.ngrams, symbols)[0], symbols >= FIRST_HAN
    around = places + _AROUND[np.abs(_AROUND[:, 0] - 0.5) > 2]
    total = (chances * is_chinese).take(around, mode="clip").sum(axis=0)
    mean: Floats = (total - 12) / (is_chinese.take(around, mode="clip").sum(axis=0) + 3)
    return mean
