"""One uploaded file on its way from preview to import. A large one takes minutes, so it has a thread."""

import io
import logging
import secrets
import threading
from collections.abc import Callable
from typing import Literal

from werkzeug.datastructures import FileStorage

from shared import i18n
from shared.errors import BoleError
from shared.exchange import importing
from shared.exchange.columns import Choices
from shared.exchange.findings import Findings
from shared.exchange.plans import author_for
from shared.exchange.staging import Stage
from shared.exchange.tally import Tally
from shared.i18n import _
from shared.index.indexer import Index
from shared.tabular.files import JSON_SUFFIXES, on_disk
from shared.text.storable import storable

log = logging.getLogger(__name__)

State = Literal["checking", "ready", "importing", "done", "failed"]
KEPT_SECONDS = 3600
_MOST_BYTES = 400_000_000  # of all waiting uploads; past it the oldest go
_QUICK_SECONDS = 3  # work that ends this soon needs no progress page


class ImportJob:
    """The file may hold private columns, so it waits in memory, and is on disk only while it is read."""

    def __init__(self, index: Index, account: str, upload: FileStorage) -> None:
        self.token = secrets.token_hex(12)
        self.account = account
        self.name: str = storable(upload.filename or "")[-120:]
        self.state: State = "ready"
        self.choices: Choices = {}
        self.findings = Findings()
        self.tally = Tally()
        self.error = ""
        self.done, self.total = 0, 0
        self._index = index
        self._stage = Stage()
        self._busy = threading.Lock()
        self._upload = upload.read()

    @property
    def size(self) -> int:
        return len(self._upload)

    def check(self, choices: Choices) -> None:
        self._start("checking", lambda: self._check(choices))

    def carry_out(self) -> None:
        self._start("importing", self._import)

    def discard(self) -> None:
        """Waits for work that is under way."""
        with self._busy:
            self.state = "failed"
            self._release()

    def _start(self, state: State, work: Callable[[], State]) -> None:
        if not self._busy.acquire(blocking=False):  # a second click
            return
        if self.state != "ready":
            self._busy.release()
            return
        self.state, self.done, self.total = state, 0, 0
        thread = threading.Thread(target=self._run, args=(work, i18n.current_language()), daemon=True)
        thread.start()
        thread.join(_QUICK_SECONDS)

    def _run(self, work: Callable[[], State], language: str) -> None:
        i18n.choose_language(language)
        state: State = "failed"
        try:
            state = work()
        except BoleError as error:
            self.error = str(error)
        except Exception:
            log.exception("An import failed")
            self.error = _("Something went wrong on our side. It has been logged.")
        finally:
            if state != "ready":
                self._release()
            self.state = state
            self._busy.release()

    def _check(self, choices: Choices) -> State:
        self._stage.close()
        self._stage, self.choices = Stage(), choices
        suffix = ".jsonl" if self.name.lower().endswith(JSON_SUFFIXES) else ""
        with on_disk(io.BytesIO(self._upload), suffix) as path:
            importing.stage_file(self._stage, path, choices, self._advance, author_for(self.account))
        self.findings, self.done, self.total = self._stage.findings, 0, self._stage.count
        self.tally = importing.preview(self._index.database, self._stage, self._advance)
        return "ready"

    def _import(self) -> State:
        database, self.total = self._index.database, self._stage.count
        self.tally = importing.write(database, self._stage, self._advance, author_for(self.account))
        importing.log(database, self.account, self.name, self.tally)
        self._index.nudge()
        return "done"

    def _advance(self, steps: int) -> None:
        self.done += steps

    def _release(self) -> None:
        self._stage.close()
        self._upload = b""


class ImportJobs:
    """The jobs of one admin process. Each is forgotten after `KEPT_SECONDS`."""

    def __init__(self) -> None:
        self._by_token: dict[str, ImportJob] = {}

    def add(self, job: ImportJob) -> None:
        earlier = list(self._by_token.values())
        self._by_token[job.token] = job
        size = job.size + sum(each.size for each in earlier)
        for old in earlier:
            if old.state == "ready" and size > _MOST_BYTES:
                size -= old.size
                self.drop(old.token)
        timer = threading.Timer(KEPT_SECONDS, self.drop, [job.token])
        timer.daemon = True
        timer.start()

    def get(self, token: str, account: str) -> ImportJob | None:
        job = self._by_token.get(token)
        return job if job and job.account == account else None

    def drop(self, token: str) -> None:
        if job := self._by_token.get(token):
            job.discard()
            self._by_token.pop(token, None)
