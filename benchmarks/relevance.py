"""Measure nDCG@10 and the time of a search on judged queries.

    python benchmarks/relevance.py DATA [--search-url URL] [--keep FOLDER]

DATA holds a folder a set, as docs/search.md describes. Weights were chosen on the `tuned` queries alone.
"""

import argparse
import gzip
import json
import tempfile
import time
from math import log2
from pathlib import Path
from statistics import fmean, quantiles
from typing import Any

from shared.exchange.importing import import_rows
from shared.exchange.rows import Row
from shared.index.keeper import Index
from shared.index.search import search, warm_up
from shared.settings import Settings
from shared.store import records
from shared.store.database import Database

SITE = "https://records.example/"


def rows(path: Path) -> list[dict[str, Any]]:
    data = path.read_bytes()
    return [
        json.loads(line) for line in (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()
    ]


def ndcg(found: list[str], relevant: dict[str, int]) -> float:
    gain = sum(1 / log2(place + 2) for place, each in enumerate(found) if each in relevant)
    return gain / sum(1 / log2(place + 2) for place in range(min(10, len(relevant))))


def is_held_out(place: int, queries: int) -> bool:
    """Every other query; every third, where there are few."""
    return place % 2 == 1 if queries >= 200 else place % 3 == 0


def fill(index: Index, folder: Path) -> None:
    with index.database.read() as connection:
        is_filled = records.any_exist(connection)
    if not is_filled:
        texts = [each for each in rows(folder / "docs.jsonl.gz") if each["text"]]
        made = [Row(url=SITE + each["id"], title=each["title"], text=each["text"]) for each in texts]
        import_rows(index.database, made, lambda _: None)
    index.catch_up()


def measure(index: Index, folder: Path) -> str:
    queries = rows(folder / "queries.jsonl")
    scores: dict[bool, list[float]] = {False: [], True: []}
    times = []
    for place, query in enumerate(queries):
        start = time.perf_counter()
        hits = search(index, query["query"]).hits
        times.append(1000 * (time.perf_counter() - start))
        found = [(hit.record.url or "").removeprefix(SITE) for hit in hits]
        scores[is_held_out(place, len(queries))].append(ndcg(found, query["relevant"]))
    cuts = quantiles(times, n=20)
    return (
        f"all {fmean(scores[False] + scores[True]):.3f}  tuned {fmean(scores[False]):.3f}  "
        f"held out {fmean(scores[True]):.3f}  median {cuts[9]:.0f} ms  p95 {cuts[18]:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--search-url", help="measure on this server instead of the embedded index")
    parser.add_argument("--keep", type=Path, help="keep the filled data folders here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted(arguments.data.iterdir()):
            home = (arguments.keep or Path(scratch)) / folder.name
            home.mkdir(parents=True, exist_ok=True)
            settings = Settings(home=home, search_url=arguments.search_url)
            with Database(settings) as database, Index(database) as index:
                try:
                    fill(index, folder)
                    warm_up(index)
                    print(f"{folder.name:14} {measure(index, folder)}", flush=True)
                finally:
                    for generation in [] if arguments.keep else index.engine.generations():
                        index.engine.drop(generation)


if __name__ == "__main__":
    main()
