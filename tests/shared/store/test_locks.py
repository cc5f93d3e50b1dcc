"""Waiting for another process's lock, and keeping one's own."""

import time
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
import sqlalchemy as sql

from frontend.app import create_app
from monitor import inspection
from shared.settings import Settings
from shared.store import tables, waiting
from shared.store.database import Database, DatabaseBusy, DatabaseUnavailable
from tests.support import stock
from tests.support.holding import stopped_writer

TOUCH = tables.installation.update().values(rest_until=1.0)


def test_a_stopped_import_is_named_to_writers_and_the_monitor(database, settings, monkeypatch):
    monkeypatch.setattr(waiting, "SHORT_SECONDS", 0.1)
    monkeypatch.setattr(waiting, "BUSY_SECONDS", 0.3)
    stock.add(database, kelp="Kelp farming")
    with stopped_writer(settings) as process:
        named = rf"`bole import` \(process {process.pid}, stopped\).*kill -CONT {process.pid}"
        with pytest.raises(DatabaseBusy, match=named), database.write() as connection:
            connection.execute(TOUCH)
        with pytest.raises(DatabaseBusy, match=named), database.long_write():
            pass
        assert len(stock.every_record(database)) == 1
        with Database(settings, passive=True) as passive:
            finding = inspection.of_store(passive, crawl_is_failing=False)[0][0]
        assert finding.trouble == "locked" and f"`bole import` (process {process.pid})" in str(
            finding.evidence
        )
    with database.long_write(), database.write() as connection:
        connection.execute(TOUCH)
    assert not inspection.of_store(database, crawl_is_failing=False)[0][0].trouble


@pytest.mark.parametrize("overrides", [{}])
def test_few_requests_wait_for_a_long_write_and_the_others_are_told(database, index, monkeypatch):
    monkeypatch.setattr(waiting, "SHORT_SECONDS", 0.1)
    app, email = create_app(index), stock.add_account(database, "member").email

    def sign_in():
        return stock.post(app.test_client(), "/sign-in", email=email, password=stock.PASSWORD)

    with ThreadPoolExecutor(5) as pool:
        with database.long_write(), database.write():
            replies = as_completed([pool.submit(sign_in) for _ in range(waiting.PLACES + 2)])
            for reply in next(replies).result(), next(replies).result():
                assert reply.status_code == 503 and "Searching still works" in reply.text
            assert not inspection.of_store(database, crawl_is_failing=False)[0][0].trouble
        assert [each.result().status_code for each in replies] == [302] * waiting.PLACES


@pytest.mark.parametrize("overrides", [{}])
def test_commands_that_read_go_on_and_one_that_writes_says_why_not(database, settings, index, bole):
    stock.add(database, kelp="Kelp farming")
    with stopped_writer(settings):
        assert len(bole.search("farming")) == 1
        assert "locked by `bole import`" in bole.run("topic", "add", "new", status=1).stderr


@pytest.fixture
def impatient_server(tmp_path, postgresql):
    settings = Settings(home=tmp_path, **postgresql)
    with Database(settings) as database, database.write() as connection:
        for limit in "idle_in_transaction_session_timeout", "idle_session_timeout":
            connection.exec_driver_sql(f"ALTER DATABASE {database.engine.url.database} SET {limit} = 700")
    return settings


def test_a_lock_outlasts_the_servers_idle_limits(impatient_server):
    with Database(impatient_server) as database, Database(impatient_server) as other:
        with database.lock("job"):
            time.sleep(1.5)
            with other.lock("job", wait=False) as got:
                assert not got
        with other.lock("job", wait=False) as got:
            assert got
        with pytest.raises(DatabaseUnavailable), database.write() as connection:
            connection.execute(TOUCH)
            time.sleep(1.5)


def test_nothing_is_committed_under_a_lock_that_was_lost(tmp_path, postgresql):
    cut_off = (
        "SELECT pg_terminate_backend(pid, 9000) FROM pg_locks WHERE locktype = 'advisory' AND objid = {}"
    )
    with Database(Settings(home=tmp_path, **postgresql)) as database:
        with pytest.raises(DatabaseUnavailable), database.lock("cut"), database.write() as connection:
            connection.execute(TOUCH)
            connection.exec_driver_sql(cut_off.format(database.locks.key_of("cut")))
        with database.read() as connection:
            assert connection.scalar(sql.select(tables.installation.c.rest_until)) == 0
