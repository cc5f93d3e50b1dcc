"""Trains the forests that tell body text from the rest of a page, and writes forests.json.

    python training/body_text.py --articles A.jsonl.gz... --others B.jsonl.gz... [--folds 5]

Each row has `html`, its true body `text`, and `url` if known. With --folds nothing is written: each site is
scored by forests that never saw it. Needs `pip install '.[measure]'`. docs/body-text.md credits the sets that
the shipped forests learnt from.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from body_examples import MADE_UP, Example, load, made_up, report, varied

from shared.extract.html.convert import convert, data_rows
from shared.extract.html.forest import WEIGHTS, Forest, Judge, Verdict
from shared.extract.html.layout import Features, Floats
from shared.extract.html.prune import prune, whole_page
from shared.extract.html.second_pass import page_traits, second_pass_features

TREES, DEPTH, INNER_FOLDS, VARIANTS = 100, 6, 3, 2
OTHER_KIND = 0.1  # the weight of other pages to the forest for articles, and the reverse
MOST_LINES = 100  # sampled from each page, so that a few huge pages don't set the training time

Trees = list[dict[str, list[float]]]


def grow(examples: list[Example], features: list[Features], of_articles: bool | None = None) -> Trees:
    from catboost import CatBoostClassifier

    random = np.random.default_rng(0)
    weights = np.concatenate(
        [e.weights * (OTHER_KIND if of_articles == (not e.is_article) else 1) for e in examples]
    )
    chances = np.concatenate([np.minimum(1, e.weights / e.weights.sum() * MOST_LINES) for e in examples])
    chosen = random.random(len(weights)) < chances
    weights = weights[chosen] / chances[chosen]
    model = CatBoostClassifier(
        loss_function="CrossEntropy", iterations=TREES, depth=DEPTH, learning_rate=0.11, l2_leaf_reg=30,
        rsm=0.3, border_count=32, thread_count=1, verbose=False, allow_writing_files=False,
        leaf_estimation_iterations=1,
    )  # fmt: skip
    labels = np.concatenate([example.labels for example in examples])[chosen]
    model.fit(np.hstack(features).T[chosen], labels, sample_weight=weights / weights.mean())
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(f"{folder}/model.json", format="json")
        trees = json.loads(Path(folder, "model.json").read_text())["oblivious_trees"]
    return [
        {
            "features": [split["float_feature_index"] for split in tree["splits"]],
            "thresholds": [float(f"{split['border']:.6g}") for split in tree["splits"]],
            "leaves": [round(value, 3) for value in tree["leaf_values"]],
        }
        for tree in trees
        if len(tree["splits"]) == DEPTH
    ]


def fit_article_weights(traits: Floats, is_article: Floats) -> list[float]:
    """Logistic regression with a ridge penalty, by Newton's method."""
    inputs = np.column_stack([traits, np.ones(len(traits))])
    weights, ridge = np.zeros(inputs.shape[1]), np.diag([1.0] * traits.shape[1] + [0.01])
    for _ in range(20):
        probabilities = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (probabilities * (1 - probabilities)) @ inputs + ridge
        weights += np.linalg.solve(curvature, inputs.T @ (is_article - probabilities) - ridge @ weights)
    return weights.round(3).tolist()


def train(examples: list[Example]) -> dict[str, Any]:
    """What follows the first forest learns from its verdicts on unseen sites, as it will meet them in use."""
    random = np.random.default_rng(0)
    examples = examples + [
        varied(e, random) for e in examples if e.source != MADE_UP for _ in range(VARIANTS)
    ]
    forests = []
    for fold in range(INNER_FOLDS):
        others = [example for example in examples if example.fold(INNER_FOLDS, "inner") != fold]
        forests.append(Forest.of(grow(others, [example.features for example in others])))
    features, traits = [], []
    for example in examples:
        probabilities = forests[example.fold(INNER_FOLDS, "inner")].probabilities(example.features)
        features.append(np.vstack([example.features, second_pass_features(example.layout, probabilities)]))
        traits.append(page_traits(example.layout, probabilities, example.title, example.meta))
    return {
        "first": grow(examples, [example.features for example in examples]),
        "article_weights": fit_article_weights(np.array(traits), np.array([e.is_article for e in examples])),
        "articles": grow(examples, features, of_articles=True),
        "others": grow(examples, features, of_articles=False),
    }


def held_out_verdicts(examples: list[Example], folds: int) -> list[Verdict]:
    judges = [Judge.of(train([e for e in examples if e.fold(folds) != fold])) for fold in range(folds)]
    return [judges[e.fold(folds)].verdict(e.layout, e.features, e.title, e.meta) for e in examples]


def body_of(example: Example, verdict: Verdict) -> str:
    page, layout, rows = example.page, example.layout, data_rows(example.page)
    body = whole_page(page, layout)
    if body is None:
        body = prune(page, layout, verdict, rows, example.title, example.markup)
    return convert(page.lines, rows, body.tolist(), {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--articles", nargs="+", type=Path, required=True)
    parser.add_argument("--others", nargs="+", type=Path, required=True)
    parser.add_argument("--folds", type=int)
    arguments = parser.parse_args()
    examples = [example for path in arguments.articles for example in load(path, is_article=True)]
    examples += [example for path in arguments.others for example in load(path, is_article=False)]
    examples += made_up()
    if arguments.folds:
        report(examples, list(map(body_of, examples, held_out_verdicts(examples, arguments.folds))))
    else:
        WEIGHTS.write_text(json.dumps(train(examples), separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
