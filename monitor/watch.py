"""The monitor at work: a round at start and then on a schedule, and the mail that each calls for."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime

from filelock import FileLock, Timeout

from monitor import alerts, delivery, findings, incidents
from monitor.probe_round import MOST_LOOKS, ProbeRound
from monitor.state import Incident, State, StateFile
from shared import deadline
from shared.errors import BoleError
from shared.i18n import _
from shared.scheduling import Scheduler
from shared.settings import SERVICES, Settings
from shared.store.database import Database

log = logging.getLogger(__name__)

RETRY_MAIL_SECONDS = 60
STOP_SECONDS = 10  # for a mail that is on its way to be noted as sent


class Watch:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings, passive=True)
        self.file = StateFile(settings.home)
        self._stop = threading.Event()
        self._delivering = threading.Lock()
        self._alive_at = time.monotonic()

    @property
    def is_late(self) -> bool:
        return time.monotonic() - self._alive_at > overdue_seconds(self.settings)

    def run_round(self) -> None:
        probe_round = ProbeRound(self.database, self.file.read())
        found, now = probe_round.confirmed(self._stop), time.time()
        if self._stop.is_set():  # the others may be stopping with us
            return
        with self.file.changing() as state:
            state.spiders, state.admins = probe_round.contacts.spiders, probe_round.contacts.admins
            state.addresses = {each: self.settings.url_of(each) for each in SERVICES}
            known = {incident.key for incident in state.incidents}
            ended = incidents.take_in(state, found, self.settings, now)
            _log_news(ended, [each for each in state.open_incidents if each.key not in known])
            self._write_alerts(state, ended + state.open_incidents, now)
        self._alive_at = time.monotonic()
        self.deliver()
        delivery.beat(self.file, self.settings)

    def deliver(self) -> None:
        with self._delivering:
            if not self._stop.is_set():
                delivery.deliver(self.file, self.settings)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        scheduler = Scheduler()
        every = self.settings.probe_seconds
        scheduler.add_job(self.run_round, "interval", seconds=every, next_run_time=datetime.now(UTC))
        scheduler.add_job(self.deliver, "interval", seconds=RETRY_MAIL_SECONDS)
        with self._alone():
            scheduler.start()
            try:
                yield
            finally:
                self._stop.set()
                with contextlib.suppress(TimeoutError):
                    deadline.begin(scheduler.shutdown).result(STOP_SECONDS)

    def _write_alerts(self, state: State, current: list[Incident], now: float) -> None:
        if alerts.recipients(self.settings, state.admins):
            for incident in current:
                if news := incidents.news_of(incident, state, self.settings, now):
                    delivery.enqueue(state, alerts.write(news, incident, self.settings, now))
                    incident.mailed_at = now

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """Two monitors on one state would each send its mail."""
        with contextlib.ExitStack() as held:
            try:
                held.enter_context(FileLock(self.settings.home / "monitor-running.lock", blocking=False))
            except Timeout:
                raise BoleError(_("A monitor is already running on this data folder.")) from None
            yield


def _log_news(ended: list[Incident], begun: list[Incident]) -> None:
    for incident in ended:
        log.info("%s", findings.recovery(incident.subject))
    for incident in begun:
        log.error("%s. %s", findings.headline(incident.subject, incident.trouble), incident.evidence)


def overdue_seconds(settings: Settings) -> float:
    """After this long without a round, the monitor is dead or stuck."""
    longest_round = MOST_LOOKS * (settings.probe_deadline_seconds + settings.recheck_seconds)
    return 2 * settings.probe_seconds + longest_round
