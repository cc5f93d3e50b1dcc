"""One round of probes: all at once, each with a deadline, and again while a failure may be a blip."""

import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from monitor import inspection, probes
from monitor.findings import Finding, Trouble, Words, kind_of
from monitor.inspection import Contacts
from monitor.state import Incident, State
from shared import deadline
from shared.i18n import N_
from shared.settings import SERVICES, Settings
from shared.store.database import Database

T = TypeVar("T")
_Pending = dict[str, tuple[str, Future[probes.Answer]]]  # by subject: its address, and the answer to come
RECHECKS = 4  # within `recheck_seconds`
MOST_LOOKS = 3 * RECHECKS  # a round ends, even if something new fails at each look
_OF_PROCESSES: set[Trouble] = {"gone", "frozen", "stuck", "no_database", "no_search"}
# The deepest cause first. A process that finds the database dead at its start ends.
_EXPLAINS: dict[Trouble, set[Trouble]] = {
    "full_disk": _OF_PROCESSES | {"database", "search", "lag", "failures"},
    "database": _OF_PROCESSES | {"search", "lag", "failures"},
    "erasure_key": {"stuck"},
    "locked": {"stuck", "lag"},
    "search": {"no_search", "frozen", "lag"},
    "proxy": {"cut_off"},
    "frozen": {"stuck", "lag"},  # it may hold a lock that the others wait for
    "stuck": {"lag"},
    "gone": {"lag"},
}
RESTART_SECONDS = 60  # that processes get to come back, after the database has


class ProbeRound:
    def __init__(self, database: Database, state: State) -> None:
        self.contacts = Contacts(state.spiders, state.admins)
        self._database = database
        self._settings = database.settings
        self._state = state

    def confirmed(self, stop: threading.Event) -> dict[str, Finding]:
        """Left out is what could not be checked, is still starting, or may have had a mere blip."""
        patience, since = self._settings.recheck_seconds, dict[str, float]()
        known = {incident.subject for incident in self._state.open_incidents}
        for _attempt in range(MOST_LOOKS):
            probed_at, findings = time.time(), self._look()
            since = {name: since.get(name, probed_at) for name, each in findings.items() if each.trouble}
            doubtful = {
                name
                for name in since.keys() - known
                if not findings[name].cause and probed_at - since[name] < patience
            } | {name for name in since if findings[name].trouble == "starting"}
            if not doubtful or stop.wait(patience / RECHECKS - abs(time.time() - probed_at)):
                break
        return {
            name: each.model_copy(update={"since": since.get(name)})
            for name, each in findings.items()
            if not {name, each.cause} & doubtful
        }

    def _look(self) -> dict[str, Finding]:
        settings, ends = self._settings, time.monotonic() + self._settings.probe_deadline_seconds
        store = deadline.begin(self._inspect_store)
        server = (
            deadline.begin(partial(inspection.of_search_server, settings)) if settings.search_url else None
        )
        pending = self._ask(self._addresses())
        inspected = self._await(store, ends, "database")
        findings, contacts = ([inspected], None) if isinstance(inspected, Finding) else inspected
        if server:
            findings.append(self._await(server, ends, "search"))
        answers = self._answers(pending, ends)

        # Spiders may have come or gone since the last look.
        self.contacts = contacts or self.contacts
        addresses = self._addresses()
        newcomers = self._ask({name: addresses[name] for name in addresses.keys() - pending.keys()})
        answers = [each for each in answers if each.finding.subject in addresses]
        answers += self._answers(newcomers, time.monotonic() + settings.probe_deadline_seconds)

        disks = inspection.own_disks(self._database) + [each.disk for each in answers if each.disk]
        findings += [each.finding for each in answers] + inspection.of_disks(disks, settings)
        by_subject = {each.subject: each for each in findings}
        _believe_the_processes(by_subject)
        if any(probes.own_address(each, settings) and not by_subject[each].trouble for each in addresses):
            by_subject.setdefault("proxy", Finding(subject="proxy"))
        blame(by_subject, self._state.incidents, settings, time.time())
        return by_subject

    def _inspect_store(self) -> tuple[list[Finding], Contacts | None]:
        file = self._database.file
        if file and not file.exists() and "database" not in self._state.tracks:
            return [], None  # not lost: no process has made it yet
        is_failing = any(incident.subject == "crawl" for incident in self._state.open_incidents)
        return inspection.of_store(self._database, crawl_is_failing=is_failing)

    def _await(self, work: Future[T], ends: float, part: Literal["database", "search"]) -> T | Finding:
        try:
            return work.result(max(0, ends - time.monotonic()))
        except TimeoutError:
            seconds = f"{self._settings.probe_deadline_seconds:g}"
            evidence = Words.of(N_("It gave no answer within {seconds} seconds."), seconds=seconds)
        except Exception as error:  # a missing table, say: the round must still report
            evidence = inspection.verbatim(str(error).partition("\n")[0])
        return Finding(subject=part, trouble=part, evidence=evidence)

    def _addresses(self) -> dict[str, str]:
        url_of = self._settings.url_of
        usual = _socket_of(url_of("spider"))
        further = {f"spider {each}": each for each in self.contacts.spiders if _socket_of(each) != usual}
        return {service: url_of(service) for service in SERVICES if service != "monitor"} | further

    def _ask(self, addresses: dict[str, str]) -> _Pending:
        return {
            subject: (address, deadline.begin(partial(probes.ask, subject, address, self._settings)))
            for subject, address in addresses.items()
        }

    def _answers(self, pending: _Pending, ends: float) -> list[probes.Answer]:
        answers = []
        for subject, (address, answer) in pending.items():
            try:
                answers.append(answer.result(max(0, ends - time.monotonic())))
            except TimeoutError:
                answers.append(probes.unanswered(subject, address, self._settings))
        return answers


def _socket_of(address: str) -> tuple[str | None, int | None]:
    """The same however it is spelt, or one spider's death would be two mails."""
    url = urlsplit(address)
    return "127.0.0.1" if url.hostname == "localhost" else url.hostname, url.port


def _believe_the_processes(findings: dict[str, Finding]) -> None:
    """Their probes pass through proxy, database and engine, and so tell more than the monitor's own look."""
    deeper: dict[Trouble | None, Trouble] = {
        "no_database": "database",
        "no_search": "search",
        "cut_off": "proxy",
    }
    for each in list(findings.values()):
        if (part := deeper.get(each.trouble)) and not (part in findings and findings[part].trouble):
            findings[part] = Finding(subject=part, trouble=part, evidence=each.evidence)
    if not findings["frontend"].trouble:
        findings.setdefault("search", Finding(subject="search"))


# Tells causes from their symptoms, so that a dead search engine is one mail and not three.


def blame(
    findings: Mapping[str, Finding], incidents: Iterable[Incident], settings: Settings, now: float
) -> None:
    """Set the `cause` of each finding that another explains, or one that has only just been fixed."""
    well = {subject for subject, each in findings.items() if not each.trouble}
    fixed = [each for each in incidents if each.recovered_at or each.subject in well]
    for symptom in findings.values():
        causes = {each.trouble: each.subject for each in fixed if _lingers(each, symptom, settings, now)}
        causes |= {each.trouble: each.subject for each in findings.values() if each.trouble}
        symptom.cause = next(
            (causes[each] for each in _EXPLAINS if each in causes and _explains(each, symptom)), None
        )
    # One of Bole's own that is frozen has its own mail, whatever lock it holds.
    if (locked := findings.get("database")) and locked.holder:
        frozen = (each.subject for each in findings.values() if each.trouble == "frozen")
        locked.cause = next((each for each in frozen if locked.holder == f"bole {kind_of(each)}"), None)


def _explains(cause: Trouble, symptom: Finding) -> bool:
    if (cause, symptom.trouble) == ("search", "frozen"):
        return symptom.subject == "frontend"  # whose threads all wait for the engine
    return symptom.trouble in _EXPLAINS[cause]


def _lingers(fixed: Incident, symptom: Finding, settings: Settings, now: float) -> bool:
    since = now - (fixed.recovered_at or now)
    if symptom.trouble == "lag":
        return since < settings.max_lag_seconds
    is_restarting = symptom.trouble in ("gone", "frozen", "stuck")
    return is_restarting and fixed.trouble in ("database", "locked", "full_disk") and since < RESTART_SECONDS
