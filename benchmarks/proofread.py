"""Measure the proofreader's accuracy and speed.

    python benchmarks/proofread.py DATA [--records N]

DATA holds corpus.jsonl.gz (`title`, `text`), and proofread.jsonl.gz, scans.jsonl.gz and slips.jsonl.gz
(`source`, `target`), as docs/proofreading.md describes. Every suggestion but a citation's is applied, and a
sentence is corrected only if it then equals its target. Speed includes the examples and citations. The exit
status is 1 under 5,000 characters a second.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from unittest import mock

from shared.index.indexer import Index
from shared.proofread import correcting, model, stored_models
from shared.proofread.documents import Document
from shared.proofread.proofreader import proofread
from shared.settings import Settings
from shared.store.database import Database

LEAST_SPEED = 5000
SETS = {"typed": "proofread.jsonl.gz", "scanned": "scans.jsonl.gz", "slips": "slips.jsonl.gz"}
MOST_FALSE_ALARMS = 0.03
FOLDS, THRESHOLDS, TRUSTS = 5, (0.65, 0.78, 0.88), (0.4, 0.7, 1.0)
JUDGMENTS = Path(__file__).with_name("judgments.txt")  # model-written, about made-up people

Pair = dict[str, str]


def rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def install(home: Path, laws: list[dict[str, str]], with_lexicon: bool = True) -> None:
    lines = (
        json.dumps({"url": f"https://laws.example/{n}", "title": law["title"], "text": law["text"]})
        for n, law in enumerate(laws)
    )
    (home / "laws.jsonl").write_text("\n".join(lines))
    for arguments in [["import", str(home / "laws.jsonl")], ["lexicon", "build"]][: 1 + with_lexicon]:
        command = [sys.executable, "-m", "bole", *arguments]
        subprocess.run(command, env=os.environ | {"BOLE_HOME": str(home)}, check=True)


def corrected(index: Index, sentences: list[str]) -> list[str]:
    document = Document.of_text("\n".join(sentences))
    remarks = proofread(index, document.text).remarks
    changes = [remark.change for remark in remarks if not remark.finding.needs_clerk]
    return document.corrected(changes).decode().split("\n")


def scores(pairs: list[Pair], outputs: list[str]) -> dict[str, float]:
    cases = [(pair["source"], pair["target"], output) for pair, output in zip(pairs, outputs, strict=True)]
    changed = sum(source != output for source, _, output in cases)
    wrong = sum(source != target for source, target, _ in cases)
    corrected = sum(source != target == output for source, target, output in cases)
    return {
        "precision": corrected / max(1, changed),
        "recall": corrected / wrong,
        "F1": 2 * corrected / (changed + wrong),
        "false alarms": fmean(source != output for source, target, output in cases if source == target),
    }


def report(name: str, pairs: list[Pair], outputs: list[str]) -> None:
    print(f"{name:<30}", *(f" {what} {score:.3f}" for what, score in scores(pairs, outputs).items()))


def cross_validated(index: Index, pairs: list[Pair]) -> list[str]:
    """The threshold and the trust in a text's own usage are chosen for each fold by the others."""
    by_setting = []
    for sure, trust in product(THRESHOLDS, TRUSTS):
        with mock.patch.multiple(correcting, SURE=sure, SURE_WITH_LITTLE=sure, TRUST_IN_USAGE=trust):
            by_setting.append(corrected(index, [pair["source"] for pair in pairs]))
    # Some sentences recur with other errors, and share a fold.
    folds = [zlib.crc32(pair["target"].encode()) % FOLDS for pair in pairs]

    def merit(outputs: list[str], left_out: int) -> tuple[bool, float]:
        kept = [n for n, fold in enumerate(folds) if fold != left_out]
        found = scores([pairs[n] for n in kept], [outputs[n] for n in kept])
        return found["false alarms"] <= MOST_FALSE_ALARMS, found["F1"]

    best = [max(by_setting, key=partial(merit, left_out=fold)) for fold in range(FOLDS)]
    return [best[fold][n] for n, fold in enumerate(folds)]


def measure(index: Index, name: str, pairs: list[Pair]) -> float:
    """Prints the figures of one set. Returns the characters proofread in a second of CPU."""
    sources, start = [pair["source"] for pair in pairs], time.process_time()
    outputs = corrected(index, sources)
    speed = sum(map(len, sources)) / (time.process_time() - start)
    report(name, pairs, outputs)
    report(f"{name}, a sentence at a time", pairs, [corrected(index, [each])[0] for each in sources])
    report(f"{name}, cross-validated", pairs, cross_validated(index, pairs))
    clean = list(dict.fromkeys(pair["target"] for pair in pairs))
    alarms = len(proofread(index, "\n".join(clean)).remarks)
    print(f"{name}, with no errors: {alarms} findings in {sum(map(len, clean)):,} characters")
    print(f"{name}: {speed:,.0f} characters a second of CPU")
    return speed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, help="learn from only so many of the corpus")
    arguments = parser.parse_args()
    laws = rows(arguments.data / "corpus.jsonl.gz")
    count = min(arguments.records or len(laws), len(laws))
    with tempfile.TemporaryDirectory() as home:
        install(Path(home), laws[:: len(laws) // count][:count])
        with Database(Settings(home=Path(home))) as database, Index(database) as index:
            corrected(index, ["本院子以支持。"])  # loads the dictionaries, as a server has
            [corrector] = stored_models.correctors(database)
            print(f"the model takes {len(model.to_bytes(corrector.model)) / 1e6:.0f} MB")
            speeds = [measure(index, name, rows(arguments.data / file)) for name, file in SETS.items()]
            judgments = JUDGMENTS.read_text("utf-8").split("\n\n")
            alarms = sum(len(proofread(index, each).remarks) for each in judgments)
            print(f"clean judgments: {alarms} findings in {sum(map(len, judgments)):,} characters")
    sys.exit(min(speeds) < LEAST_SPEED)


if __name__ == "__main__":
    main()
