"""What share of each set of texts the `legal` preset keeps, at several thresholds.

    python benchmarks/topic_threshold.py TEXTS.jsonl.gz...

Each line has a `text`, and perhaps a `title`.
"""

import gzip
import json
import sys
from pathlib import Path

from shared.topic.keywords import preset_keywords
from shared.topic.relevance import Keywords
from shared.topic.topic import THRESHOLD


def main(*paths: str) -> None:
    keywords = Keywords(preset_keywords("legal"))
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            cosines = [
                keywords.cosine(row.get("title", ""), [], row["text"]) for row in map(json.loads, file)
            ]
        kept = (
            f"{least:.2f}: {sum(each >= least for each in cosines) / len(cosines):.1%}"
            for least in (THRESHOLD / 2, THRESHOLD, THRESHOLD * 1.5, THRESHOLD * 2)
        )
        print(Path(path).name, len(cosines), "texts;", ", ".join(kept))


if __name__ == "__main__":
    main(*sys.argv[1:])
