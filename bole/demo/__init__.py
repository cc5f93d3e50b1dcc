"""The demo: a made-up university's site, served on loopback and really crawled."""

import contextlib
import os
import socket
from collections.abc import Iterator
from pathlib import Path

from flask import Flask, Response

from shared.settings import default_home
from shared.store import topics
from shared.store.database import Database
from shared.topic.keywords import preset_keywords
from shared.topic.topic import Seed, Topic
from shared.web.serving import serving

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


@contextlib.contextmanager
def site(listener: socket.socket) -> Iterator[str]:
    """Serve the site, and yield its address."""
    app = Flask(__name__, static_folder=SITE, static_url_path="")

    @app.get("/")
    def home() -> Response:
        return app.send_static_file("index.html")

    with serving(app, listener):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"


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
