"""All that the monitor remembers. It is one file of its own, since the database may be what has failed."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from monitor.findings import Trouble, Words, kind_of
from monitor.history import Track
from shared.i18n import _
from shared.private_files import write_privately
from shared.settings import Service

log = logging.getLogger(__name__)

EVERYTHING = "all"  # as the subject of a silence


class Incident(BaseModel):
    key: str = Field(default_factory=lambda: secrets.token_hex(16))  # the secret in its mail's link
    subject: str
    trouble: Trouble
    evidence: Words | None
    affected: list[str] = []
    started_at: float
    good_at: float | None = None  # the last good probe before it
    recovered_at: float | None = None
    good_rounds: int = 0
    is_open: bool = True
    is_flapping: bool = False
    mailed_at: float | None = None
    acknowledged_by: str | None = None


class Silence(BaseModel):
    until: float
    by: str


class Alert(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    incident_key: str
    subject: str
    body: str
    written_at: float
    reached: list[str] = []  # the recipients who have it already
    retry_at: float = 0


class State(BaseModel):
    probed_at: float | None = None
    addresses: dict[Service, str] = {}  # so that `bole status` finds what was started with `--port`
    tracks: dict[str, Track] = {}
    incidents: list[Incident] = []  # oldest first
    silences: dict[str, Silence] = {}
    unsent: list[Alert] = []
    mail_fault: str | None = None
    heartbeat_fault: str | None = None
    spiders: list[str] = []
    admins: list[str] = []

    @property
    def open_incidents(self) -> list[Incident]:
        return [incident for incident in self.incidents if incident.is_open]

    def silenced_until(self, subject: str, now: float) -> float | None:
        silences = (self.silences.get(each) for each in (subject, kind_of(subject), EVERYTHING))
        return max((each.until for each in silences if each and each.until > now), default=None)


class StateFile:
    """The monitor and the command both change it. While the disk is full, the state lives on in memory."""

    def __init__(self, home: Path) -> None:
        self.fault: OSError | None = None  # of the last write
        self.path = home / "monitor.json"
        self._saved = b""
        self._state = State()
        self._mutex = threading.Lock()

    def read(self) -> State:
        """Not to be changed: that is what `changing` is for."""
        with self._mutex:
            return self._current()

    @contextlib.contextmanager
    def changing(self) -> Iterator[State]:
        with self._mutex, contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):  # then the write fails too, and says so
                held.enter_context(FileLock(self.path.with_suffix(".lock")))
            state = self._current().model_copy(deep=True)
            yield state
            self._state = state
            self._save(state.model_dump_json().encode())

    def _current(self) -> State:
        try:
            found = self.path.read_bytes()
        except OSError:
            return self._state
        if found != self._saved:
            self._saved = found
            try:
                self._state = State.model_validate_json(found)
            except ValidationError:
                log.error(_("{file} is damaged, and will be written anew.", file=self.path))
        return self._state

    def _save(self, content: bytes) -> None:
        try:
            write_privately(self.path, content)
        except OSError as error:
            if not self.fault:
                log.error(_("Can't write {file}: {cause}", file=self.path, cause=error.strerror))
            self.fault = error
        else:
            self._saved, self.fault = content, None
