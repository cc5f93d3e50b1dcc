"""Measure nDCG@10 on recruiters' briefs, over real profile pages.

    python benchmarks/briefs.py DATA [--search-url URL] [--meaning-model NAME]

DATA holds modern.jsonl.gz (id, html) and briefs.jsonl (kind, query, and the `relevant` ids). The second line
of figures is for queries whose words are not looked up in the list of fields, as if it lacked them.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from unittest.mock import patch

from relevance import SITE, ndcg, rows

from shared.exchange.importing import import_rows
from shared.exchange.rows import Row
from shared.extract.reader import Reader
from shared.index.indexer import Index
from shared.search.searcher import search
from shared.settings import Settings
from shared.store.database import Database


def fill(index: Index, data: Path) -> None:
    with Reader(1) as reader:
        read = {
            page["id"]: reader.read(page["html"].encode("utf-8-sig", "replace"))
            for page in rows(data / "modern.jsonl.gz")
        }
    people = [
        Row(url=SITE + key, title=each.content.title, text=each.content.text, profile=each.person.profile)
        for key, each in read.items()
        if each.is_profile and each.person
    ]
    import_rows(index.database, people, lambda _: None)
    index.catch_up()
    if index.meaning:
        index.meaning.catch_up()


def measure(index: Index, data: Path) -> str:
    scores = defaultdict(list)
    for brief in rows(data / "briefs.jsonl"):
        found = [(hit.record.url or "").removeprefix(SITE) for hit in search(index, brief["query"]).hits]
        scores[brief["kind"]].append(ndcg(found, brief["relevant"]))
    return "  ".join(f"{kind} {fmean(each):.3f} ({len(each)})" for kind, each in scores.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--search-url", help="measure on this server instead of the embedded index")
    parser.add_argument("--meaning-model", help="search by meaning too, with this model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(
            home=Path(home), search_url=arguments.search_url, meaning_model=arguments.meaning_model
        )
        with Database(settings) as database, Index(database) as index:
            try:
                fill(index, arguments.data)
                print("as it is      ", measure(index, arguments.data), flush=True)
                with patch("shared.search.expansion.subjects", SimpleNamespace(named=lambda _text: None)):
                    print("without fields", measure(index, arguments.data))
            finally:
                for generation in index.engine.generations():
                    index.engine.drop(generation)


if __name__ == "__main__":
    main()
