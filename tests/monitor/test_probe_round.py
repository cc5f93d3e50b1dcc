"""What the probes find, and what gets the blame."""

import ssl
import time

import pytest
import trustme

from monitor import inspection, probe_round
from shared.store import crawl_history, spiders, tables, topics
from shared.store.database import Database
from shared.topic.topic import Seed, Topic
from tests.support import stock
from tests.support.relay import Relay


def test_an_idle_spider_is_well(processes, mailed):
    processes.report("spider", state="idle")
    assert mailed() == []


def test_a_frontend_that_is_starting_is_neither_down_nor_back(processes, mailed):
    processes.report("frontend", state="starting")
    assert mailed() == []
    processes.report("frontend", state="broken")
    assert len(mailed()) == 1
    processes.report("frontend", state="starting")
    assert mailed() == []


@pytest.mark.parametrize(
    "reply", ["<h1>Welcome to nginx</h1>", '{"service": "admin"}', (302, {"Location": "/"}, "")]
)
def test_something_else_on_the_port_is_no_frontend(processes, mailed, reply):
    processes["frontend"].pages["/healthz"] = reply
    assert mailed() == ["Alert: The frontend process fails its probe"]


def test_a_reply_that_drips_for_ever_meets_the_deadline(processes, mailed):
    def drip(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        while processes["admin"].is_up:
            request.wfile.write(b"x")
            time.sleep(0.1)

    processes["admin"].pages["/healthz"] = drip
    assert "Alert: The admin process does not answer" in mailed(probe_deadline_seconds=0.5)


def test_a_dead_database_is_one_mail_though_it_takes_all_three_along(
    postgresql, processes, mailed, mailbox, settings, monkeypatch
):
    with Database(settings.model_copy(update=postgresql)):
        server = Relay(postgresql["database_url"])
    assert mailed(database_url=server.url) == []
    server.stop()
    processes.report("frontend", state="no_database")
    processes.report("spider", state="stuck")
    processes["admin"].close()
    assert mailed(2, database_url=server.url) == ["Alert: The database is down"]
    assert "Also affected: Search site, Admin, Spider" in mailbox[0].get_content()

    server.start()
    processes.report("frontend")
    processes.report("spider")
    assert mailed(2, database_url=server.url) == ["Recovered: The database is back"]
    monkeypatch.setattr(probe_round, "RESTART_SECONDS", 0)  # the admin app has had its time to come back
    assert mailed(database_url=server.url) == ["Alert: The admin process is down"]
    server.stop()


def test_a_dead_frontend_is_no_symptom_of_a_dead_engine(processes, mailed, new_site):
    engine = new_site()
    engine.close()
    processes["frontend"].close()
    assert sorted(mailed(search_url=engine.url)) == [
        "Alert: The frontend process is down",
        "Alert: The search engine is down",
    ]


def test_a_proxy_with_a_bad_certificate_is_one_mail(
    processes, mailed, mailbox, new_site, settings, monkeypatch
):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    proxy = new_site(tls=context)
    monkeypatch.setattr(type(settings), "port_of", lambda _settings, service: processes[service].port)
    public = {"frontend_url": proxy.url, "admin_url": proxy.url, "monitor_url": proxy.url}
    assert mailed(2, **public) == ["Alert: The reverse proxy does not pass requests on"]
    assert "CERTIFICATE_VERIFY_FAILED" in mailbox[0].get_content()


def test_each_spider_is_watched_until_it_is_forgotten(database, processes, mailed):
    second = processes.add("spider 2")
    with database.write() as connection:
        connection.execute(tables.spiders.insert().values(id="b", address=second.url, beat_at=0))
    processes.report("spider 2", state="stuck")
    assert mailed() == [f"Alert: The spider {second.url} process is stuck"]
    with database.write() as connection:
        assert spiders.forget(connection, second.url)
    assert mailed(2, remind_seconds=0.001) == []


def test_a_spider_whose_address_is_spelt_two_ways_is_one_mail(database, processes, mailed):
    spider = processes["spider"]
    with database.write() as connection:
        connection.execute(tables.spiders.insert().values(id="a", address=spider.url, beat_at=0))
    spider.close()
    assert mailed(spider_url=f"http://localhost:{spider.port}") == ["Alert: The spider process is down"]


def test_an_index_that_falls_behind(database, index, mailed):
    stock.add(database, kelp="Kelp")
    assert mailed() == []
    assert mailed(max_lag_seconds=0.001) == ["Alert: The search index has fallen behind"]
    index.catch_up()
    assert mailed(max_lag_seconds=0.001) == ["Recovered: The search index has caught up"]


def test_a_disk_that_runs_low_on_another_machine_and_then_full(processes, mailed, mailbox):
    processes.report("spider", disk={"place": "far:/data", "free_bytes": 2 * inspection.FULL_BYTES})
    assert mailed(2, min_free_mb=40) == ["Alert: Disk space is low"]
    assert "32 MB free at far:/data" in mailbox[0].get_content()
    processes.report("spider", state="stuck", disk={"place": "far:/data", "free_bytes": 0})
    assert mailed(2, min_free_mb=40) == ["Alert: The disk is full"]


@pytest.mark.parametrize(
    ("before", "failed", "is_alert"),
    [
        ({}, {"timeout": 60}, True),
        ({"timeout": 5}, {"timeout": 60}, True),
        ({"timeout": 60}, {"timeout": 60}, False),  # as ever
        ({}, {"timeout": 10}, False),
        ({}, {"gone": 60}, False),  # dead links
    ],
)
def test_a_crawl_whose_failures_jump(database, mailed, mailbox, before, failed, is_alert):
    with database.write() as connection:
        for name in "small", "large":
            topics.add(connection, Topic(name=name, seeds=(Seed(f"https://{name}.example/"),)))
        small, large = (topics.named(connection, name).id for name in ("small", "large"))
        for failures in before, failed:
            history = crawl_history.crawl_history
            connection.execute(history.update().values(start=history.c.start - 3600))
            crawl_history.note(connection, small, "failed", failures)
            crawl_history.note(connection, small, "fetched", {"stored": 30 if before else 5})
            crawl_history.note(connection, large, "fetched", {"stored": 5000})
    assert mailed() == ["Alert: A crawl's failures have jumped"] * is_alert
    assert not is_alert or "topic small" in mailbox[0].get_content()
