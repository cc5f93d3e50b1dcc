"""How much 100 decisions raise the F1 of a topic, on CMU's WebKB pages.

    python benchmarks/teaching.py DATA

Each topic is a few keywords; the `talent` preset would be no test, since it was trained on these pages.
Half of the pages are the first crawl. A curator who knows WebKB's labels works the queue of new records from
its head, and turns to its other end while the app asks for good examples. The other half, on which no one
decided, is the next crawl, and is what is scored.
"""

import gzip
import json
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from admin import upkeep
from shared.curation import decisions, queues, summaries
from shared.extract.html import read_html
from shared.extract.reading import Reading
from shared.settings import Settings
from shared.store import classifiers, pages, records, topics
from shared.store.database import Database
from shared.store.edits import Change
from shared.store.record import Page
from shared.topic.classifier import HOLD_BELOW, Classifier
from shared.topic.relevance import Relevance
from shared.topic.topic import Topic

TOPICS = {
    "people": (
        "professor student research interests phd office phone advisor publications",
        "student faculty staff",
    ),
    "courses": ("course syllabus homework lecture instructor exam assignment", "course"),
    "projects": ("project research group laboratory members funded", "project"),
}
SPLITS, DECISIONS, AT_A_TIME = 5, 100, 10


@dataclass
class Sample:
    page: Page
    is_wanted: bool
    on_topic: bool
    relevance: float


def taught(topic: Topic, crawled: list[Sample]) -> Classifier | None:
    wanted = {each.page.url: each.is_wanted for each in crawled}
    with tempfile.TemporaryDirectory() as home, Database(Settings(home=Path(home))) as database:
        with database.write() as connection:
            topic_id = topics.add(connection, topic).id
            for each in (each for each in crawled if each.on_topic):
                pages.save(
                    connection, b"", each.page, topic_id=topic_id, relevance=each.relevance, hold=False
                )
        summaries.catch_up(database)
        for _round in range(DECISIONS // AT_A_TIME):
            with database.read() as connection:
                progress = classifiers.progress(connection).get(topic_id)
                selection = queues.Selection(is_reversed=bool(progress and progress.lacks_good_examples))
                head = [each.record_id for each in queues.page_of(connection, selection, 0, AT_A_TIME)]
                shown = records.load(connection, head).values()
            for record in shown:
                verdict: decisions.Verdict = "keep" if wanted[record.url or ""] else "hide"
                decisions.decide(database, [record.id], verdict, Change("curator", "decide"))
            summaries.catch_up(database)
            upkeep.teach(database)
            summaries.catch_up(database)
        with database.read() as connection:
            return classifiers.load(connection, topic_id)


def f1(samples: list[Sample], accepted: list[bool]) -> float:
    hits = sum(each.is_wanted for each, taken in zip(samples, accepted, strict=True) if taken)
    return 2 * hits / (sum(accepted) + sum(each.is_wanted for each in samples))


def measure(topic: Topic, samples: list[Sample], seed: int) -> list[float]:
    shuffled = random.Random(seed).sample(samples, len(samples))
    first, following = shuffled[::2], shuffled[1::2]
    model, started = taught(topic, first), time.process_time()
    chances = [
        model.chance(each.page.url, each.page.title, each.page.text) if model else 1 for each in following
    ]
    cost = 1000 * (time.process_time() - started) / len(following)
    pairs = list(zip(following, chances, strict=True))
    scores = [
        f1(following, [each.on_topic and chance >= least for each, chance in pairs])
        for least in (0, 0.5, HOLD_BELOW)
    ]
    return [
        *scores,
        fmean(chance < HOLD_BELOW for each, chance in pairs if each.on_topic and each.is_wanted),
        cost,
    ]


def main(data: Path) -> None:
    with gzip.open(data / "web.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    contents = [read_html(row["html"].encode("utf-8-sig", "replace"), url=row["url"]) for row in rows]
    print("topic     F1: keywords  taught (least)  left in search  wanted but held  ms a page")
    for name, (keywords, labels) in TOPICS.items():
        topic = Topic(name=name, keywords=dict.fromkeys(keywords.split(), 1.0))
        rule = Relevance(topic)
        samples = []
        for row, content in zip(rows, contents, strict=True):
            page, verdict = (
                Page(url=row["url"], title=content.title, text=content.text),
                rule.judge(Reading(content)),
            )
            samples.append(Sample(page, row["label"] in labels.split(), verdict.on_topic, verdict.relevance))
        runs = [measure(topic, samples, seed) for seed in range(SPLITS)]
        before, after, shown, held, cost = map(fmean, zip(*runs, strict=True))
        least = min(run[1] for run in runs)
        print(
            f"{name:9} {before:12.2f} {after:7.2f} ({least:.2f}) {shown:16.2f} {held:16.0%} {cost:10.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
