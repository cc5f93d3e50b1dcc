"""Spoils clean sentences as typing, scanning and haste do, and puts made-up names into some."""

import random
from collections import defaultdict
from functools import cache
from itertools import compress

import numpy as np
import rjieba

from shared.lexicon.characters import everyday_characters
from shared.proofread import shapes, sounds
from shared.proofread.alphabet import SYMBOL_COUNT, character, encode_folded, everyday
from shared.proofread.judge import TYPING
from shared.proofread.names import name_characters
from shared.proofread.words import general_counts
from shared.text.pinyin import readings
from shared.text.words import HAN_RUN

Choices = tuple[list[str], list[float]]  # with cumulative weights
PEOPLE = "当事人 被告人 申请人 债务人 债权人 被告 原告 劳动者 被执行人 他人 行为人"
PARTICLES = "的的的了是在有和为对与地之等不中也"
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

    def spoil(self, sentence: str, kind: int, rate: float, habits: dict[str, str]) -> str:
        """`habits` gathers the errors that one writer or scanner makes again wherever the word recurs."""
        spoilt, symbols = list(sentence), encode_folded(sentence)
        proneness = np.ones(len(sentence)) if kind == TYPING else 0.15 + 22 * self.misread.rates[symbols]
        for place, (meant, prone) in enumerate(zip(sentence, proneness.tolist(), strict=True)):
            pair, luck = sentence[place : place + 2], self.random.random()
            if spoilt[place] != meant:
                continue
            if pair in habits and luck < 0.8:
                found = habits[pair]
            elif luck < rate * prone and readings(meant):
                found = self._mistyped(pair) if kind == TYPING else self._misread(meant)
                if self.random.random() < 0.08:
                    habits[pair] = found
            else:
                continue
            spoilt[place : place + len(found)] = found
        return "".join(spoilt)

    def slip(self, sentence: str) -> str:
        """With a character left out or added, something typed twice, or two characters swapped."""
        words, luck = rjieba.cut(sentence, False), self.random.random()
        chinese = [n for n, word in enumerate(words) if HAN_RUN.fullmatch(word)]
        if not chinese:
            return sentence
        # A lone word that is left out seldom leaves a trace.
        [n] = self.random.choices(chinese, [1 if len(words[n]) > 1 else 0.15 for n in chinese])
        word, start = words[n], sum(map(len, words[:n]))
        at, end = start + self.random.randrange(len(word)), start + len(word)
        if luck < 0.4:
            return sentence[:at] + sentence[at + 1 :]
        if luck < 0.68:
            at -= at == end - 1 and at > start and self.random.random() < 0.85
            pair = sentence[at : at + 2]
            return sentence[:at] + pair[::-1] + sentence[at + 2 :] if HAN_RUN.fullmatch(pair) else sentence
        if luck < 0.79:
            return sentence[: at + 1] + sentence[at:]
        if luck < 0.89:
            return sentence[:end] + sentence[start:]
        stray = self.random.choice(PARTICLES) if luck < 0.97 else self.pick(self.alike(sentence[at], "sound"))
        at += at == start and self.random.random() < 0.7
        return sentence[:at] + stray + sentence[at:]

    def _mistyped(self, meant: str) -> str:
        if self.random.random() < 0.4 and meant in self.counts and len(meant) == 2 and readings(meant[1]):
            if others := [word for word in self.by_sound.get(self.sound_of(meant), ()) if word != meant]:
                return self.random.choices(others, [self.counts[word] ** 0.5 for word in others])[0]
            if self.random.random() < 0.5:
                return "".join(self.pick(self.alike(each, "sound")) for each in meant)
        return self.pick(self.alike(meant[0], "sound" if self.random.random() < 0.62 else "shape"))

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
            parts += 2 * glyphs.is_part(everyday(), symbol) + glyphs.is_part(symbol, everyday())
            likeness = 8 * self.vectors @ glyphs.vectors[symbol[0]] + 1.0 * parts
            weights = np.exp(likeness) * self.frequency**0.45
        weights[everyday() == symbol[0]] = 0
        weights[weights < np.partition(weights, -150)[-150]] = 0
        return choices(self.usual, weights)
