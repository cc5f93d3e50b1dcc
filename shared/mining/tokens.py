"""The corpus as one array of word numbers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import rjieba
from numpy.typing import NDArray

from shared.lexicon.corpus import Corpus
from shared.lexicon.keys import key_of
from shared.mining import grammar
from shared.progress import Advance, unwatched
from shared.text.fold import fold_aligned
from shared.text.words import HAN, HAN_RUN

Numbers = NDArray[np.int64]
END = 0  # the word after each sentence, and before the first

_LETTERS = rf"[^\W_{HAN}]{{1,40}}"
# A title between 《》 names one document. It is no term, and neither are its pieces.
_PIECE = re.compile(
    rf"([{HAN}]+)|《[^《》]{{1,80}}》|{_LETTERS}(?:[-']{_LETTERS}){{0,3}}|\S|(?<=[{HAN}]) (?=[{HAN}])"
)


@dataclass(slots=True)
class Tokens:
    words: list[str]  # keys
    spellings: list[str]  # by word, as first met: "physics" where the key is "physic"
    roles: NDArray[np.int8]  # by word, like `general`
    general: NDArray[np.float64]  # its share of general text
    stream: NDArray[np.int32]
    sentence_at: NDArray[np.int32]  # by place in the stream
    sentences: list[str]
    source_of: NDArray[np.int32]  # by sentence
    site_of: NDArray[np.int32]  # by source

    def key(self, start: int, length: int) -> str:
        key = ""
        for word in self.stream[start : start + length].tolist():
            key = joined(key, self.words[word])
        return key


@dataclass(slots=True)
class Occurrences:
    """Where some keys stand, sorted by key and then by place."""

    key: Numbers
    start: Numbers
    end: Numbers
    bounds: Numbers  # those of key k are from bounds[k] to bounds[k + 1]

    def of(self, key: int) -> slice:
        return slice(self.bounds[key], self.bounds[key + 1])


def joined(left: str, right: str) -> str:
    is_spaced = left and right and not HAN_RUN.match(left[-1]) and not HAN_RUN.match(right)
    return f"{left} {right}" if is_spaced else left + right


def _cut(sentence: str) -> Iterator[str]:
    for piece in _PIECE.finditer(fold_aligned(sentence)):
        if piece[1]:
            # Without guessing: a word that the dictionary lacks is for the miner to find.
            yield from rjieba.cut(piece[1], False)
        else:
            yield piece[0] if piece[0][0] != "《" else "《"
    yield "\n"


def tokenise(corpus: Corpus, advance: Advance = unwatched) -> Tokens:
    """`advance` counts sources."""
    spellings: defaultdict[str, int] = defaultdict(count(1).__next__, {"\n": END})
    written = array("i", [END])
    for source in corpus.sources:
        for sentence in source.sentences:
            written.extend(map(spellings.__getitem__, _cut(sentence)))
        advance(1)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    by_spelling = [numbers[key_of(each) or each] for each in spellings]
    stream = np.array(by_spelling, np.int32)[np.frombuffer(written, np.int32)]
    words = list(numbers)
    first_met = dict(zip(reversed(by_spelling), reversed(spellings), strict=True))
    sites: defaultdict[str, int] = defaultdict(count().__next__)
    roles, general = grammar.look_up(words)
    sentence_counts = [len(source.sentences) for source in corpus.sources]
    tokens = Tokens(
        words=words,
        spellings=[first_met[number] for number in range(len(words))],
        roles=roles,
        general=general,
        stream=stream,
        sentence_at=np.cumsum(stream == END, dtype=np.int32) - 1,
        sentences=[sentence for source in corpus.sources for sentence in source.sentences],
        source_of=np.repeat(np.arange(len(corpus.sources), dtype=np.int32), sentence_counts),
        site_of=np.array([sites[source.site] for source in corpus.sources], np.int32),
    )
    grammar.correct_by_use(words, tokens.roles, stream)
    _blank_names(tokens, [key_of(name) for name in corpus.names])
    return tokens


def _blank_names(tokens: Tokens, names: list[str]) -> None:
    found = find(tokens, list(set(names)))
    for start, end in zip(found.start.tolist(), found.end.tolist(), strict=True):
        tokens.stream[start:end] = END  # `sentence_at` is counted already


def find(tokens: Tokens, keys: Sequence[str]) -> Occurrences:
    """Every run of whole words that spells one of the keys, however it was cut. All runs grow in step."""
    number_of = {key: number for number, key in enumerate(keys)}
    beginnings = {key[:length] for key in keys for length in range(1, len(key) + 1)}
    size, read = len(tokens.words), [""]
    starts = np.flatnonzero(np.array([word in beginnings for word in tokens.words])[tokens.stream])
    states, length = np.zeros(len(starts), np.int64), 0
    found = [np.zeros((3, 0), np.int64)]
    while len(starts):
        steps, states = np.unique(states * size + tokens.stream[starts + length], return_inverse=True)
        read = [joined(read[step // size], tokens.words[step % size]) for step in steps.tolist()]
        length += 1
        numbers = np.array([number_of.get(text, -1) for text in read])[states]
        found.append(np.stack([numbers, starts, starts + length])[:, numbers >= 0])
        goes_on = np.array([text in beginnings for text in read])[states]
        starts, states = starts[goes_on], states[goes_on]
    key, start, end = np.concatenate(found, axis=1)
    order = np.lexsort((start, key))
    bounds = np.searchsorted(key[order], np.arange(len(keys) + 1))
    return Occurrences(key[order], start[order], end[order], bounds)
