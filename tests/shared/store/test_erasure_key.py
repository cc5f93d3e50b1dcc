import subprocess
import sys
import zipfile

import pytest

from monitor import inspection
from shared.backup import restoring, saving
from shared.curation import erasing
from shared.store import copies, ledger_file, tables
from shared.store.database import Database, WrongErasureKey
from tests.support import stock
from tests.support.site import page

ADA = {"profile": {"name": "Ada Quill", "organization": "Kelp Institute"}}


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def key(settings, tmp_path):
    """The key's file, after a backup and then an erasure."""
    with Database(settings) as database:
        ada = stock.add(database, ada=ADA, kelp="Kelp")["ada"]
        saving.save(database, tmp_path / "backup.zip")
        erasing.erase(database, [ada], "admin")
    return settings.home / "erasure.key"


def troubles(database):
    return [each.trouble for each in inspection.of_store(database, crawl_is_failing=False)[0] if each.trouble]


@pytest.mark.parametrize("left", [None, "", "0" * 64])
def test_nothing_is_written_until_the_key_is_back(key, settings, tmp_path, left):
    with Database(settings) as running:
        assert running.erasure_key
        key.unlink() if left is None else key.write_text(left)
        with Database(settings) as started:
            for database in running, started:
                with pytest.raises(WrongErasureKey, match="unzip -o BACKUP"):
                    stock.add(database, again=ADA)
        assert troubles(running) == ["erasure_key"] and (key.read_text() if key.exists() else None) == left
        zipfile.ZipFile(tmp_path / "backup.zip").extract("erasure.key", settings.home)
        assert stock.add(running, again=ADA) == {"again": None} and not troubles(running)


@pytest.mark.parametrize("left", [None, "0" * 64])
def test_a_restore_puts_the_key_back(key, settings, tmp_path, left):
    key.unlink() if left is None else key.write_text(left)
    assert restoring.restore(tmp_path / "backup.zip", settings).erased_again == 1
    with Database(settings) as database:
        assert stock.add(database, again=ADA) == {"again": None}


def test_an_earlier_releases_ledger_is_bound_to_the_key_that_it_is_opened_with(key, settings):
    with Database(settings) as database, database.write() as connection:
        connection.execute(tables.installation.update().values(erasure_key_check=None))
    (settings.home / ledger_file.NAME).unlink()
    with Database(settings) as database:
        key.write_text("0" * 64)
        assert troubles(database) == ["erasure_key"]


@pytest.mark.parametrize("overrides", [{}])
def test_commands_refuse_until_a_lost_key_is_replaced_on_purpose(bole, key, site):
    site.pages["/"] = page("Kelp")
    bole.run("topic", "add", "sea", "--seed", site.url)
    key.unlink()
    for command in ("crawl", "sea"), ("backup", key.parent):
        assert "erasure.key is missing" in " ".join(bole.run(*command, status=1).stderr.split())
    bole.run("erase", "--new-key", "--yes")
    bole.run("backup", key.parent)


@pytest.mark.parametrize("overrides", [{}])
def test_a_killed_restores_copy_goes_at_the_next_start_and_other_copies_are_named(key, settings, tmp_path):
    home = settings.home
    killed = (
        "with copies.staging_folder(Path(sys.argv[1])) as folder: (folder / 'bole.db').touch(), os._exit(1)"
    )
    start = "import os, sys; from pathlib import Path; from shared.store import copies"
    with copies.staging_folder(home) as in_use:
        subprocess.run([sys.executable, "-c", f"{start}\n{killed}", home], check=False)
        assert len(list(home.glob(".bole-staging-*"))) == 2
        with Database(settings):
            assert list(home.glob(".bole-staging-*")) == [in_use]
    set_aside = restoring.restore(tmp_path / "backup.zip", settings).set_aside
    (home / "old").mkdir(), (home / "damaged-1").mkdir()
    (home / "old" / "friday").write_bytes((home / "bole.db").read_bytes())
    assert copies.left_in(home, home / "bole.db") == [set_aside, home / "damaged-1", home / "old" / "friday"]
