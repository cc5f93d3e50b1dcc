"""The demo: a made-up university's site, served on loopback and really crawled."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from flask import Flask, Response, render_template, send_from_directory

from shared.settings import default_home
from shared.store import topics
from shared.store.database import Database
from shared.topic.keywords import preset_keywords
from shared.topic.topic import Seed, Topic
from shared.web.serving import listen, serving

SITE = Path(__file__).parent / "site"
QUERIES = ("固态电池", "machine learning", "合同")
_HARMLESS = {"BOLE_LANGUAGE", "BOLE_PORT", "BOLE_LISTEN", "BOLE_RATE_LIMIT", "BOLE_PROBE_SECONDS"}


def enter() -> None:
    """Point this process, and those it starts, away from the user's own data, database and search server."""
    home = default_home().absolute()
    for name in list(os.environ):
        if name.upper().startswith("BOLE_") and name not in _HARMLESS:
            del os.environ[name]
    os.environ["BOLE_HOME"] = f"{home}-demo"


def create_app() -> Flask:
    """Each page in `site` is a template that extends one in `frames`."""
    app = Flask(__name__, static_folder=None, template_folder=SITE.parent)
    pages = {path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html")}

    @app.get("/")
    @app.get("/<path:name>")
    def file(name: str = "index.html") -> Response | str:
        return render_template(f"site/{name}") if name in pages else send_from_directory(SITE, name)

    return app


@contextlib.contextmanager
def site(port: int) -> Iterator[str]:
    """Serve the site, and yield its address."""
    with serving(create_app(), listen("127.0.0.1", port)):
        yield f"http://127.0.0.1:{port}/"


def add_topics(database: Database, address: str) -> None:
    wanted = [
        Topic(name="people", preset="talent", seeds=(Seed(address),), delay=0.05),
        Topic(
            name="law",
            preset="legal",
            keywords=preset_keywords("legal"),
            seeds=(Seed(f"{address}law/index.html"),),
            delay=0.05,
        ),
    ]
    with database.write() as connection:
        present = {topic.name: topic for topic in topics.every(connection)}
        for topic in wanted:
            old = present.get(topic.name)
            if old and old.seeds[:1] == topic.seeds:
                continue
            if old:  # the site was on another port last time
                topics.remove(connection, old, with_records=True)
            topics.add(connection, topic)
