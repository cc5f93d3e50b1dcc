import warnings
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from shared.errors import BoleError
from shared.settings import Settings
from shared.store import tables
from shared.store.database import Database
from tests.support import stock


def test_the_migrations_make_the_data_model(database):
    def is_comparable(_object, name, *_):  # SQLite doesn't tell Alembic that an index descends
        return not (database.is_sqlite and name == "ix_addresses_best_first")

    with database.read() as connection, warnings.catch_warnings(action="ignore"):
        context = MigrationContext.configure(connection, opts={"include_object": is_comparable})
        assert compare_metadata(context, tables.metadata) == []


def test_four_processes_can_start_on_a_new_database_at_once(bole, settings, overrides):
    bole.set(**overrides)
    processes = [bole.start("topic", "add", f"topic-{n}") for n in range(4)]
    assert [process.wait() for process in processes] == [0] * 4, [process.log() for process in processes]
    with Database(settings) as database, database.read() as connection:
        assert len(connection.execute(tables.installation.select()).all()) == 1
        assert len(connection.execute(tables.topics.select()).all()) == 4


def test_a_database_from_a_newer_release_is_refused(database, settings):
    with database.write() as connection:
        connection.execute(sql.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BoleError, match="newer Bole"):
        Database(settings)


def test_writers_that_read_first_lose_no_update(database):
    stock.add(database, one="text")
    version = tables.records.c.version

    def count_up(_):
        with database.write() as connection:
            now = connection.scalar(sql.select(version).with_for_update())
            connection.execute(tables.records.update().values(version=now + 1))

    with ThreadPoolExecutor(5) as threads:
        list(threads.map(count_up, range(60)))
    assert stock.every_record(database)[0].version == 61


def test_a_failed_transaction_writes_nothing(database):
    stock.add(database, one="text")
    with pytest.raises(ZeroDivisionError), database.write() as connection:
        connection.execute(tables.records.delete())
        _ = 1 / 0
    assert len(stock.every_record(database)) == 1


def test_a_lock_has_one_holder(database, settings):
    with Database(settings) as other:
        with database.lock("job") as first, other.lock("job", wait=False) as second:
            assert (first, second) == (True, False)
        with other.lock("job", wait=False) as afterwards:
            assert afterwards


def test_a_writer_gives_up_on_a_stuck_one_but_outwaits_a_long_write(tmp_path, monkeypatch):
    def write():
        with database.write():
            return "written"

    monkeypatch.setattr("shared.store.waiting.BUSY_SECONDS", 0.01)
    with Database(Settings(home=tmp_path)) as database, ThreadPoolExecutor() as pool:
        with database.write(), pytest.raises(BoleError, match="locked"):
            write()
        with database.long_write():
            with database.write():
                waiting = pool.submit(write)
                assert not wait([waiting], 0.3).done
            assert waiting.result() == "written"


def test_ctrl_c_within_a_statement_frees_the_write_lock(monkeypatch, settings):
    monkeypatch.setattr("shared.store.waiting.BUSY_SECONDS", 0.2)
    touch = tables.installation.update().values(rest_until=1.0).returning(tables.installation.c.id)

    def interrupted(cursor, statement, parameters, _context):
        cursor.execute(statement, parameters)
        raise KeyboardInterrupt

    with Database(settings) as database:
        with pytest.raises(KeyboardInterrupt) as still_held, database.write() as connection:
            sql.event.listen(database.engine, "do_execute", interrupted, once=True)
            connection.execute(touch)
        with database.write() as connection:  # as a command does while it unwinds
            assert connection.scalar(sql.select(tables.installation.c.rest_until)) != 1.0
        assert still_held.traceback
