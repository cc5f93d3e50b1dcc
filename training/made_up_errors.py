"""Spoils clean sentences as typing and scanning do, and puts made-up names into some."""

import random
from collections import defaultdict
from functools import cache
from itertools import compress

import numpy as np

from shared.lexicon.characters import everyday_characters
from shared.proofread import shapes, sounds
from shared.proofread.alphabet import SYMBOL_COUNT, character, encode_folded, everyday
from shared.proofread.judge import TYPING
from shared.proofread.names import name_characters
from shared.proofread.words import general_counts
from shared.text.pinyin import readings

Choices = tuple[list[str], list[float]]  # with cumulative weights
PEOPLE = "当事人 被告人 申请人 债务人 债权人 被告 原告 劳动者 被执行人 他人 行为人"
BY_SOUND = np.array([0, 0.0006, 0.02, 0.2, 0.25, 1])  # how readily each likeness in sound gives a slip


def choices(items: list[str], weights: np.ndarray) -> Choices:
    return list(compress(items, weights > 0)), np.cumsum(weights[weights > 0]).tolist()


class Spoiler:
    def __init__(self, misread: shapes.Misreadings, seed: int) -> None:
        """`misread` must be other observations than the judge is given, or it would trust those blindly."""
        self.random, self.misread = random.Random(seed), misread
        self.usual = list(everyday_characters())
        frequency = dict.fromkeys(self.usual, 1.0)
        self.by_sound: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self.counts = general_counts()
        for word, count in self.counts.items():
            if all(each in frequency for each in word):
                for each in word:
                    frequency[each] += count
                if len(word) == 2 and count > 30:
                    self.by_sound[self.sound_of(word)].append(word)
        self.frequency = np.array(list(frequency.values()))
        surnames, given = np.expm1(name_characters()[:, everyday()])
        self.surnames = choices(self.usual, surnames)
        self.given_names = choices(self.usual, given**0.8 + 0.05)
        twins = shapes.glyphs().twins
        self.twins = {character(twins[rare]): character(rare) for rare in np.flatnonzero(twins)}
        self.vectors = shapes.glyphs().vectors[everyday()]
        self.alike = cache(self._alike)

    @staticmethod
    def sound_of(word: str) -> tuple[str, ...]:
        return tuple(readings(each)[0].replace("h", "").removesuffix("g") for each in word)

    def pick(self, among: Choices) -> str:
        return self.random.choices(among[0], cum_weights=among[1])[0]

    def with_names(self, sentence: str) -> str:
        """Judgments are full of names, which statutes lack."""
        for role in PEOPLE.split():
            if role in sentence and self.random.random() < 0.5:
                given = "".join(self.pick(self.given_names) for _ in range(self.random.randint(1, 2)))
                kept = role if self.random.random() < 0.15 else ""
                return sentence.replace(role, kept + self.pick(self.surnames) + given, 1)
        return sentence

    def spoil(self, sentence: str, kind: int, rate: float) -> str:
        spoilt, symbols = list(sentence), encode_folded(sentence)
        proneness = np.ones(len(sentence)) if kind == TYPING else 0.15 + 22 * self.misread.rates[symbols]
        for place, meant in enumerate(sentence):
            if self.random.random() < rate * proneness[place] and readings(meant) and spoilt[place] == meant:
                found = (
                    self._mistyped(sentence[place : place + 2]) if kind == TYPING else self._misread(meant)
                )
                spoilt[place : place + len(found)] = found
        return "".join(spoilt)

    def _mistyped(self, meant: str) -> str:
        if self.random.random() < 0.45 and meant in self.counts and len(meant) == 2 and readings(meant[1]):
            if others := [word for word in self.by_sound.get(self.sound_of(meant), ()) if word != meant]:
                return self.random.choices(others, [self.counts[word] ** 0.4 for word in others])[0]
            return "".join(self.pick(self.alike(each, "sound")) for each in meant)
        return self.pick(self.alike(meant[0], "sound" if self.random.random() < 0.7 else "shape"))

    def _misread(self, meant: str) -> str:
        luck = self.random.random()
        if luck < 0.15 and meant in self.twins:
            return self.twins[meant]
        return self.pick(self.alike(meant, "shape" if luck < 0.25 else "scan"))

    def _alike(self, meant: str, how: str) -> Choices:
        symbol, glyphs = encode_folded(meant), shapes.glyphs()
        if how == "scan":
            found, printed = np.divmod(self.misread.keys, SYMBOL_COUNT)
            is_seen = (printed == symbol[0]) & (found != symbol[0])
            if is_seen.any():
                return choices(list(map(character, found[is_seen])), self.misread.counts[is_seen])
        if how == "sound":
            weights = BY_SOUND[sounds.likeness(everyday(), symbol)] * self.frequency**0.5 + 1e-9
        else:
            parts = sum(glyphs.shared_parts(symbol, everyday()))
            likeness = 8 * self.vectors @ glyphs.vectors[symbol[0]] + 1.0 * parts
            weights = np.exp(likeness) * self.frequency**0.45
        weights[everyday() == symbol[0]] = 0
        weights[weights < np.partition(weights, -150)[-150]] = 0
        return choices(self.usual, weights)
