"""How many of the first 150 pages that the `talent` preset fetches are people's own, beside breadth-first.

    python benchmarks/crawl_focus.py PAGES.jsonl.gz SEED...

Each line of PAGES has `url`, `html` and `label`, as in CMU's WebKB. A proxy on loopback answers for every
address, so nothing leaves the machine. Addresses that the set lacks answer 404, and aren't counted.
The second figure is with the links to rosters cut from the seed and the pages that it links to.
"""

import gzip
import json
import re
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from shared.fetch.urls import joined, normalise
from shared.settings import Settings
from shared.store import topics
from shared.store.database import Database
from shared.topic.topic import Preset, Seed, Topic
from spider.crawler import Crawler, CrawlJob

BUDGET = 150
HREF = re.compile(r"""(?i)\bhref\s*=\s*["']?([^"'\s>]+)""")
PEOPLE = {"faculty", "staff", "student"}


def labels_fetched(pages: dict[str | None, dict[str, str]], seed: str, preset: Preset | None) -> list[str]:
    labels: list[str] = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = pages.get(self.path)
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            if page:
                labels.append(page["label"])
                self.wfile.write(page["html"].encode(errors="replace"))

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        settings = Settings(
            home=Path(home),
            database_url=None,
            proxy=address,
            allow_private=["*"],
            crawl_delay=0,
            render="never",
        )
        with Database(settings) as database:
            with database.write() as connection:
                topic = topics.add(connection, Topic(name="people", preset=preset, seeds=(Seed(seed),)))
            crawler = Crawler(database, CrawlJob(topic.id))
            with crawler.running():
                while len(labels) < BUDGET and crawler.step():
                    pass
        proxy.shutdown()
    return labels[:BUDGET]


def without_menus(pages: dict[str | None, dict[str, str]], seed: str) -> dict[str | None, dict[str, str]]:
    def targets(url: str) -> set[str | None]:
        return {joined(url, found[1]) for found in HREF.finditer(pages[url]["html"])} & pages.keys()

    def is_roster(url: str | None) -> bool:
        return bool(
            url in pages and url and sum(pages[each]["label"] in PEOPLE for each in targets(url)) >= 10
        )

    def cut(url: str) -> dict[str, str]:
        markup = HREF.sub(lambda found: found[0] * (not is_roster(joined(url, found[1]))), pages[url]["html"])
        return pages[url] | {"html": markup}

    return pages | {url: cut(url) for url in {seed, *targets(seed)} if url}


def main(path: str, *seeds: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        pages = {normalise(page["url"]): page for page in map(json.loads, file)}
    for seed in seeds:
        runs = {
            "talent": (pages, "talent"),
            "without menus": (without_menus(pages, normalise(seed) or seed), "talent"),
            "breadth-first": (pages, None),
        }
        found = {name: labels_fetched(site, seed, preset) for name, (site, preset) in runs.items()}
        print(seed, *(f"{name}: {sum(map(PEOPLE.__contains__, labels))}" for name, labels in found.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
