"""Learn the English page and name models of shared/extract/people, and print cross-validated figures.

    python training/people_models.py DATA

DATA holds the gzipped JSON Lines files described in docs/people.md. Folds never split a site.
"""

import gzip
import json
import re
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from shared.extract.html import read_html
from shared.extract.people import is_chinese
from shared.extract.people.english import names, verdict
from shared.extract.people.page import PersonPage
from shared.extract.people.weights import LEARNED
from shared.extract.reading import Content
from shared.text.word_lists import words

CREDIT = "# Written by training/people_models.py. docs/people.md credits the data that it was learned from.\n"
PEOPLE = {"faculty", "student", "staff"}
# How much a page of each set counts: the small sets stand for much of today's web.
SET_WEIGHTS = {
    "web": 1.0,
    "directories": 8.0,
    "profiles-faculty-en": 2.5,
    "profiles-homepage-en": 6.0,
    "articles": 2.0,
    "nonarticle": 2.0,
}
FOLDS = 5
# In log-odds. A curator can hide a stray page, but never sees a profile that was missed.
LEAN = 0.6


@dataclass
class Sample:
    source: str
    site: str
    is_profile: bool
    page: PersonPage
    names: list[str]


@dataclass
class Example:
    features: list[str]
    truth: bool
    site: str
    weight: float = 1.0


def load(data: Path) -> list[Sample]:
    samples = []
    for source in SET_WEIGHTS:
        with gzip.open(data / f"{source}.jsonl.gz", "rt", encoding="utf-8") as file:
            for row in map(json.loads, file):
                page = PersonPage(read_html(row["html"].encode("utf-8-sig", "replace"), url=""))
                is_profile = row.get("label") in PEOPLE or source.startswith("profiles")
                gold = row.get("gold", {}).get("name", [])
                if not is_chinese(page):
                    samples.append(Sample(source, site_of(row), is_profile, page, gold))
    return samples


def site_of(row: dict[str, Any]) -> str:
    host = urlsplit(row.get("url") or "").hostname or ""
    labels = [label for label in host.split(".")[:-1] if label not in ("edu", "ac", "co", "com")]
    return labels[-1] if labels and not host.endswith(".example") else str(row.get("id"))


def fold_of(site: str) -> int:
    return zlib.crc32(site.encode()) % FOLDS


def learn_common_words(samples: list[Sample]) -> list[str]:
    lower: dict[str, set[str]] = defaultdict(set)
    capitalised: dict[str, set[str]] = defaultdict(set)
    for sample in samples:
        # Only words between spaces: mailboxes and paths write names in lower case.
        for word in set(re.findall(r"(?<= )[A-Za-z][a-z]+(?=[,.:]? )", sample.page.text[:30000])):
            (lower if word.islower() else capitalised)[word.lower()].add(sample.site)
    common = {word for word, sites in lower.items() if len(sites) >= max(5, 0.3 * len(capitalised[word]))}
    listed = words(
        "english.not_names", "english.honorifics", "english.posts", "english.subjects", "english.units"
    )
    return sorted(common | {word for word in listed if word.isalpha()} | {"a", "i"})


def fit(examples: list[Example], penalty: float, fewest_sites: int) -> dict[str, float]:
    """Logistic regression with an L2 penalty, by Adam. A feature of a few sites alone is left out."""
    sites: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for feature in example.features:
            sites[feature].add(example.site)
    index = {name: n for n, name in enumerate(sorted(f for f in sites if len(sites[f]) >= fewest_sites))}
    cells = [(n, index[f]) for n, example in enumerate(examples) for f in example.features if f in index]
    rows, columns = np.array(cells).T.copy()
    truth = np.array([example.truth for example in examples], dtype=float)
    importance = np.array([example.weight for example in examples])
    weights, mean, variance = (np.zeros(len(index)) for _ in range(3))
    steps = 150
    for step in range(1, steps + 1):
        logit = np.bincount(rows, weights[columns], len(examples)).clip(-30, 30)
        errors = (1 / (1 + np.exp(-logit)) - truth) * importance
        gradient = np.bincount(columns, errors[rows], len(index)) + penalty * weights
        mean, variance = 0.9 * mean + 0.1 * gradient, 0.99 * variance + 0.01 * gradient**2
        rate = 0.1 * (1 - step / (steps + 1))
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(variance / (1 - 0.99**step)) + 1e-8)
    return {name: round(float(weights[n]), 3) for name, n in index.items() if abs(weights[n]) >= 0.02}


def total(model: dict[str, float], features: list[str]) -> float:
    return sum(model.get(feature, 0.0) for feature in features)


def page_examples(sample: Sample, menu: str) -> list[Example]:
    """The page as read, and as bare text, so that lacking markup says nothing either way."""
    pages = [sample.page]
    if sample.source.startswith("profiles"):  # as if a long menu had pushed its opening out of view
        pages.append(PersonPage(Content("txt", text=f"{menu} {sample.page.text}")))
    else:
        bare = " ".join(f"{sample.page.title} {sample.page.text}".split())
        pages.append(PersonPage(Content("txt", text=bare)))
    weight = SET_WEIGHTS[sample.source]
    return [
        Example(sorted(verdict.features(page)), sample.is_profile, sample.site, weight * share)
        for page, share in zip(pages, (1.0, 0.3), strict=False)
    ]


def learn_pages(samples: list[Sample]) -> dict[str, float]:
    rosters = [sample.page for sample in samples if sample.source == "directories"]
    menus = cycle(" ".join(page.visible_text.split()[: 20 + n % 4 * 30]) for n, page in enumerate(rosters))
    examples = [page_examples(sample, next(menus)) for sample in samples]

    def fit_without(fold: int) -> dict[str, float]:
        model = fit([e for group in examples for e in group if fold_of(e.site) != fold], 8.0, 5)
        return model | {"bias": round(model.get("bias", 0.0) + LEAN, 3)}

    models = [fit_without(fold) for fold in range(FOLDS)]

    def accepts(sample: Sample, example: Example) -> bool:
        return verdict.with_rules(sample.page, total(models[fold_of(sample.site)], example.features)) > 0

    outcomes = Counter(
        (sample.source, sample.is_profile, accepts(sample, group[0]))
        for sample, group in zip(samples, examples, strict=True)
    )
    for source in SET_WEIGHTS:
        right, wrong = outcomes[source, True, True], outcomes[source, False, True]
        missed, refused = outcomes[source, True, False], outcomes[source, False, False]
        f1 = f", F1 {2 * right / (2 * right + wrong + missed):.3f}" if source == "web" else ""
        print(
            f"{source}: accepts {right} of {right + missed} profiles, {wrong} of {wrong + refused} others{f1}"
        )
    return fit_without(-1)


def learn_names(samples: list[Sample]) -> dict[str, float]:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    pages = [
        [
            Example(features, plain(found.value) in map(plain, sample.names), sample.site)
            for found, features in names.candidates(sample.page)
        ]
        for sample in samples
        if sample.names
    ]
    # Where no candidate matches, the label spells the name otherwise: nothing to learn there.
    usable = [example for page in pages if any(example.truth for example in page) for example in page]
    models = [fit([e for e in usable if fold_of(e.site) != fold], 1.0, 4) for fold in range(FOLDS)]
    right = sum(
        max(page, key=lambda e: total(models[fold_of(e.site)], e.features)).truth for page in pages if page
    )
    print(f"names: {right} of {len(pages)} right")
    return fit(usable, 1.0, 4)


def write(file: str, lines: list[str]) -> None:
    (LEARNED / file).write_text(CREDIT + "".join(f"{line}\n" for line in lines), encoding="utf-8")


def main(data: Path) -> None:
    samples = load(data)
    write("common_words.txt", learn_common_words(samples))
    for name, learn in ("name", learn_names), ("page", learn_pages):
        write(f"{name}.tsv", [f"{feature}\t{weight}" for feature, weight in learn(samples).items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
