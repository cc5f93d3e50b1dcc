"""Runs the real `bole` command, in a data folder of its own."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import requests

from tests.support.ports import free_port


def eventually(condition, seconds=90):
    """The condition's first true value. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(requests.ConnectionError):
            if value := condition():
                return value
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)


def answers(url):
    """Whether a process is up at this address."""
    with contextlib.suppress(requests.RequestException):
        return requests.get(f"{url}/healthz").ok
    return False


class Bole:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-P", "-m", "bole"]
        self.environment = os.environ | {"BOLE_HOME": str(folder / "home"), "BOLE_RATE_LIMIT": "0"}
        self._started = []

    def set(self, **settings):
        self.environment |= {f"BOLE_{name.upper()}": str(value) for name, value in settings.items()}

    def run(self, *arguments, status=0, stdin=""):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment, cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=240,
        )  # fmt: skip
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments):
        """`process.log()` gives what it has printed so far."""
        path = self.folder / f"process-{len(self._started)}.log"
        with path.open("w") as log:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                start_new_session=True,
            )  # fmt: skip
        process.log = path.read_text
        self._started.append(process)
        return process

    def serve(self, service, port=None):
        """Start one service. `process.url` is its address, which answers."""
        port = port or free_port()
        process = self.start(service, "--port", port)
        process.url = f"http://127.0.0.1:{port}"
        eventually(lambda: process.poll() is not None or answers(process.url))
        assert process.poll() is None, process.log()
        return process

    def export(self, *options):
        return [json.loads(line) for line in self.run("export", *options).stdout.splitlines()]

    def search(self, query):
        return [hit["title"] for hit in json.loads(self.run("search", query).stdout)["hits"]]

    def logs(self):
        return [process.log() for process in self._started]

    def close(self):
        for process in self._started:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
