"""The CPU time of a whole crawl, beside Scrapy with readability-lxml and jieba, on the same real pages.

    python benchmarks/crawl_speed.py DATA [--sets modern] [--preset talent] [--delay 0.01] [--peer PYTHON]

The pages of DATA's sets are served on loopback, with every link turned to another of them, and no browser
opens them. A crawl of four pages is subtracted as the start. Child processes count.
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from selectolax.lexbor import LexborHTMLParser

FEW = 4
served: set[str] = set()


class Quiet(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def guess_type(self, _path: object) -> str:
        return "text/html; charset=utf-8"

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        if code == 200:
            served.add(self.path)

    def log_message(self, *_: object) -> None:
        pass


def lay_out(pages: list[str], folder: Path) -> None:
    chance = random.Random(0)
    names = [f"/page-{chance.randbytes(5).hex()}.html" for _ in pages]
    for name, markup in zip(names, pages, strict=True):
        tree = LexborHTMLParser(markup)
        for node in tree.css("base, link[rel=canonical], meta[http-equiv], frame, iframe"):
            node.decompose()
        for node in tree.css("a[href], area[href]"):
            node.attrs["href"] = random.Random(node.attrs["href"] or "").choice(names)
        (folder / name[1:]).write_text(tree.html or "", "utf-8", "replace")
    (folder / "index.html").write_text("".join(f'<a href="{name}">page</a>' for name in names))


def cpu_seconds(*command: str, **environment: str) -> float:
    outside = {name: value for name, value in os.environ.items() if not name.startswith("BOLE_")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=outside | environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_bole(preset: str | None, delay: str, seed: str, home: str) -> float:
    bole = partial(cpu_seconds, sys.executable, "-m", "bole", BOLE_HOME=home, BOLE_RENDER="never")
    bole("topic", "add", "all", "--seed", seed, *(["--preset", preset] if preset else []))
    return bole("crawl", "all", "--delay", delay)


def by_scrapy(python: str, seed: str, home: str) -> float:
    spider = str(Path(__file__).with_name("scrapy_peer.py"))
    return cpu_seconds(
        python, "-m", "scrapy", "runspider", spider, "-a", f"seed={seed}", "-o", f"{home}/o.jsonl"
    )


def cost(crawl: Callable[[str, str], float], pages: list[str]) -> tuple[float, int]:
    """The CPU seconds, and how many pages were fetched: a topic may pass some over."""
    served.clear()
    with tempfile.TemporaryDirectory() as site, tempfile.TemporaryDirectory() as home:
        lay_out(pages, Path(site))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                return crawl(f"http://127.0.0.1:{server.server_port}/", home), len(served)
            finally:
                server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", default=sys.executable, help="a Python with Scrapy")
    parser.add_argument("--sets", nargs="+", default=["articles", "chinese", "nonarticle"])
    parser.add_argument("--delay", default="0.01", help="Bole's, in seconds")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--preset", help="Bole then judges each page and scores its links")
    options = parser.parse_args()
    pages = []
    for name in options.sets:
        with gzip.open(options.data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
            pages += [json.loads(line)["html"] for line in file]
    few = pages[:: len(pages) // FEW][:FEW]
    crawls = {
        "Bole": partial(by_bole, options.preset, options.delay),
        "Scrapy + readability + jieba": partial(by_scrapy, options.peer),
    }
    times: dict[str, list[float]] = {name: [] for name in crawls}
    for _ in range(options.runs):
        for name, crawl in crawls.items():
            (whole, fetched), (start, fetched_at_start) = cost(crawl, pages), cost(crawl, few)
            times[name].append(1000 * (whole - start) / (fetched - fetched_at_start))
    for name, runs in times.items():
        print(f"{name}: {median(runs):.1f} ms of CPU a page ({min(runs):.1f} to {max(runs):.1f})")
    ours, theirs = map(median, times.values())
    print(f"{theirs / ours:.1f} times cheaper, over {len(pages)} pages")


if __name__ == "__main__":
    main()
