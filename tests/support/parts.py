"""Finds the real parts that some tests need, starts the servers among them, and names tests left out."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from glob import glob
from pathlib import Path

import requests

from tests.support.ports import free_port

VARIABLES = {
    "opensearch": "BOLE_TEST_SEARCH_URL",
    "postgresql": "BOLE_TEST_DATABASE_URL",
    "chromium": "BOLE_TEST_CHROMIUM",
}


def provide(stack):
    """Set the variable of each part that is installed. The stack stops what had to be started."""
    for part, find in {"postgresql": _postgresql, "opensearch": _opensearch, "chromium": _chromium}.items():
        if VARIABLES[part] not in os.environ and (found := find(stack)):
            os.environ[VARIABLES[part]] = found


def missing():
    return {part for part, variable in VARIABLES.items() if not os.environ.get(variable)}


def _chromium(_stack):
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def _as_server():
    """Neither server runs as root."""
    return {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def _folder(stack):
    folder = Path(
        stack.enter_context(tempfile.TemporaryDirectory(prefix="bole-test-", ignore_cleanup_errors=True))
    )
    if _as_server():
        shutil.chown(folder, "nobody")
    return folder


def _postgresql(stack):
    initdb = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default=None)  # noqa: PTH207
    if not initdb:
        return None
    folder, port = _folder(stack), free_port()

    def run(program, *arguments):
        command = [Path(initdb).with_name(program), "-D", folder / "data", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, **_as_server())

    run("initdb", "-U", "bole", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
    run(
        "pg_ctl",
        "-l",
        folder / "log",
        "-o",
        f"-h 127.0.0.1 -p {port} -k {folder} -c fsync=off",
        "-w",
        "start",
    )
    stack.callback(run, "pg_ctl", "-m", "immediate", "stop")
    return f"postgresql://bole@127.0.0.1:{port}/postgres"


def _opensearch(stack):
    home = os.environ.get("OPENSEARCH_HOME")
    if not home and (program := shutil.which("opensearch")):
        prefix = Path(program).resolve().parent.parent
        home = next(
            (each for each in (prefix / "libexec/opensearch", prefix / "libexec") if each.is_dir()), prefix
        )
    if not home:
        return None
    folder, port = _folder(stack), free_port()
    copy = folder / "opensearch"  # it writes into its own folder
    subprocess.run(["cp", "-R", home, copy], check=True, cwd=folder, **_as_server())
    options = {
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    environment = os.environ | {"OPENSEARCH_HOME": str(copy)}
    if (java := Path(home).parent.parent / "lib/jvm").is_dir():  # conda's own
        environment["OPENSEARCH_JAVA_HOME"] = str(java)
    command = [copy / "bin/opensearch", *(f"-E{name}={value}" for name, value in options.items())]
    log = stack.enter_context((folder / "log").open("w"))
    server = subprocess.Popen(command, env=environment, cwd=copy, stdout=log, stderr=log, **_as_server())
    stack.callback(server.wait)
    stack.callback(server.kill)
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 240
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(requests.RequestException):
            if requests.get(f"{url}/_cluster/health?wait_for_status=yellow", timeout=40).ok:
                return url
        time.sleep(1)
    raise RuntimeError(f"OpenSearch did not start:\n{(folder / 'log').read_text()[-2000:]}")
