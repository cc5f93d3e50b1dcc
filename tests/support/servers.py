"""Throw-away PostgreSQL, OpenSearch and Elasticsearch servers on loopback."""

import base64
import hashlib
import json
import os
import re
import shutil
import ssl
import subprocess
import tempfile
from glob import glob
from pathlib import Path

import requests

from shared.fetch.transport import Adapter, session_over
from tests.support.certificates import authority_without_key_usage
from tests.support.command import eventually
from tests.support.ports import free_port

# None of them runs as root.
_AS_SERVER = {"user": "nobody", "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def _folder(stack):
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="bole-test-", ignore_cleanup_errors=True))
    if _AS_SERVER:
        shutil.chown(folder, "nobody")
    return Path(folder)


def _session(ca_file):
    context = ssl.create_default_context(cafile=ca_file)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # the authority has no keyUsage
    return session_over(Adapter(context))


def ask_cluster(server, method, path, body=None):
    """Directly, with the account in these settings."""
    login = (server["search_user"], server["search_password"]) if "search_user" in server else None
    with _session(server.get("search_ca_file")) as session:
        answer = session.request(method, server["search_url"] + path, json=body, auth=login)
    assert answer.ok, answer.text
    return answer.json()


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


class Elasticsearch:
    """One node with security and TLS on. Of its accounts, `bole` has just the role that the manual gives."""

    PASSWORD = "s3cr@t"

    @staticmethod
    def find():
        return os.environ.get("ELASTICSEARCH_HOME")

    @staticmethod
    def _roles():
        """By account: the manual's role, and that role less each privilege."""
        manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
        role = json.loads(re.search(r'^\{"indices".*', manual, re.MULTILINE)[0])
        (grant,) = role["indices"]
        return {"bole": role} | {
            f"without_{each}": {"indices": [grant | {"privileges": sorted({*grant["privileges"]} - {each})}]}
            for each in grant["privileges"]
        }

    def __init__(self, stack):
        folder, port = _folder(stack), free_port(2)
        copy, self._log = folder / "elasticsearch", folder / "log"
        subprocess.run(["cp", "-R", f"{self.find()}/.", copy], check=True, cwd=folder, **_AS_SERVER)
        self.url, self.ca_file = f"https://127.0.0.1:{port}", copy / "config/ca.pem"
        self._configure(copy / "config")
        options = {
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": port + 1,
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            "xpack.security.enabled": "true",
            "xpack.security.http.ssl.enabled": "true",
            "xpack.security.http.ssl.certificate": "node.pem",
            "xpack.security.http.ssl.key": "node.key",
        }
        # The quick compiler alone: it starts sooner, and no test runs long enough to gain by the other.
        java = {"ES_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"}
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [copy / "bin/elasticsearch", *(f"-E{name}={value}" for name, value in options.items())],
                env=os.environ | java, cwd=copy, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **_AS_SERVER,
            )  # fmt: skip
        stack.callback(self.stop)

    def _configure(self, config):
        authority = authority_without_key_usage()
        authority.cert_pem.write_to_path(self.ca_file)
        node = authority.issue_cert("127.0.0.1")
        node.cert_chain_pems[0].write_to_path(config / "node.pem")
        node.private_key_pem.write_to_path(config / "node.key")
        salt = os.urandom(32)
        key = hashlib.pbkdf2_hmac("sha512", self.PASSWORD.encode(), salt, 10_000, 32)
        hashed = f"{{PBKDF2}}10000${base64.b64encode(salt).decode()}${base64.b64encode(key).decode()}"
        roles = self._roles()
        (config / "users").write_text("".join(f"{name}:{hashed}\n" for name in roles))
        (config / "users_roles").write_text("".join(f"{name}:{name}\n" for name in roles))
        (config / "roles.yml").write_text("".join(f"{name}: {json.dumps(roles[name])}\n" for name in roles))

    def await_health(self):
        def healthy():
            with _session(self.ca_file) as session:
                answer = session.get(f"{self.url}/bole-*/_alias", auth=("bole", self.PASSWORD))
            assert answer.status_code != 401, answer.text
            return answer.ok

        eventually(lambda: self._process.poll() is not None or healthy(), seconds=600)
        if self._process.poll() is not None:
            raise RuntimeError(f"Elasticsearch did not start:\n{self._log.read_text()[-2000:]}")

    def stop(self):
        self._process.terminate()  # killing the launcher would leave the server behind
        self._process.wait()
