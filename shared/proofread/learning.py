"""Learns the proofreader's language model from a corpus."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from shared.proofread import model, names, ngrams, pairs, repeated_errors, words
from shared.proofread.alphabet import FIRST_HAN, encode_folded
from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

BREAK = "\n" * (ngrams.ORDER - 1)  # between sentences, so that no n-gram reaches from one into the next
_BATCH = 2000


def learn(texts: Iterable[str]) -> model.Model:
    import rjieba

    pieces, word_counts, strays = [encode_folded(BREAK * 2)], Counter[str](), Counter[str]()
    sentences = (line for text in texts for line in text.split("\n"))
    chinese = (sentence.rstrip("。；！？") for sentence in sentences if HAN_RUN.search(sentence))
    while batch := list(islice(chinese, _BATCH)):
        folded = fold_aligned(BREAK.join(batch) + BREAK)
        pieces.append(encode_folded(folded))
        cut = rjieba.cut(" ".join(HAN_RUN.findall(folded)), False)
        word_counts.update(cut)
        strays.update(repeated_errors.stray_pairs(cut))
    del word_counts[" "]
    symbols = np.concatenate(pieces)
    repeated_errors.correct(symbols, strays, word_counts)
    return model.Model(
        np.array([np.count_nonzero(symbols >= FIRST_HAN)]),
        ngrams.count_ngrams(symbols),
        words.count_words(word_counts),
        pairs.count_pairs(symbols),
        names.name_characters(),
    )
