"""Breaks a running Bole again and again, then checks that nothing was lost and nothing hidden was shown.

    python -m benchmarks.faults [--mount | --disk FOLDER | --servers] [--browser] [--kills 20] [--seed 1]

During a crawl on loopback, with a curator editing and a searcher searching, each of the four processes is
killed --kills times, in an order and at moments that the seed fixes. In between, an import is stopped
while it holds its locks, and:

    by default      the index is deleted and damaged, and a limit on file size makes every write fail
    with --mount    the index is deleted and damaged, and the disk is filled: a tmpfs that it mounts, as root
    with --disk     the same, on a small file system of yours that nothing else needs meanwhile
    with --servers  PostgreSQL crashes and restarts, and one node of a two-node OpenSearch is killed
    with --browser  at the end, Chromium is killed while it draws a page

It starts every server itself, as the tests do. The exit status is 1 if a promise was broken.
"""

import argparse
import contextlib
import itertools
import json
import random
import resource
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil
import requests

from benchmarks import fault_disks
from benchmarks.fault_traffic import CURATOR, SECONDS, EndlessSite, Traffic
from shared.settings import SERVICES, Settings
from shared.store import tables
from shared.store.database import Database
from tests.support import stock
from tests.support.command import Bole, answers, eventually
from tests.support.holding import stopped_writer
from tests.support.ports import free_port
from tests.support.servers import OpenSearch, PostgreSQL
from tests.support.site import Site

OUTAGE_SECONDS = 3
REFUSED_EDITS = 8
PATIENCE_SECONDS = 300
Faults = dict[str, Callable[[], None]]
Outcome = dict[str, object]


class Installation:
    """The four processes, each started again as soon as it ends."""

    def __init__(self, bole: Bole, port: int) -> None:
        self._bole = bole
        self.urls = {service: f"http://127.0.0.1:{port + n}" for n, service in enumerate(SERVICES)}
        self._processes = {service: bole.start(service) for service in SERVICES}

    @property
    def process_groups(self) -> set[int]:
        """Each holds one of the four, and its workers."""
        return {process.pid for process in self._processes.values()}

    def monitor_blames_the_disk(self) -> bool:
        return 'bole_probe_up{subject="disk"} 0' in requests.get(f"{self.urls['monitor']}/metrics").text

    def monitor_page(self) -> str:
        return requests.get(self.urls["monitor"]).text

    def kill_the_browser(self) -> None:
        family = psutil.Process(self._processes["spider"].pid).children(recursive=True)
        next(each for each in family if "chrom" in each.name()).kill()

    def revive(self) -> None:
        for service, process in self._processes.items():
            if process.poll() is not None:
                self._processes[service] = self._bole.start(service)

    def await_service(self, service: str) -> None:
        eventually(lambda: answers(self.urls[service]), PATIENCE_SECONDS)

    def await_all(self) -> None:
        for service in SERVICES:
            self.await_service(service)

    def kill(self, service: str, seconds: float) -> None:
        """Once it has been at work for so long."""
        self.await_service(service)
        time.sleep(seconds)
        self._processes[service].kill()
        eventually(lambda: not answers(self.urls[service]))


def _await_refusals(traffic: Traffic) -> None:
    """Until the curator has been turned away often enough to prove that the fault bites."""
    enough = traffic.counts["edits turned away"] + REFUSED_EDITS
    eventually(lambda: traffic.counts["edits turned away"] >= enough, PATIENCE_SECONDS)


def refuse_writes(installation: Installation, traffic: Traffic) -> None:
    installation.await_all()
    fault_disks.limit_files(installation.process_groups, 0)
    _await_refusals(traffic)
    fault_disks.limit_files(installation.process_groups, resource.getrlimit(resource.RLIMIT_FSIZE)[0])


def fill_the_disk(
    installation: Installation, traffic: Traffic, ballast: Path, victims: Iterator[str]
) -> None:
    """The monitor must notice. Then a process is killed, and has to start on the full disk."""

    def take_what_was_freed() -> None:
        fault_disks.fill(ballast)

    installation.await_all()
    with repeating(take_what_was_freed, 0.05, traffic.broken):
        eventually(installation.monitor_blames_the_disk, PATIENCE_SECONDS)
        _await_refusals(traffic)
        installation.kill(victim := next(victims), 0)
        installation.await_service(victim)
    ballast.unlink()


def stop_an_import(installation: Installation, traffic: Traffic, settings: Settings) -> None:
    """The monitor must name it, searches must go on, and no edit may hang."""
    installation.await_all()
    with stopped_writer(settings) as process:
        eventually(lambda: f"(process {process.pid})" in installation.monitor_page(), PATIENCE_SECONDS)
        before = traffic.counts.copy()
        for kind in "searches answered", *["edits turned away"] * (not settings.database_url):
            eventually(lambda kind=kind: traffic.counts[kind] > before[kind] + 1, SECONDS)


def damage_the_index(database: Database, traffic: Traffic) -> None:
    """The middle of each large file is overwritten. A new index must come into use unasked."""

    def in_use() -> str:
        with database.read() as connection:
            return str(connection.execute(tables.installation.select()).one().generation)

    def overwrite(folder: Path) -> bool:
        with contextlib.suppress(FileNotFoundError):  # a merge has taken it
            for path in (*folder.glob("*.idx"), *folder.glob("*.term")):
                with path.open("r+b") as file:
                    file.seek(path.stat().st_size // 2)
                    file.write(b"\xff" * 16)
        return in_use() != folder.name

    folder = database.settings.home / "index" / in_use()
    eventually(partial(overwrite, folder), PATIENCE_SECONDS)
    answered = traffic.counts["searches answered"]
    eventually(lambda: traffic.counts["searches answered"] > answered, PATIENCE_SECONDS)


def kill_the_browser(installation: Installation, bole: Bole, site: Site, pages: EndlessSite) -> None:
    """The spider must start another, and come back to the page unasked."""
    installation.await_all()
    pages.while_drawing.append(installation.kill_the_browser)
    bole.run("topic", "add", "drawn", "--seed", f"{site.url}/drawn")
    eventually(lambda: not pages.while_drawing, PATIENCE_SECONDS)
    eventually(lambda: site.paths.count("/drawn.txt") > 1, PATIENCE_SECONDS)


def embedded_faults(
    installation: Installation, traffic: Traffic, database: Database, disk: Path | None
) -> Faults:
    faults: Faults = {
        "index deleted": partial(shutil.rmtree, database.settings.home / "index", ignore_errors=True),
        "index damaged": partial(damage_the_index, database, traffic),
    }
    if not disk:
        return faults | {"writes refused": partial(refuse_writes, installation, traffic)}
    victims = itertools.cycle(SERVICES)
    return faults | {"disk filled": partial(fill_the_disk, installation, traffic, disk / "ballast", victims)}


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
    eventually(lambda: len(traffic.hidden) > hidden and pages.highest_linked > linked, PATIENCE_SECONDS)


def audit(database: Database, bole: Bole, traffic: Traffic, titles: list[str]) -> list[str]:
    """The broken promises."""

    def stored() -> Counter[str]:
        return Counter(page.title for record in stock.every_record(database) for page in record.pages)

    expected = Counter(titles)
    with contextlib.suppress(AssertionError):
        eventually(lambda: not expected - stored(), PATIENCE_SECONDS)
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
    broken += (f"process-{n}.log has a traceback" for n, log in enumerate(bole.logs()) if "Traceback" in log)
    return broken


def run(
    folder: Path,
    *,
    kills: int,
    seed: int,
    servers: bool = False,
    browser: bool = False,
    disk: Path | None = None,
) -> Outcome:
    """The logs go in `folder`. So does the data, unless there is a `disk` to fill."""
    chance, home, port = random.Random(seed), (disk or folder) / "home", free_port(len(SERVICES))
    home.mkdir()
    with contextlib.ExitStack() as stack:
        places: dict[str, str] = {}
        faults = server_faults(stack, places) if servers else {}
        site, pages = stack.enter_context(contextlib.closing(Site())), EndlessSite()
        site.otherwise = pages
        bole = stack.enter_context(contextlib.closing(Bole(folder)))
        bole.set(**places, home=home, port=port, crawl_delay=0.1, language="en")
        bole.set(probe_seconds=5, recheck_seconds=2, min_free_mb=32)
        database = stack.enter_context(Database(Settings(home=home, **places)))
        stock.add_account(database, CURATOR.partition("@")[0])
        bole.run("topic", "add", "all", "--seed", site.url, "--budget", 10**6)

        installation = Installation(bole, port)
        traffic = Traffic(installation.urls["frontend"], installation.urls["admin"], seed)
        stack.enter_context(repeating(installation.revive, 0.1, traffic.broken))
        installation.await_service("admin")
        traffic.sign_in()
        faults = faults or embedded_faults(installation, traffic, database, disk)
        faults["import stopped"] = partial(stop_an_import, installation, traffic, database.settings)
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
        titles = [f"Page {number}" for number in range(pages.highest_linked + 1)]
        if browser:
            plan.append(("browser killed", partial(kill_the_browser, installation, bole, site, pages)))
            plan[-1][1]()
        broken = traffic.broken + audit(database, bole, traffic, titles + ["Drawn"] * browser)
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
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--mount", action="store_true")
    kind.add_argument("--disk", type=Path, metavar="FOLDER")
    kind.add_argument("--servers", action="store_true")
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it still stops and unmounts all
    folder = Path(tempfile.mkdtemp(prefix="bole-faults-"))
    with contextlib.ExitStack() as stack:
        disk = None
        try:
            if given.mount:
                disk = stack.enter_context(fault_disks.mounted(folder / "disk"))
            elif given.disk:
                disk = stack.enter_context(fault_disks.borrowed(given.disk.absolute()))
        except fault_disks.NoSmallDisk as error:
            shutil.rmtree(folder)
            sys.exit(str(error))
        outcome = run(
            folder,
            kills=given.kills,
            seed=given.seed,
            servers=given.servers,
            browser=given.browser,
            disk=disk,
        )
    print(json.dumps(outcome, indent=2))
    if outcome["broken"]:
        sys.exit(f"The processes' logs are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
