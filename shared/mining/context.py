"""What stands around a term's uses: its records, examples, collocations and related terms."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from shared.mining.grammar import Role
from shared.mining.tokens import Numbers, Occurrences, Tokens, joined

MAX_COLLOCATIONS, MAX_RELATED = 8, 10
_SAMPLE = 400  # sentences of a term, evenly spread, in which related terms are counted
_EXAMPLE_WORDS = 28  # the length of a good example
_LINKS = ("的", "of", "the", "a", "an", "for", "to", "in", "on")  # may stand inside a collocation


@dataclass(frozen=True, slots=True)
class Usage:
    """Of one term in one source."""

    source: int
    uses: int
    example: int  # a sentence


class Context:
    def __init__(self, tokens: Tokens, found: Occurrences) -> None:
        self._tokens, self._found = tokens, found
        self._sentence = tokens.sentence_at[found.start]
        self._source = tokens.source_of[self._sentence]
        self._word_uses = np.bincount(tokens.stream)
        self._is_link = np.array([word in _LINKS for word in tokens.words])
        self._misfit = self._misfits()
        # The terms of each sentence. One that only stands inside a longer term there doesn't count.
        order = np.lexsort((-found.end, found.start))
        reach = np.maximum.accumulate(found.end[order])
        outermost = order[np.diff(reach, prepend=0) > 0]
        size = len(found.bounds)
        pairs = np.unique(self._sentence[outermost].astype(np.int64) * size + found.key[outermost])
        self._terms_by_sentence = pairs % size
        self._sentence_bounds = np.searchsorted(pairs // size, np.arange(len(tokens.sentences) + 1))
        self._sentence_count = np.bincount(self._terms_by_sentence, minlength=size)

    def _misfits(self) -> Numbers:
        """How poor an example each use is: far from a good length, unfinished, or in a longer phrase."""
        tokens, found = self._tokens, self._found
        length = np.bincount(tokens.sentence_at[1:], minlength=len(tokens.sentences))[self._sentence]
        is_unfinished = np.array([not each.endswith(("。", ".", "！", "？")) for each in tokens.sentences])
        neighbours = tokens.roles[tokens.stream[[found.start - 1, found.end]]]
        misfits: Numbers = (
            np.abs(length - _EXAMPLE_WORDS)
            + 30 * is_unfinished[self._sentence]
            + 8 * (neighbours > Role.JOINER).sum(0)
        )
        return misfits

    def usages(self, term: int) -> list[Usage]:
        """In every source that has it, the most uses first."""
        part = self._found.of(term)
        order = np.lexsort((self._misfit[part], self._source[part]))
        sources, first, uses = np.unique(self._source[part][order], return_index=True, return_counts=True)
        rows = np.stack([sources, uses, self._sentence[part][order[first]]], axis=1)
        return [Usage(*row) for row in rows[np.argsort(-uses, kind="stable")].tolist()]

    def collocations(self, term: int, text: str) -> list[tuple[str, int]]:
        """The term with the words that keep to it on either side. Each is in two records at least."""
        tokens, part = self._tokens, self._found.of(term)
        scored: list[tuple[float, str, int]] = []
        size = len(tokens.words)
        for places, step in (self._found.start[part] - 1, -1), (self._found.end[part], 1):
            # A way is a neighbouring word, with the link before it if there is one, as one number.
            links = np.where(self._is_link[tokens.stream[places]], tokens.stream[places], 0).astype(np.int64)
            neighbours = tokens.stream[places + step * (links > 0)]
            is_word = tokens.roles[neighbours] >= Role.MODIFIER
            ways, sources = (links * size + neighbours)[is_word], self._source[part][is_word]
            # Uses come in the order of their sources, so the first and the last tell whether there are two.
            used_in = list(zip(ways.tolist(), sources.tolist(), strict=True))
            first, last = dict(reversed(used_in)), dict(used_in)
            for way, uses in Counter(ways.tolist()).items():
                if first[way] != last[way]:
                    link, word = divmod(way, size)
                    pieces = [text, *([tokens.words[link]] if link else []), tokens.spellings[word]][::step]
                    phrase = joined(joined(pieces[0], pieces[1]), "".join(pieces[2:]))
                    scored.append((uses / self._word_uses[word] ** 0.3, phrase, uses))
        best = sorted(scored, reverse=True)[:MAX_COLLOCATIONS]
        return sorted(((phrase, uses) for _score, phrase, uses in best), key=lambda each: -each[1])

    def related(self, term: int) -> list[int]:
        """The terms that share its sentences most, by the cosine of the two sets of sentences."""
        sentences = np.unique(self._sentence[self._found.of(term)])
        sentences = sentences[:: len(sentences) // _SAMPLE + 1]
        starts, ends = self._sentence_bounds[sentences], self._sentence_bounds[sentences + 1]
        counts = ends - starts
        places = np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())
        others, shared = np.unique(self._terms_by_sentence[places], return_counts=True)
        keep = (others != term) & (shared >= min(2, len(sentences) // 4))
        # Terms are numbered best first, and a good one is a better lead than a doubtful one.
        merit = shared[keep] / np.sqrt((self._sentence_count[others[keep]] + 5) * np.sqrt(others[keep] + 200))
        return list(others[keep][np.argsort(-merit, kind="stable")[:MAX_RELATED]].tolist())
