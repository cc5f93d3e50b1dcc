"""Time the admin app's lists and bulk actions on made-up records, half Chinese and half English.

    python benchmarks/review_lists.py FOLDER [RECORDS]

FOLDER is filled on the first run, and used again by later ones.
"""

import random
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from admin import upkeep
from admin.app import create_app
from admin.changes import undo
from shared.curation import decisions, erasing, purging, queues, summaries
from shared.index.indexer import Index
from shared.settings import load_settings
from shared.store import accounts, prepared, records, tables, topics
from shared.store.database import Database, batches
from shared.store.edits import Change
from shared.store.record import Page, Record
from shared.topic.topic import Topic

CURATOR, PASSWORD = "curator@bole.example", "a long made-up password"
HAN = [chr(0x4E00 + 7 * n) for n in range(2500)]
WORDS = [
    a + b + c
    for a in "bdfgklmnprst"
    for b in ("a", "el", "io", "un", "ore")
    for c in ("l", "nd", "ris", "ton")
]


def made_up(number: int) -> Record:
    chance, site = random.Random(number), number % 400
    if number % 2:
        name, organization = (
            chance.choice("王李张刘陈杨") + "".join(chance.choices(HAN, k=2)),
            f"第{site}大学",
        )
        text = f"{name}，教授。" + "".join(chance.choices(HAN, k=700))
    else:
        name, organization = " ".join(chance.choices(WORDS, k=3)).title(), f"College {site}"
        text = f"{name}, professor. " + " ".join(chance.choices(WORDS, k=350))
    page = Page(
        url=f"https://www.site{site}.example/people/{number}.html",
        title=name,
        text=text,
        profile={"name": name, "organization": organization, "email": f"p{number}@site{site}.example"},
        is_profile=True,
        confidence=chance.uniform(0.5, 1),
        gone_at=time.time() if number % 50 == 0 else None,
    )
    return Record(records.new_id(), "new", False, "crawl", 0.5, 1, time.time(), time.time(), [page])


def fill(database: Database, count: int) -> None:
    with database.write() as connection:
        accounts.add(connection, CURATOR, PASSWORD, "curator")
        topic_ids = [topics.add(connection, Topic(name=name)).id for name in ("one", "two")]
    for numbers in batches(range(count), 5000):
        added = [made_up(number) for number in numbers]
        with database.write() as connection:
            for insert in prepared.whole_records(connection.dialect, added):
                insert.run(connection)
            rows = [
                {"record_id": each.id, "topic_id": topic_ids[n % 2], "relevance": 1}
                for n, each in enumerate(added)
            ]
            connection.execute(tables.memberships.insert(), rows)
    timed("sorting them all into the queues", lambda: summaries.catch_up(database))


def timed(name: str, action: Callable[[], object], repeats: int = 1) -> None:
    runs = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        runs.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * median(each) for each in zip(*runs, strict=True))
    print(f"{wall:8.0f} ms, of CPU {cpu:7.0f}  {name}", flush=True)


def time_pages(index: Index, count: int) -> None:
    client = create_app(index).test_client()
    token = re.findall(r'name="csrf_token"[^>]*value="([^"]+)"', client.get("/sign-in").text)[0]
    client.post("/sign-in", data={"email": CURATOR, "password": PASSWORD, "csrf_token": token})
    record, last = client.get("/review").location.partition("?")[0], count // 50
    filters = [
        "topic=1",
        "site=site7.example",
        "outlook=wanted",
        "q=professor",
        "q=教授",
        "q=p4242@",
        "q=第7大学",
    ]
    paths = ["/", f"/?page={last}", "/?queue=doubtful", f"/?queue=all&page={last}", "/merges"]
    paths += [f"/?{each}" for each in filters]
    paths += [f"/?topic=1&page={last // 2}", f"/?q=example&page={last}", "/?q=balnd&whole=1"]
    paths += [f"{record}?queue=new", f"{record}?queue=new&q=professor", "/matching?verdict=hide&topic=1"]

    def get(path: str) -> None:
        assert client.get(path).status_code == 200, path

    for path in paths:
        timed(path, lambda path=path: get(path), 5)


def time_changes(database: Database) -> None:
    with database.read() as connection:
        ids, other = (queues.to_decide(connection, queues.Selection(topic_id=n), "hidden") for n in (1, 2))
    lesson, change = Change(CURATOR, "decide"), Change(CURATOR, "bulk")
    with database.read() as connection:
        one_site = queues.to_decide(connection, queues.Selection(topic_id=1, site="site8.example"), None)[:50]
    decisions.decide(database, one_site, "keep", lesson)
    decisions.decide(database, sorted(set(ids) - set(one_site))[:50], "hide", lesson)
    summaries.catch_up(database)
    timed(f"learning from 100 decisions, and reordering {len(ids):,}", lambda: upkeep.teach(database))
    undo.undo(database, lesson.token, CURATOR)
    timed("erasing a person", lambda: erasing.erase(database, other[:1], CURATOR))
    timed("rewriting the database's file", lambda: purging.purge(database))
    timed(f"hiding {len(ids):,}", lambda: decisions.decide(database, ids, "hide", change))
    timed("undoing that", lambda: undo.undo(database, change.token, CURATOR))


def main(folder: Path, count: int) -> None:
    with Database(load_settings(folder)) as database, Index(database) as index:
        with database.read() as connection:
            is_filled = records.any_exist(connection)
        if not is_filled:
            fill(database, count)
        summaries.catch_up(database)
        time_pages(index, count)
        time_changes(database)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100_000)
