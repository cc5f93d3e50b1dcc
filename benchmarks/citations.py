"""Measure how citations are checked, on right and wrong ones that are made up from real laws.

    python benchmarks/citations.py DATA

DATA holds corpus.jsonl.gz (`title`, `text`), as docs/proofreading.md describes. A fault is found if a finding
touches it; any finding in a right citation is a false alarm.
"""

import argparse
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from proofread import install, rows

from shared.index.indexer import Index
from shared.proofread.citation_checks import check
from shared.settings import Settings
from shared.statutes.articles import Number, split
from shared.store.database import Database

FRAMES = ("根据{}“{}”的规定，判决如下。", "{}规定：“{}”本案与此相符。", "附法律条文：{}：{}")
SWAPS = [
    ("应当", "可以"),
    ("可以", "应当"),
    ("或者", "并且"),
    ("以上", "以下"),
    ("不得", "可以"),
    ("有关", ""),
]
CASES = 100  # of each kind

Case = tuple[str, str]  # its kind, and its text with any fault in [brackets]


def cases(laws: list[dict[str, str]], chance: random.Random) -> Iterator[Case]:
    statutes = {
        law["title"]: dict(split("", law["text"]).articles) for law in laws if law["title"][-1] == "法"
    }
    titles = [title for title, articles in statutes.items() if len(articles) > 20]
    for _ in range(CASES):
        title, other = chance.sample(titles, 2)
        number, another = chance.sample([n for n, text in statutes[title].items() if len(text) > 40], 2)
        frame, words = chance.choice(FRAMES), statutes[title][number].split("\n")[0]
        cited = f"《{title}》{number.label}"
        yield "right", frame.format(cited, words)
        yield "right, shortened", frame.format(f"{title.removeprefix('中华人民共和国')}{number.label}", words)
        yield "right, with an ellipsis", frame.format(cited, "……" + words.split("，", 1)[-1])
        yield "right, of an unknown law", frame.format(f"《青岚市{title[-4:]}》{number.label}", words)
        yield "no such article", f"依照《{title}》[{Number(max(statutes[title]).main + 7).label}]，判决如下。"
        yield "another article", frame.format(f"《{title}》[{another.label}]", words)
        if number in statutes[other]:
            yield "another law", frame.format(f"《[{other}]》{number.label}", words)
        if swaps := [swap for swap in SWAPS if swap[0] in words[1:-3]]:
            right, wrong = chance.choice(swaps)
            yield (
                "other words",
                frame.format(cited, re.sub(f"(.){right}(.)", rf"[\1{wrong}\2]", words, count=1)),
            )


def measure(index: Index, made: list[Case]) -> None:
    plain = [re.sub(r"[\[\]]", "", text) for _kind, text in made]
    began = time.process_time()
    findings, _unchecked = check(index, "\n".join(plain))
    print(f"{1000 * (time.process_time() - began) / len(made):.1f} ms of CPU a citation")
    flagged, at = defaultdict(list), 0
    for (kind, marked), text in zip(made, plain, strict=True):
        start, end = (marked.find("["), marked.find("]") - 1) if "[" in marked else (0, len(text))
        flagged[kind].append(any(each.start < at + end and each.end > at + start for each in findings))
        at += len(text) + 1
    for kind, each in flagged.items():
        print(f"{kind:<26} {fmean(each):.3f} of {len(each)} have a finding")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    laws = rows(parser.parse_args().data / "corpus.jsonl.gz")
    with tempfile.TemporaryDirectory() as home:
        install(Path(home), laws, with_lexicon=False)
        with Database(Settings(home=Path(home))) as database, Index(database) as index:
            measure(index, list(cases(laws, random.Random(2))))


if __name__ == "__main__":
    main()
