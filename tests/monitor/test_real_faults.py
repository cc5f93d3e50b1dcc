"""Real processes, real faults and real mail servers: one alert and one recovery for each fault."""

import contextlib
import json
import signal
import sqlite3
import time

import pytest
import requests

from monitor.state import StateFile
from shared.settings import Settings
from shared.store import tables
from shared.store.database import Database
from tests.support import stock
from tests.support.command import Bole, eventually
from tests.support.mailbox import Mailbox
from tests.support.ports import free_port
from tests.support.relay import Relay
from tests.support.secure_mailbox import SecureMailbox
from tests.support.site import page

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


class Monitor:
    """With a data folder and a mail server of its own, so that several can watch one installation."""

    def __init__(self, folder, environment, mailbox, stack):
        folder.mkdir()
        self.bole, self.mailbox = stack.enter_context(contextlib.closing(Bole(folder))), mailbox
        self.bole.environment = environment | {"BOLE_HOME": str(folder)}
        self.bole.set(**getattr(mailbox, "settings", {"smtp_url": mailbox.url}), alert_to="ops@bole.example")
        self.state = StateFile(folder).read
        stack.callback(mailbox.stop)
        mailbox.start()
        self.start()

    def start(self):
        self.process = self.bole.start("monitor", "--port", free_port())


def finish_a_round(*monitors):
    """And send its mail, so that one too many would be seen."""
    since = time.time()
    for each in monitors:
        eventually(lambda: (each.state().probed_at or 0) > since and not each.state().unsent)  # noqa: B023


def test_each_fault_is_one_alert_and_one_recovery(bole, site, search_server, tmp_path, request):
    stack = contextlib.ExitStack()
    request.addfinalizer(stack.close)
    engine, port, home = Relay(search_server["search_url"]), free_port(4), tmp_path / "home"
    stack.callback(engine.stop)
    bole.set(
        **search_server | {"search_url": engine.url},
        database_url=f"sqlite:///{home}/bole.db", port=port, members_only=True, rate_limit=1,
        probe_seconds=0.5, recheck_seconds=1, probe_deadline_seconds=4, stuck_seconds=4, min_free_mb=0,
    )  # fmt: skip
    database = stack.enter_context(Database(Settings(home=home)))
    stock.add(database, kelp="Kelp farming")
    processes = {name: bole.start(name) for name in ("frontend", "admin", "spider")}
    eventually(lambda: requests.get(f"http://127.0.0.1:{port}/healthz", headers={"Bole-Probe": ""}).ok)
    for each in processes.values():
        eventually(lambda: each.poll() is not None or "Listening" in each.log())  # noqa: B023
        assert each.poll() is None, each.log()
    mailboxes = Mailbox(), SecureMailbox(tmp_path, implicit=True), SecureMailbox(tmp_path, implicit=False)
    monitors = [
        Monitor(tmp_path / f"m{n}", bole.environment, each, stack) for n, each in enumerate(mailboxes)
    ]
    undisturbed, restarted, without_mail = monitors
    finish_a_round(*monitors)

    @contextlib.contextmanager
    def killed_frontend():
        processes["frontend"].kill()
        yield
        first, *_others = json.loads(bole.run("status", "--json", status=1).stdout)["subjects"]
        assert (first["subject"], first["level"]) == ("frontend", "down")
        bole.start("frontend")

    @contextlib.contextmanager
    def frozen_admin():
        processes["admin"].send_signal(signal.SIGSTOP)
        yield
        processes["admin"].send_signal(signal.SIGCONT)

    @contextlib.contextmanager
    def locked_database():
        site.pages["/"] = page("Work that is due")
        bole.run("topic", "add", "all", "--seed", site.url)
        with contextlib.closing(sqlite3.connect(home / "bole.db", timeout=60)) as hog:
            hog.execute("BEGIN IMMEDIATE")
            yield

    @contextlib.contextmanager
    def stopped_engine():
        engine.stop()
        stock.add(database, dulse="Dulse farming")
        with database.write() as connection:  # the index lags too, and the frontend can't search
            connection.execute(tables.outbox.update().values(queued_at=0))
        yield
        engine.start()

    for fault, alert, evidence, recovery in [
        (
            killed_frontend,
            "The frontend process is down",
            "takes no connections",
            "The frontend process is back",
        ),
        (frozen_admin, "The admin process does not answer", "within 4 seconds", "The admin process is back"),
        (locked_database, "The database is locked", "does not let go", "The database is back"),
        (stopped_engine, "The search engine is down", engine.url, "The search engine is back"),
    ]:
        without_mail.mailbox.stop()
        with fault():
            eventually(lambda: restarted.mailbox and not restarted.state().unsent)
            restarted.process.kill()
            restarted.process.wait()
            restarted.start()
            eventually(lambda: without_mail.state().mail_fault)
            without_mail.mailbox.start()
            finish_a_round(restarted)
            eventually(lambda: undisturbed.mailbox and without_mail.mailbox)
        eventually(lambda: all(len(each.mailbox) > 1 for each in monitors))
        finish_a_round(*monitors)
        for each in monitors:
            assert [message["Subject"] for message in each.mailbox] == [
                f"[Bole] Alert: {alert}",
                f"[Bole] Recovered: {recovery}",
            ]
            assert all(
                words in each.mailbox[0].get_content() for words in (evidence, "Since:", "What to try:")
            )
            each.mailbox.clear()
    assert "Everything is working" in bole.run("status").stdout
    assert not any("Traceback" in each.process.log() for each in monitors)
