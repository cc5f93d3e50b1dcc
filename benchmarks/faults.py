"""Breaks a running Bole again and again, then checks that nothing was lost and nothing hidden was shown.

    python -m benchmarks.faults [--servers] [--kills 20] [--seed 1]

During a crawl on loopback, with a curator editing and a searcher searching, each of the four processes is
killed --kills times, in an order and at moments that the seed fixes. In between:

    by default      the index folder is deleted, and every write to a file fails, as on a full disk
    with --servers  PostgreSQL crashes and restarts, and one node of a two-node OpenSearch is killed

It starts every server itself, as the tests do. The exit status is 1 if a promise was broken.
"""

import argparse
import contextlib
import json
import os
import random
import resource
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import requests

from benchmarks.fault_traffic import CURATOR, EndlessSite, Traffic
from shared.settings import SERVICES, Settings
from shared.store.database import Database
from tests.support import stock
from tests.support.command import Bole, eventually
from tests.support.ports import free_port
from tests.support.servers import OpenSearch, PostgreSQL
from tests.support.site import Site

OUTAGE_SECONDS = 3
REFUSED_EDITS = 8
SETTLE_SECONDS = 300
Faults = dict[str, Callable[[], None]]


class Installation:
    """The four processes, each started again as soon as it ends."""

    def __init__(self, bole: Bole, port: int) -> None:
        self._bole = bole
        self.urls = {service: f"http://127.0.0.1:{port + n}" for n, service in enumerate(SERVICES)}
        self._processes = {service: bole.start(service) for service in SERVICES}

    def revive(self) -> None:
        for service, process in self._processes.items():
            if process.poll() is not None:
                self._processes[service] = self._bole.start(service)

    def await_service(self, service: str) -> None:
        eventually(lambda: requests.get(f"{self.urls[service]}/healthz").ok, SETTLE_SECONDS)

    def kill(self, service: str, seconds: float) -> None:
        """Once it has been at work for so long."""
        self.await_service(service)
        time.sleep(seconds)
        self._processes[service].kill()
        eventually(lambda: not _answers(self.urls[service]))

    def limit_files(self, size: int) -> None:
        """Of the four and their workers. Unlike a small disk to fill, this takes no privilege."""
        groups = {process.pid for process in self._processes.values()}
        _soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        for pid in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
            with contextlib.suppress(ProcessLookupError):
                if os.getpgid(pid) in groups:
                    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, hard))


def _answers(url: str) -> bool:
    with contextlib.suppress(requests.RequestException):
        return requests.get(f"{url}/healthz").ok
    return False


def embedded_faults(installation: Installation, traffic: Traffic, home: Path) -> Faults:
    def refuse_writes() -> None:
        """Until the curator has been turned away often enough to prove that it bites."""
        for service in SERVICES:
            installation.await_service(service)
        enough = traffic.counts["edits turned away"] + REFUSED_EDITS
        installation.limit_files(0)
        eventually(lambda: traffic.counts["edits turned away"] >= enough, SETTLE_SECONDS)
        installation.limit_files(resource.getrlimit(resource.RLIMIT_FSIZE)[0])

    return {
        "index deleted": lambda: shutil.rmtree(home / "index", ignore_errors=True),
        "writes refused": refuse_writes,
    }


def server_faults(stack: contextlib.ExitStack, settings: dict[str, str]) -> Faults:
    database, first = PostgreSQL(stack), OpenSearch(stack)
    second = OpenSearch(stack, joins=first)
    first.await_health("green", nodes=2)
    settings |= {"database_url": database.url, "search_url": first.url}

    def crash_postgresql() -> None:
        database.stop()
        time.sleep(OUTAGE_SECONDS)
        database.start()

    def kill_a_node() -> None:
        first.await_health("green", nodes=2)  # so that every shard has its replica
        second.stop()
        time.sleep(OUTAGE_SECONDS)
        second.start()

    return {"PostgreSQL crashed": crash_postgresql, "search node killed": kill_a_node}


@contextlib.contextmanager
def repeating(work: Callable[[], None], pause: float, broken: list[str]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        try:
            while not stop.wait(pause):
                work()
        except Exception as error:
            broken.append(f"{work.__name__} failed: {error!r}")

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def await_progress(traffic: Traffic, pages: EndlessSite) -> None:
    """So that each fault meets a Bole that has come back from the one before, and is at work."""
    hidden, linked = len(traffic.hidden), pages.highest_linked
    eventually(lambda: len(traffic.hidden) > hidden and pages.highest_linked > linked, SETTLE_SECONDS)


def audit(database: Database, bole: Bole, traffic: Traffic, page_count: int) -> list[str]:
    """The broken promises."""

    def stored() -> Counter[str]:
        return Counter(page.title for record in stock.every_record(database) for page in record.pages)

    expected = Counter(f"Page {number}" for number in range(page_count))
    with contextlib.suppress(AssertionError):
        eventually(lambda: not expected - stored(), SETTLE_SECONDS)
    found, pages = {record.id: record for record in stock.every_record(database)}, stored()
    broken = [f"{title} is stored {pages[title]} times" for title in expected | pages if pages[title] != 1]
    for record_id, title in traffic.entered.items():
        if record_id not in found or found[record_id].title != title:
            broken.append(f"the typed record {record_id} is lost")
    for record_id in traffic.hidden:
        if record_id not in found or found[record_id].status != "hidden":
            broken.append(f"the hiding of {record_id} is lost")
    try:
        bole.run("check")
    except AssertionError as error:
        broken.append(f"bole check: {error}")
    return broken


def run(*, servers: bool, kills: int, seed: int, folder: Path) -> dict[str, object]:
    chance, home, port = random.Random(seed), folder / "home", free_port(len(SERVICES))
    home.mkdir()
    with contextlib.ExitStack() as stack:
        places: dict[str, str] = {}
        faults = server_faults(stack, places) if servers else {}
        site, pages = stack.enter_context(contextlib.closing(Site())), EndlessSite()
        site.otherwise = pages
        bole = stack.enter_context(contextlib.closing(Bole(folder)))
        bole.set(**places, port=port, crawl_delay=0.1, probe_seconds=5, language="en")
        database = stack.enter_context(Database(Settings(home=home, **places)))
        stock.add_account(database, CURATOR.partition("@")[0])
        bole.run("topic", "add", "all", "--seed", site.url, "--budget", 10**6)

        installation = Installation(bole, port)
        traffic = Traffic(installation.urls["frontend"], installation.urls["admin"], seed)
        stack.enter_context(repeating(installation.revive, 0.1, traffic.broken))
        installation.await_service("admin")
        traffic.sign_in()
        faults = faults or embedded_faults(installation, traffic, home)
        plan = [*faults.items()] * max(1, kills // 5) + [
            (f"{service} killed", partial(installation.kill, service, chance.uniform(0, 1)))
            for service in SERVICES * kills
        ]
        chance.shuffle(plan)
        with repeating(traffic.edit, 0.05, traffic.broken), repeating(traffic.search, 0.02, traffic.broken):
            for number, (name, inflict) in enumerate(plan, 1):
                await_progress(traffic, pages)
                print(f"{number}/{len(plan)} {name}", file=sys.stderr)
                inflict()
        pages.end()
        broken = traffic.broken + audit(database, bole, traffic, pages.highest_linked + 1)
    return {
        "faults": Counter(name for name, _inflict in plan),
        "pages": pages.highest_linked + 1,
        "typed": len(traffic.entered),
        "hidden": len(traffic.hidden),
        **traffic.counts,
        "broken": broken,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--servers", action="store_true")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    folder = Path(tempfile.mkdtemp(prefix="bole-faults-"))
    outcome = run(**vars(parser.parse_args()), folder=folder)
    print(json.dumps(outcome, indent=2))
    if outcome["broken"]:
        sys.exit(f"The processes' logs are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
