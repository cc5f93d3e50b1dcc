"""The demo: a made-up university's site, served on loopback and really crawled."""

import contextlib
import logging
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sql
from flask import Flask, Response, render_template, send_from_directory

from bole.serving import listen, serving
from shared.errors import BoleError
from shared.home import default_home
from shared.i18n import _
from shared.store import records, tables, topics
from shared.store.database import Database
from shared.topic.keywords import preset_keywords
from shared.topic.topic import Seed, Topic

SITE = Path(__file__).parent / "site"
SCAN = "law/scanned-judgment.pdf"  # no page links to it, since its errors must not be learnt from
QUERIES = ("做固态电池的博导，副教授以上", "law professor", "machine learning", "合同")
_HARMLESS = {
    "BOLE_LANGUAGE",
    "BOLE_PORT",
    "BOLE_LISTEN",
    "BOLE_RATE_LIMIT",
    "BOLE_PROBE_SECONDS",
    "BOLE_MEANING_MODEL",
}
log = logging.getLogger(__name__)

_UNFINISHED = sql.select(tables.addresses.c.id).where(
    tables.addresses.c.state.in_(["waiting", "in_progress"])
)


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


# Gives the demo a lexicon, so that its terms and proofreading pages have something to show.


def mine_after_the_crawl(database: Database, stop: threading.Event) -> None:
    from shared.lexicon import builds
    from shared.mining import building

    try:
        while not _has_crawled(database):
            if stop.wait(1):
                return
        with database.read() as connection:
            if builds.current(connection):
                return
        building.build(database)
        log.info(_("The demo's lexicon is built."))
    except BoleError as error:
        log.warning("%s", error)


def _has_crawled(database: Database) -> bool:
    with database.read() as connection:
        return records.any_exist(connection) and connection.scalar(_UNFINISHED.limit(1)) is None
