"""Which processes hold the database's locks, so that whoever waits for one can name them."""

import contextlib
import os
import re
import socket
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
import sqlalchemy as sql

from shared.i18n import _

WRITE = "write"  # the lock that a transaction holds
# Linux lists every file lock. SQLite's write lock is byte 120 of the log's index.
_FILE_LOCK = re.compile(r"^\d+: \w+ +\w+ +WRITE (\d+) \w+:\w+:(\d+) (120|0) ", re.MULTILINE)
_SESSION_NAME = re.compile(r"(bole[ a-z]*) (\d+)@(.*)")
_SESSIONS = sql.text(
    "SELECT pid, application_name, backend_xid IS NOT NULL AS is_writing, "
    "CASE WHEN state LIKE 'idle in%' THEN extract(epoch FROM clock_timestamp() - state_change) END AS idle, "
    "ARRAY(SELECT objid::bigint FROM pg_locks WHERE pid = a.pid AND locktype = 'advisory' AND granted) "
    "FROM pg_stat_activity a WHERE datname = current_database() AND backend_type = 'client backend'"
)


@dataclass(frozen=True, slots=True)
class Holder:
    lock: str | int  # its name, or on PostgreSQL its key
    program: str  # without its arguments, which may name a person
    process: str  # its id, and its machine if that is another
    is_stopped: bool = False  # as by Ctrl-Z
    idle_seconds: float = 0  # within an open transaction

    def __str__(self) -> str:
        if self.is_stopped:
            return _("`{program}` (process {id}, stopped)", program=self.program, id=self.process)
        return _("`{program}` (process {id})", program=self.program, id=self.process)


def of_file(database: Path) -> list[Holder]:
    """None is found on other systems than Linux, nor in another container."""
    locks = {}
    found: list[Holder] = []
    with contextlib.suppress(OSError):
        listed = _FILE_LOCK.findall(Path("/proc/locks").read_text())
        for file in database.resolve().parent.iterdir():
            if name := re.fullmatch(rf"{re.escape(database.name)}(?:-shm|\.(.+)\.lock)", file.name):
                with contextlib.suppress(FileNotFoundError):
                    locks[str(file.stat().st_ino), "0" if name[1] else "120"] = name[1] or WRITE
        for pid, inode, start in listed:
            if (lock := locks.get((inode, start))) and (seen := _look_at(int(pid))):
                found.append(Holder(lock, seen[0], pid, seen[1]))
    return found


def of_server(connection: sql.Connection) -> list[Holder]:
    found: list[Holder] = []
    for session in connection.execute(_SESSIONS):
        if not (locks := [*session[-1], *[WRITE] * session.is_writing]):
            continue
        program, process, is_stopped = session.application_name or "?", f"{session.pid}@PostgreSQL", False
        if named := _SESSION_NAME.fullmatch(program):
            program, process = named[1], f"{named[2]}@{named[3]}"
            if named[3] == _host():
                process, is_stopped = named[2], _look_at(int(named[2])) == (program, True)
        found += (Holder(lock, program, process, is_stopped, float(session.idle or 0)) for lock in locks)
    return found


def session_name() -> str:
    """What this process is called in PostgreSQL's list of sessions."""
    program = _program(psutil.Process())
    return f"{program if program.startswith('bole') else 'bole'} {os.getpid()}@{_host()}"


@cache
def _host() -> str:
    return socket.gethostname()[:36]  # a session's name has at most 63 characters


def _look_at(pid: int) -> tuple[str, bool] | None:
    try:
        process = psutil.Process(pid)
        return _program(process), process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
    except psutil.Error:
        return None


def _program(process: psutil.Process) -> str:
    command = re.search(r"(?:^|[/\0])bole\0([a-z]+)(?:\0|$)", "\0".join(process.cmdline()[:5]))
    return f"bole {command[1]}" if command else process.name()
