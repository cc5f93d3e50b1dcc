"""Signing in to a cluster, and what happens when it refuses or is busy."""

import contextlib
import json
import ssl
from types import SimpleNamespace

import pytest

from monitor.inspection import of_search_server
from shared.index import cluster
from shared.index.cluster import Cluster
from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index
from shared.index.server import ServerEngine
from shared.search.searcher import search
from shared.settings import Settings
from shared.store.database import Database
from tests.support import stock
from tests.support.certificates import authority_without_key_usage
from tests.support.servers import ask_cluster

NO_LOGIN = {"search_user": None, "search_password": None}


def found(index):
    return sorted(hit.record.title for hit in search(index, "海带").hits)


def found_with(settings, **changes):
    with Database(settings.model_copy(update=changes)) as database, Index(database) as index:
        index.catch_up()
        stock.add(database, a="海带 kelp")
        index.catch_up()
        return found(index)


@pytest.fixture
def pauses(monkeypatch):
    """Noted, not waited out."""
    noted = []
    monkeypatch.setattr(cluster, "time", SimpleNamespace(sleep=noted.append))
    return noted


class TestOnElasticsearch:
    @pytest.fixture
    def overrides(self, elasticsearch):
        return elasticsearch

    @pytest.mark.parametrize("privilege", ["manage", "read", "write"])
    def test_a_missing_privilege_is_named_in_the_servers_words(self, settings, privilege):
        with pytest.raises(SearchUnavailable, match=rf"\(403\): action .* is unauthorized .*\b{privilege}\b"):
            found_with(settings, search_user=f"without_{privilege}")

    def test_a_password_in_the_address_works_and_is_never_shown(self, settings):
        url = settings.search_url
        assert found_with(settings, **NO_LOGIN, search_url=url.replace("//", "//bole:s3cr%40t@")) == ["a"]
        with pytest.raises(SearchUnavailable, match="search_password") as refusal:
            found_with(settings, **NO_LOGIN, search_url=url.replace("//", "//bole:mistyped@"))
        assert "mistyped" not in str(refusal.value)

    def test_an_authority_without_key_usage_is_trusted_when_python_is_strict(self, settings, monkeypatch):
        usual = ssl.create_default_context

        def as_from_python_3_13():
            context = usual()
            context.verify_flags |= ssl.VERIFY_X509_STRICT
            return context

        monkeypatch.setattr(ssl, "create_default_context", as_from_python_3_13)
        assert found_with(settings) == ["a"]

    def test_the_certificate_is_still_verified(self, settings, tmp_path):
        authority_without_key_usage().cert_pem.write_to_path(tmp_path / "other.pem")
        for wrong in (
            {"search_ca_file": None},
            {"search_ca_file": tmp_path / "other.pem"},
            {"search_url": settings.search_url.replace("127.0.0.1", "localhost")},
        ):
            with pytest.raises(SearchUnavailable, match="search_ca_file"):
                found_with(settings, **wrong)


class TestOnEitherServer:
    @pytest.fixture
    def overrides(self, either_server):
        return either_server

    @pytest.fixture
    def block(self, either_server):
        """As when its disk is nearly full: the server answers each write with a 429."""
        path = f"/{either_server['index_name']}*/_settings"
        return lambda on: ask_cluster(either_server, "PUT", path, {"index.blocks.read_only_allow_delete": on})

    def test_the_monitor_finds_it_well(self, settings):
        assert of_search_server(settings).trouble is None

    def test_a_reindex_outlasts_a_429(self, index, database, block, monkeypatch):
        stock.add(database, a="海带", b="海带")
        lifted, before = [], index.generation()
        monkeypatch.setattr(cluster, "time", SimpleNamespace(sleep=lambda _: lifted.append(block(None))))
        index.rebuild(advance=lambda _: block(True))
        assert lifted
        assert index.generation() != before
        assert found(index) == ["a", "b"]

    def test_changes_wait_out_a_lasting_429(self, index, database, block, pauses):
        stock.add(database, a="海带")
        block(True)
        with pytest.raises(SearchUnavailable, match=r"\(429\): .*read-only"):
            index.catch_up()
        assert 25 < sum(pauses) <= 60
        block(None)
        index.catch_up()
        assert found(index) == ["a"]


class TestScripted:
    """Answers that a real server can't be made to give on cue."""

    @pytest.fixture
    def client(self, site, tmp_path):
        site.pages["/bole-*/_alias"] = self.reply({})
        with contextlib.closing(Cluster(Settings(home=tmp_path, search_url=site.url))) as client:
            yield client

    @staticmethod
    def reply(body, status=200):
        return (
            status,
            {"X-Elastic-Product": "Elasticsearch", "Content-Type": "application/json"},
            json.dumps(body),
        )

    def test_a_request_is_repeated_after_growing_pauses(self, client, site, pauses):
        replies = [self.reply({}, 429)] * 3 + [self.reply({"count": 1})]
        site.otherwise = lambda _: replies.pop(0)
        assert client.send("GET", "/bole-1/_count") == {"count": 1}
        assert len(pauses) == 3
        assert pauses == sorted(pauses)

    def test_a_search_gives_up_within_seconds(self, client, site, pauses):
        site.otherwise = self.reply({"error": {"reason": "the queue is full"}}, 429)
        with pytest.raises(SearchUnavailable, match=r"\(429\): the queue is full"):
            client.send("GET", "/bole-1/_count")
        assert 1 < sum(pauses) < 4

    def test_only_the_rejected_items_are_sent_again(self, client, site, pauses):
        statuses, sent = {"a": [201], "b": [429, 429, 201], "c": [400], "d": [429, 200]}, []

        def bulk(request):
            lines = map(json.loads, request.body.splitlines())
            sent.append([each["_id"] for line in lines if (each := line.get("index") or line.get("delete"))])
            results = [{"_id": each, "status": statuses[each].pop(0)} for each in sent[-1]]
            errors = [each | {"error": "no"} if each["status"] >= 400 else each for each in results]
            return self.reply({"items": [{"index": each} for each in errors]})

        site.otherwise = lambda request: bulk(request) if "_bulk" in request.path else self.reply({})
        changes = [("a", {}), ("b", {}), ("c", {}), ("d", None)]
        assert ServerEngine(client, "bole", 1, 0).write("1", changes) == {"c": "no"}
        assert (sent, len(pauses)) == ([["a", "b", "c", "d"], ["b", "d"], ["b"]], 2)

    def test_an_api_key_outranks_a_password(self, site, tmp_path):
        # The Elasticsearch that is published for tests lacks a module that it needs to store keys.
        site.otherwise = self.reply({})
        login = {"search_api_key": "a2V5", "search_user": "bole", "search_password": "old"}
        with contextlib.closing(Cluster(Settings(home=tmp_path, search_url=site.url, **login))) as client:
            client.send("GET", "/bole-1/_count")
        assert [each.headers["authorization"] for each in site.requests] == ["ApiKey a2V5"] * 2

    def test_a_gateways_403_is_shown_too(self, client, site):
        site.otherwise = 403, {"Content-Type": "text/plain"}, "Not from\nthis network"
        with pytest.raises(SearchUnavailable, match=r"\(403\): Not from this network"):
            client.send("GET", "/bole-1/_count")

    def test_another_kind_of_server_is_told_apart(self, client, site):
        site.pages = {"/": "<p>Welcome</p>"}
        with pytest.raises(SearchUnavailable, match="neither Elasticsearch nor OpenSearch"):
            client.identify()
