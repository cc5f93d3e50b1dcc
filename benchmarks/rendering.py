"""What rendering costs on a mixed site: never, where it pays, and on every page.

    python benchmarks/rendering.py [--news 60] [--people 10]

The site is made up and served on loopback. Its news is plain, under a template with a script and an empty
box. Its roster is drawn by a script, five to a page, and so is each person's page.
CPU time includes the browser's, and the start of the command.
"""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from shared.fetch.site_rules import Rule
from shared.settings import Settings
from shared.store import sites, tables
from shared.store.database import Database

SCRIPT = """let turned = 0;
const show = (path) => fetch(path).then((reply) => reply.json()).then((markup) => (main.innerHTML = markup));
const turn = () => show("/api/roster/" + turned++);
if (location.pathname == "/roster") turn();
if (location.pathname.startsWith("/people/")) show("/api" + location.pathname);"""


def made_up_site(news: int, people: int) -> dict[str, str]:
    chance = random.Random(0)

    def prose() -> str:
        return f"<p>{' '.join(''.join(chance.choices('aeioubdklmnrst', k=6)) for _ in range(150))}.</p>"

    def page(body: str) -> str:
        return f'<title>Qinglan</title>{body}<div id="news-list"></div><script src="/site.js"></script>'

    def links(paths: list[str]) -> str:
        return "".join(f'<p><a href="{path}">{path}</a></p>' for path in paths)

    stories, persons = [f"/news/{n}" for n in range(news)], [f"/people/{n}" for n in range(people)]
    site = {"/site.js": SCRIPT, "/": page(prose() + links(["/roster", *stories]))}
    site["/roster"] = page(f'{prose()}<div id="main"></div><button onclick="turn()">Next page</button>')
    site |= {path: page(prose()) for path in stories} | {
        path: page('<div id="main"></div>') for path in persons
    }
    site |= {f"/api{path}": json.dumps(prose()) for path in persons}
    return site | {
        f"/api/roster/{n}": json.dumps(links(persons[5 * n :][:5])) for n in range(people // 5 + 1)
    }


def cpu_seconds(process: psutil.Popen) -> float:
    """Sampled, since nothing waits for a browser's processes."""
    spent: dict[int, float] = {}
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for each in process, *process.children(recursive=True):
                spent[each.pid] = sum(each.cpu_times()[:2])
        time.sleep(0.05)
    return sum(spent.values())


def crawl(seed: str, render: bool | None) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as home, Database(Settings(home=Path(home))) as database:
        with database.write() as connection:
            sites.keep(connection, Rule("127.0.0.1", render=render))
        bole, environment = [sys.executable, "-m", "bole"], os.environ | {"BOLE_HOME": home}
        subprocess.run([*bole, "topic", "add", "all", "--seed", seed], env=environment, capture_output=True)
        command = [*bole, "crawl", "all", "--delay", "0"]
        seconds = cpu_seconds(psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        with database.read() as connection:
            return len(connection.execute(tables.records.select()).all()), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", type=int, default=60)
    parser.add_argument("--people", type=int, default=10)
    site = made_up_site(**vars(parser.parse_args()))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in site else 404)
            self.send_header("Content-Type", "text/javascript" if self.path == "/site.js" else "text/html")
            self.end_headers()
            self.wfile.write(site.get(self.path, "").encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name, render in ("never", False), ("auto", None), ("every page", True):
            records, seconds = crawl(f"http://127.0.0.1:{server.server_port}/", render)
            print(f"{name}: {records} records, {seconds:.1f} s of CPU")
        server.shutdown()


if __name__ == "__main__":
    main()
