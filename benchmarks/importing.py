"""Time and memory of an import, without its indexing: `python benchmarks/importing.py [ROWS...]`.

The people are made up, with seven columns. Each import has its own process and a new SQLite store,
in which another process edits a record ten times a second.
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from shared.exchange import importing
from shared.exchange.staging import Stage
from shared.progress import unwatched
from shared.settings import Settings
from shared.store import edits, records
from shared.store.database import Database
from shared.tabular import spreadsheet

HEADINGS = dict.fromkeys(["姓名", "单位", "职称", "邮箱", "电话", "研究方向", "简介"], 20)


def people(count: int) -> Iterator[list[str]]:
    chance = random.Random(1)
    for number in range(count):
        name = chance.choice("沈顾陆唐") + "".join(chance.choices("若兰言舟之恒小满清和远山", k=2))
        employer, area = f"青岚第{number % 500}大学", chance.choice(["固态电池", "机器学习", "海洋生态"])
        biography = f"{name}，博士，现任{employer}教授，长期从事{area}研究，发表论文{number % 90}篇。"
        yield [name, employer, "教授", f"p{number}@qinglan.example", f"138{number:08}", area, biography]


def write(path: Path, count: int) -> None:
    with path.open("wb") as file:
        if path.suffix != ".jsonl":
            spreadsheet.FORMATS[path.suffix[1:]].write(file, HEADINGS, people(count))
            return
        for number, (name, *_rest, biography) in enumerate(people(count)):
            row = {"url": f"https://qinglan.example/{number}", "title": name, "text": biography * 10}
            file.write(json.dumps(row).encode() + b"\n")


def measure(path: Path) -> str:
    with Database(Settings(home=path.parent)) as database, Stage() as stage:
        started = time.process_time()
        importing.stage_file(stage, path, {}, unwatched)
        added = importing.write(database, stage, unwatched).outcomes["added"]
        own, parser = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        seconds = time.process_time() - started + parser.ru_utime + parser.ru_stime
    peaks = f"{own.ru_maxrss // 1024} MB"
    if path.suffix == ".xlsx":
        peaks += f", parser {parser.ru_maxrss // 1024} MB"
    return f"{path.suffix[1:]:6}{added:>9,} rows {seconds:6.1f} s of CPU, peak {peaks}"


def longest_edit(database: Database, is_over: Callable[[], bool]) -> float:
    with database.write() as connection:
        record_id = records.create(connection, "hand")
    longest = 0.0
    while not is_over():
        started = time.perf_counter()
        with database.write() as connection:
            edits.append(connection, record_id, {"title": str(started)}, "curator")
        longest = max(longest, time.perf_counter() - started)
        time.sleep(0.1)
    return longest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[50_000])
    for count in parser.parse_args().rows:
        for suffix in "jsonl", "csv", "xlsx":
            with (
                tempfile.TemporaryDirectory() as folder,
                ProcessPoolExecutor(1, get_context("spawn")) as pool,
                Database(Settings(home=Path(folder))) as database,
            ):
                write(path := Path(folder, f"people.{suffix}"), count)
                importing_it = pool.submit(measure, path)
                wait = longest_edit(database, importing_it.done)
                print(f"{importing_it.result()}; an edit waited {wait:.1f} s at most", flush=True)


if __name__ == "__main__":
    main()
