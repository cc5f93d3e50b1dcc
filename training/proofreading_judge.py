"""Trains the network that judges the proofreader's changes, and writes judge.npz.

    python training/proofreading_judge.py --field LAWS.jsonl.gz --others A.jsonl.gz...

Each row has a clean `text` (or `query`). Language models of several sizes are built from parts of the field's
texts. Errors are then made up in the rest of them, and in the other texts, which stand for all that is unlike
the field. No real error is learnt from. Needs `pip install '.[measure]'`. docs/proofreading.md credits the
texts that the shipped network learnt from.
"""

import argparse
import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from made_up_errors import Spoiler

from shared.proofread import shapes
from shared.proofread.alphabet import encode_folded
from shared.proofread.correcting import Corrector
from shared.proofread.judge import SCANNING, TYPING, WEIGHTS, Judge
from shared.proofread.learning import learn
from shared.proofread.model import Model
from shared.proofread.ngrams import read_ngrams
from shared.proofread.protected import Protection
from shared.proofread.sentences import sentences

# The share of the field's texts that a model is built from, and the characters that are then proofread.
MODELS = [
    (0.85, 1_500_000),
    (0.5, 700_000),
    (0.12, 300_000),
    (0.02, 200_000),
    (0.003, 150_000),
    (0.0007, 150_000),
]
OTHERS_SHARE = 0.3
RATES = {TYPING: 0.02, SCANNING: 0.016}  # to a character, in a sentence of that kind
HIDDEN, EPOCHS = (128, 48), 10


def texts_of(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [row.get("text") or row.get("query", "") for row in map(json.loads, file)]


def distinct_sentences(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(each.folded for text in texts for each in sentences(text)))


def split_misreadings() -> tuple[shapes.Misreadings, shapes.Misreadings]:
    """Observations for the judge to know, and others to make errors from."""
    whole = shapes.misreadings()
    apart = np.random.default_rng(0).binomial(whole.counts.astype(int), 0.25).astype(np.float32)
    known, unknown = (
        shapes.Misreadings.of(whole.keys[counts > 0], counts[counts > 0], whole.printed * share)
        for counts, share in ((whole.counts - apart, 0.75), (apart, 0.25))
    )
    return known, unknown


def sample(pool: list[str], characters: float, weights: list[float] | None = None) -> list[str]:
    drawn = random.choices(pool, weights, k=int(characters / 10))
    return drawn[: np.searchsorted(np.cumsum(list(map(len, drawn))), characters)]


def novelty(model: Model, pool: list[str]) -> list[float]:
    """Laws repeat each other, as a clerk's text does not: what the model has not seen weighs most."""
    unseen = read_ngrams(model.ngrams, encode_folded("\n".join(pool) + "\n" * 4))[1][-1] == 0
    starts = np.cumsum([0, *(len(each) + 1 for each in pool[:-1])])
    return ((np.add.reduceat(unseen, starts) / [len(each) + 1 for each in pool]) ** 2 + 0.01).tolist()


def examples(
    corrector: Corrector, spoiler: Spoiler, clean: list[str]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Evidence by row, and for each row 0 if the change is wrong, or else 1 more than the kind of error."""
    clean = list(map(spoiler.with_names, clean))
    kinds = [random.choice([TYPING, SCANNING]) for _ in clean]
    spoilt = [spoiler.spoil(each, kind, RATES[kind]) for each, kind in zip(clean, kinds, strict=True)]
    for batch, _size in corrector.batches(dict(enumerate(spoilt)), Protection("")):
        labels = []
        for number, (sentence, place) in enumerate(zip(batch.sentences, batch.places, strict=True)):
            is_right = clean[sentence].startswith(batch.changes.meant(number), place)
            labels.append(is_right * (1 + kinds[sentence]))
        yield batch.evidence.T.astype(np.float16), np.array(labels, np.int8)


def gather(field: list[str], others: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    known, unknown = split_misreadings()
    spoiler, found = Spoiler(unknown, seed=0), []
    pools = list(map(distinct_sentences, others))
    for share, characters in MODELS:
        random.shuffle(field)
        count = max(1, round(share * len(field)))
        learnt, rest = distinct_sentences(field[:count]), distinct_sentences(field[count:][:500])
        # What is crawled has errors of its own.
        model = learn(
            spoiler.spoil(each, n % 2, 0.01) if n % 151 < 2 else each for n, each in enumerate(learnt)
        )
        clean = sample(rest, characters * (1 - OTHERS_SHARE), novelty(model, rest))
        sizes = np.sqrt([sum(map(len, pool)) for pool in pools])
        for pool, size in zip(pools, sizes, strict=True):
            clean += sample(pool, characters * OTHERS_SHARE * size / sizes.sum())
        found += examples(Corrector(model, misreadings=known), spoiler, clean)
        print(
            f"{model.characters[0]:,} characters: {sum(len(each) for _, each in found):,} changes", flush=True
        )
    return np.concatenate([each for each, _ in found]), np.concatenate([each for _, each in found])


def train(evidence: np.ndarray, labels: np.ndarray) -> Judge:
    from sklearn.neural_network import MLPClassifier

    rows = evidence.astype(np.float32)
    mean, spread = rows.mean(axis=0, dtype=float), rows.std(axis=0, dtype=float).clip(0.2)
    rows -= mean
    rows /= spread
    network = MLPClassifier(HIDDEN, batch_size=512, alpha=0.02, learning_rate_init=0.002, random_state=0)
    for epoch in range(EPOCHS):
        network.partial_fit(rows, labels, classes=[0, 1, 2])
        network._optimizer.learning_rate_init = 0.002 * (1 - (epoch + 1) / EPOCHS) ** 1.5
        print(f"loss {network.loss_:.4f}", flush=True)
    layers = [np.column_stack([w.T, b]) for w, b in zip(network.coefs_, network.intercepts_, strict=True)]
    layers[0][:, :-1] /= spread
    layers[0][:, -1] -= layers[0][:, :-1] @ mean
    layers[-1] = layers[-1][1:] - layers[-1][0]
    rates = np.bincount(labels)[1:] / sum(characters for _, characters in MODELS)
    return Judge([layer.astype(np.float32) for layer in layers], rates.astype(np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--field", type=Path, required=True)
    parser.add_argument("--others", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()
    random.seed(0)
    judge = train(*gather(texts_of(arguments.field), list(map(texts_of, arguments.others))))
    np.savez(WEIGHTS, *judge.layers, judge.rates)


if __name__ == "__main__":
    main()
