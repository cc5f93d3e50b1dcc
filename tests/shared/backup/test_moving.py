import pytest
import sqlalchemy as sql

from shared.backup import moving, restoring, saving
from shared.errors import BoleError
from shared.settings import load_settings
from shared.store import tables
from shared.store.database import Database
from tests.support import stock
from tests.support.site import chinese_profile, page


def contents(settings, but=()):
    """Of the tables that are really there, so that one which the copy doesn't know of is noticed."""
    with Database(settings) as database, database.read() as connection:
        present = sql.MetaData()
        present.reflect(connection)
        return {
            name: sorted(map(repr, connection.execute(table.select())))
            for name, table in present.tables.items()
            if name not in but
        }


def test_every_row_and_counter_moves_to_postgresql_and_back_by_a_backup(
    bole, site, settings, postgresql, tmp_path
):
    site.pages = {"/": page("Home \\ \t kelp", {"/a": "沈若兰"}), "/a": chinese_profile("沈若兰")}
    bole.run("topic", "add", "all", "--seed", site.url)
    bole.run("crawl", "all", "--delay", 0)
    with Database(settings) as database:
        stock.add_account(database, "admin")
        deleted = stock.add_account(database, "member")
        with database.write() as connection:
            connection.execute(tables.users.delete().where(tables.users.c.id == deleted.id))
    before = contents(settings)
    (settings.home / "bole.toml").write_text("# ours\nrate_limit = 7\n")

    bole.run("move", postgresql["database_url"])
    moved = load_settings(settings.home)
    assert (moved.database_url, moved.rate_limit) == (postgresql["database_url"], 7)
    assert contents(moved) == before and before["links"] and not (settings.home / "bole.db").exists()
    assert bole.search("固态电池") == ["沈若兰"]

    with Database(moved) as database:
        saving.save(database, tmp_path / "backup.zip")
        assert stock.add_account(database, "curator").id == deleted.id + 1
    back = load_settings(tmp_path / "back")
    restoring.restore(tmp_path / "backup.zip", back)
    assert contents(back, but=["installation"]) | {"installation": before["installation"]} == before
    with Database(back) as database:
        assert stock.add_account(database, "curator").id == deleted.id + 1


def test_a_database_in_use_or_with_data_is_left_alone(settings, postgresql):
    url = postgresql["database_url"]
    with Database(settings.model_copy(update=postgresql)) as theirs:
        stock.add(theirs, dulse="Dulse")
    with Database(settings) as ours:
        stock.add(ours, kelp="Kelp")
        with pytest.raises(BoleError, match="Bole is running"):
            moving.move(settings, url)
    with pytest.raises(BoleError, match="holds data already"):
        moving.move(settings, url)
    assert (settings.home / "bole.db").exists() and not (settings.home / "bole.toml").exists()
