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
from shared.proofread.judge import SCANNING, SLIP, TYPING, WEIGHTS, Judge
from shared.proofread.learning import learn
from shared.proofread.model import Model
from shared.proofread.ngrams import read_ngrams
from shared.proofread.own_usage import OwnUsage
from shared.proofread.protected import Protection
from shared.proofread.sentences import sentences

# The share of the field's texts that a model is built from, and the characters that are then proofread.
MODELS = [
    (0.8, 1_700_000),
    (0.45, 600_000),
    (0.12, 250_000),
    (0.02, 150_000),
    (0.003, 150_000),
    (0.0007, 150_000),
]
OTHERS_SHARE = 0.35
RATES = {TYPING: 0.03, SCANNING: 0.022, SLIP: 0.03}  # to a character, in a sentence of that kind
SIZES = (60, 60, 60, 200, 200, 500, 500, 1500, 1500, 4000, 4000, 15_000)  # of made-up documents
HIDDEN, EPOCHS = (192, 64), 8


def texts_of(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [row.get("text") or row.get("query", "") for row in map(json.loads, file)]


def distinct_sentences(text: str) -> list[str]:
    return list(dict.fromkeys(each.folded for each in sentences(text)))


def split_misreadings() -> tuple[shapes.Misreadings, shapes.Misreadings]:
    """Observations for the judge to know, and others to make errors from."""
    whole = shapes.misreadings()
    apart = np.random.default_rng(0).binomial(whole.counts.astype(int), 0.25).astype(np.float32)
    known, unknown = (
        shapes.Misreadings.of(whole.keys[counts > 0], counts[counts > 0], whole.printed * share)
        for counts, share in ((whole.counts - apart, 0.75), (apart, 0.25))
    )
    return known, unknown


def documents(texts: list[list[str]], characters: float) -> Iterator[list[str]]:
    """Of several sizes: passages of one text, or of several that have nothing to do with each other."""
    lengths = np.cumsum([sum(map(len, text)) for text in texts]).tolist()
    while characters > 0:
        room, passage, found = min(random.choice(SIZES), characters), random.choice([1, 3, 200, 200]), []
        while room > 0:
            [text] = random.choices(texts, cum_weights=lengths)
            start = random.randint(0, max(0, len(text) - passage))
            for sentence in text[start : start + passage]:
                if room > 0:
                    found.append(sentence)
                    room, characters = room - len(sentence), characters - len(sentence)
        yield list(dict.fromkeys(found))


def novel(model: Model, text: list[str]) -> list[str]:
    """Laws repeat each other, as a clerk's text does not: what the model has not seen is kept most."""
    unseen = read_ngrams(model.ngrams, encode_folded("\n".join(text) + "\n" * 4))[1][-1] == 0
    starts = np.cumsum([0, *(len(each) + 1 for each in text[:-1])])
    shares = np.add.reduceat(unseen, starts) / [len(each) + 1 for each in text]
    return [each for each, share in zip(text, shares, strict=True) if random.random() < 4 * share**2 + 0.05]


def examples(
    corrector: Corrector, spoiler: Spoiler, clean: list[str]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Evidence by row, and for each row 0 if the change is wrong, or else 1 more than the kind of error."""
    clean = list(map(spoiler.with_names, clean))
    kinds, habits = random.choices(list(RATES), k=len(clean)), {}
    spoilt = [
        spoiler.spoil(each, kind, RATES[kind], habits)
        if kind != SLIP
        else (spoiler.slip(each) if random.random() < RATES[SLIP] * len(each) else each)
        for each, kind in zip(clean, kinds, strict=True)
    ]
    for batch, _size in corrector.batches(dict(enumerate(spoilt)), Protection(""), OwnUsage.of(spoilt)):
        labels, rows = [], (each.tolist() for each in (batch.sentences, batch.places, batch.changes.taken))
        for number, (n, place, taken) in enumerate(zip(*rows, strict=True)):
            meant = batch.changes.meant(number)
            if kinds[n] == SLIP:
                is_right = spoilt[n][:place] + meant + spoilt[n][place + taken :] == clean[n]
            else:
                is_right = taken == len(meant) and clean[n].startswith(meant, place)
            labels.append(is_right * (1 + kinds[n]))
        yield batch.evidence.T.astype(np.float16), np.array(labels, np.int8)


def gather(field: list[str], others: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    known, unknown = split_misreadings()
    spoiler, found = Spoiler(unknown, seed=0), []
    laws, *pools = (
        [each for text in texts if (each := distinct_sentences(text))] for texts in (field, *others)
    )
    sizes = np.sqrt([sum(len(each) for text in pool for each in text) for pool in pools])
    for share, characters in MODELS:
        random.shuffle(laws)
        count = max(1, round(share * len(laws)))
        learnt = dict.fromkeys(each for law in laws[:count] for each in law)
        # What is crawled has errors of its own.
        model = learn(
            spoiler.spoil(each, n % 2, 0.01, {}) if n % 151 < 2 else each for n, each in enumerate(learnt)
        )
        clean = list(
            documents([novel(model, law) for law in laws[count:][:400]], characters * (1 - OTHERS_SHARE))
        )
        for pool, size in zip(pools, sizes, strict=True):
            clean += documents(pool, characters * OTHERS_SHARE * size / sizes.sum())
        corrector = Corrector(model, misreadings=known)
        found += [each for document in clean for each in examples(corrector, spoiler, document)]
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
        network.partial_fit(rows, labels, classes=[0, 1, 2, 3])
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
