"""Pages with known body text, as examples to learn from."""

import gzip
import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress, groupby
from pathlib import Path
from statistics import fmean
from urllib.parse import urlsplit

import numpy as np
from made_up_pages import made_up_pages

from shared.extract.html import hints
from shared.extract.html.analyse import analyse
from shared.extract.html.filter import flatten
from shared.extract.html.layout import Features, Floats, Layout
from shared.extract.html.metadata import read_meta
from shared.extract.html.page import Box, FlatPage
from shared.extract.html.parse import parse
from shared.extract.html.title import read_title, read_window_title

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
TOKEN = re.compile(rf"[{CJK}]|[^\W{CJK}]+")
RUN = 4
MADE_UP = "made-up"
MADE_UP_COUNT, MADE_UP_WEIGHT = 160, 0.4


@dataclass
class Example:
    source: str
    site: str
    markup: bytes
    truth: str
    title: str
    meta: dict[str, str]
    page: FlatPage
    layout: Layout
    features: Features
    labels: Floats
    weights: Floats
    is_article: bool = False

    def fold(self, count: int, salt: str = "") -> int:
        return zlib.crc32(f"{salt}{self.site}".encode()) // 7 % count


def runs_of(tokens: list[str]) -> list[tuple[str, ...]]:
    return [tuple(tokens[start : start + RUN]) for start in range(len(tokens) - RUN + 1)]


def label(page: FlatPage, truth: str) -> tuple[Floats, Floats]:
    """The share of each line that is in the true text, and how much a mistake on it costs."""
    by_line = [TOKEN.findall(line.text) for line in page.lines]
    runs = runs_of([token for tokens in by_line for token in tokens])
    unclaimed = Counter(runs_of(TOKEN.findall(truth)))
    chunks = [list(group) for hit, group in groupby(range(len(runs)), lambda n: runs[n] in unclaimed) if hit]
    covered = np.zeros(len(runs) + RUN)
    for chunk in sorted(chunks, key=len, reverse=True):  # the body claims words before a teaser can
        for start in chunk:
            if unclaimed[runs[start]] > 0:
                unclaimed[runs[start]] -= 1
                covered[start : start + RUN] = 1
    sizes = np.array([len(tokens) for tokens in by_line])
    totals = np.concatenate([[0], covered.cumsum()])
    labels = (totals[sizes.cumsum()] - totals[sizes.cumsum() - sizes]) / np.maximum(sizes, 1)
    return labels, weigh(page, labels)


def weigh(page: FlatPage, labels: Floats) -> Floats:
    sizes = np.array([len(TOKEN.findall(line.text)) for line in page.lines])
    weights = np.minimum((sizes + 2) / (sizes @ labels + 20), 0.15) * (sizes > 0)
    return weights / max(1.0, weights.sum() / 3)


def example_of(source: str, site: str, markup: str, truth: str) -> Example:
    page = flatten(parse(encoded := markup.encode(errors="ignore")))
    meta, layout = read_meta(page), Layout(page)
    title = read_title(page, read_window_title(page), meta)
    features = analyse(page, layout, title, meta)
    return Example(source, site, encoded, truth, title, meta, page, layout, features, *label(page, truth))


def load(path: Path, *, is_article: bool) -> list[Example]:
    examples = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for number, row in enumerate(map(json.loads, file)):
            site = urlsplit(row.get("url") or "").hostname or str(number)
            example = example_of(path.name, site, row["html"], row["text"])
            examples.append(replace(example, is_article=is_article))
    return examples


def made_up() -> list[Example]:
    examples = [example_of(MADE_UP, f"m{n}", *page) for n, page in enumerate(made_up_pages(MADE_UP_COUNT))]
    return [replace(example, weights=example.weights * MADE_UP_WEIGHT) for example in examples]


def varied(example: Example, random: np.random.Generator) -> Example:
    """The same page with most of its body cut, or some of its class names meaningless.

    Short bodies beside long comments, and sites that name nothing, are too few among the real pages.
    """
    page, is_body = example.page, example.labels > 0.5
    body_before = (example.layout.size * is_body).cumsum()
    cut = is_body & (body_before > max(500, body_before[-1] * random.choice([0.1, 0.25, 0.5, 1])))
    cut[np.flatnonzero(is_body)[:2]] = False
    # Only running prose is still a whole page when cut short; a list or a page of sections is not.
    cut &= (
        np.bincount(example.layout.ancestors[0], example.layout.plain * is_body).max() > 0.6 * body_before[-1]
    )
    forgotten = sum(1 << bit for bit in range(hints.HINT_COUNT) if random.random() < 0.2)
    remembered = ~forgotten | hints.HIDDEN
    left_before = np.concatenate([[0], (~cut).cumsum()]).tolist()
    numbers: dict[int, int] = {}
    boxes: list[Box] = []
    for number, box in reversed(list(enumerate(page.boxes))):
        start, end = left_before[box.start], left_before[box.end]
        if end - start > 1 or not boxes:
            numbers[number] = len(boxes)
            boxes.append(Box(start, end, box.hints & remembered, box.style, numbers[box.parent]))
        else:
            numbers[number] = numbers[box.parent]
    last = len(boxes) - 1
    shorter = FlatPage(
        lines=[
            replace(line, hints=line.hints & remembered, box=last - numbers[line.box])
            for line in compress(page.lines, ~cut)
        ],
        boxes=[replace(box, parent=last - box.parent) for box in reversed(boxes)],
    )
    layout, meta = Layout(shorter), example.meta if random.random() < 0.7 else {}
    labels, features = example.labels[~cut], analyse(shorter, layout, example.title, meta)
    weights = weigh(shorter, labels) / 2
    return replace(
        example, meta=meta, page=shorter, layout=layout, features=features, labels=labels, weights=weights
    )


def report(examples: list[Example], texts: list[str]) -> None:
    """Precision, recall and F1 over runs of four tokens, each page weighing the same."""
    for source, group in groupby(zip(examples, texts, strict=True), lambda pair: pair[0].source):
        pairs = [[Counter(runs_of(TOKEN.findall(text))) for text in (e.truth, got)] for e, got in group]
        precision = fmean((truth & got).total() / got.total() for truth, got in pairs if got)
        recall = fmean((truth & got).total() / truth.total() for truth, got in pairs if truth)
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{source:24} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")
