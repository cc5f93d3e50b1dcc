"""Throw-away PostgreSQL and OpenSearch servers on loopback, which can be stopped and started again."""

import os
import shutil
import subprocess
import tempfile
from glob import glob
from pathlib import Path

import requests

from tests.support.command import eventually
from tests.support.ports import free_port

# Neither server runs as root.
_AS_SERVER = {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def _folder(stack):
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="bole-test-", ignore_cleanup_errors=True))
    if _AS_SERVER:
        shutil.chown(folder, "nobody")
    return Path(folder)


class PostgreSQL:
    @staticmethod
    def find():
        return shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)  # noqa: PTH207

    def __init__(self, stack):
        self._folder, self._port = _folder(stack), free_port()
        self.url = f"postgresql://bole@127.0.0.1:{self._port}/postgres"
        self._run("initdb", "-U", "bole", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        stack.callback(self.stop)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "-l", self._folder / "log", "-o", options, "-w", "start")

    def stop(self):
        """As a crash does: it recovers from its log at the next start."""
        self._run("pg_ctl", "-m", "immediate", "stop")

    def _run(self, program, *arguments):
        command = [Path(self.find()).with_name(program), "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=self._folder, **_AS_SERVER)


class OpenSearch:
    """One node. The first of a cluster manages it; one that `joins` holds data alone."""

    @staticmethod
    def find():
        home = os.environ.get("OPENSEARCH_HOME")
        if not home and (program := shutil.which("opensearch")):
            prefix = Path(program).resolve().parent.parent
            places = prefix / "libexec/opensearch", prefix / "libexec"
            home = next((each for each in places if each.is_dir()), prefix)
        return home

    def __init__(self, stack, joins=None):
        home, folder, port = Path(self.find()), _folder(stack), free_port(2)
        self.url, self.transport = f"http://127.0.0.1:{port}", f"127.0.0.1:{port + 1}"
        self._copy, self._log = folder / "opensearch", folder / "log"  # it writes into its own folder
        subprocess.run(["cp", "-R", home, self._copy], check=True, cwd=folder, **_AS_SERVER)
        self._options = {
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": port + 1,
            "node.name": "second" if joins else "first",
            "discovery.seed_hosts": (joins or self).transport,
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        } | ({"node.roles": "data"} if joins else {"cluster.initial_cluster_manager_nodes": "first"})
        self._environment = os.environ | {"OPENSEARCH_HOME": str(self._copy)}
        if (java := home.parent.parent / "lib/jvm").is_dir():  # conda's own
            self._environment["OPENSEARCH_JAVA_HOME"] = str(java)
        self.start()
        stack.callback(self.stop)

    def start(self):
        command = [
            self._copy / "bin/opensearch",
            *(f"-E{name}={value}" for name, value in self._options.items()),
        ]
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                command, env=self._environment, cwd=self._copy, stdout=log, stderr=log, **_AS_SERVER
            )

    def await_health(self, status="yellow", nodes=1):
        health = f"{self.url}/_cluster/health?wait_for_status={status}&wait_for_nodes={nodes}"
        eventually(lambda: self._process.poll() is not None or requests.get(health).ok, seconds=600)
        if self._process.poll() is not None:
            raise RuntimeError(f"OpenSearch did not start:\n{self._log.read_text()[-2000:]}")

    def stop(self):
        self._process.kill()
        self._process.wait()
