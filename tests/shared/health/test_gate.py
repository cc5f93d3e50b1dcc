import shutil
import threading

import pytest

from bole import self_test
from frontend.app import create_app
from shared.health import gate
from shared.health.access import PROBE_HEADER, probe_token
from shared.health.metrics import StoreCollector
from tests.support import stock
from tests.support.command import eventually

TOKEN = "a-token-for-prometheus"


@pytest.fixture
def overrides(request):
    return {"probe_deadline_seconds": 120} | getattr(request, "param", {})


@pytest.fixture
def client(index, settings):
    app = create_app(index)
    gate.install(app, settings, StoreCollector(index.database), self_test.OfFrontend(index))
    client = app.test_client()
    eventually(
        lambda: client.get("/healthz", headers={PROBE_HEADER: probe_token(settings)}).status_code == 200
    )
    return client


def probe(client):
    return client.get("/healthz", headers={PROBE_HEADER: ""}).json["state"]


def test_metrics_count_requests_and_hold_nothing_that_was_typed(client):
    client.get("/?q=secretname")
    client.get("/record/secretname")
    client.get("/secretname")
    figures = client.get("/metrics").text
    assert 'bole_requests_total{endpoint="unknown",status="404"} 1.0' in figures
    assert "bole_index_waiting 0.0" in figures and "secretname" not in figures


@pytest.mark.parametrize(
    "sign",
    [
        {"headers": {"X-Forwarded-For": "127.0.0.1"}},
        {"headers": {"Host": "rebound.example"}},
        {"environ_overrides": {"REMOTE_ADDR": "203.0.113.5"}},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
    ],
)
def test_metrics_are_closed_to_a_request_from_elsewhere(client, sign):
    assert client.get("/metrics", **sign).status_code == 403


@pytest.mark.parametrize(
    "overrides",
    [{"trusted_proxy": "127.0.0.1"}, {"admin_url": "https://admin.bole.example", "metrics_token": TOKEN}],
    indirect=True,
)
def test_behind_a_proxy_metrics_and_probes_need_the_token(client, settings):
    for token, status in (
        ("", 403),
        ("guess", 403),
        ("猜".encode().decode("latin-1"), 403),
        (probe_token(settings), 200),
    ):
        assert client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code == status
        assert client.get("/healthz", headers={PROBE_HEADER: token}).status_code == status


@pytest.mark.parametrize("overrides", [{"members_only": True, "rate_limit": 1}], indirect=True)
def test_the_probe_really_searches_though_the_site_is_closed(client, index, database, settings):
    stock.add(database, kelp="Kelp farming")
    index.catch_up()
    assert [probe(client), probe(client)] == ["working"] * 2
    index.engine.write(index.generation(), [(record.id, None) for record in stock.every_record(database)])
    assert probe(client) == "no_search"
    index.rebuild()
    assert probe(client) == "working"
    shutil.rmtree(settings.home / "index")
    assert probe(client) == "no_search" and client.get("/healthz").status_code == 200


def test_a_step_that_hangs_gets_the_blame(index, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(self_test, "_read_the_store", lambda _index: release.wait())
    assert self_test.of_admin(index, 0.5).state == "no_database"
    release.set()
