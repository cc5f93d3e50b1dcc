import zipfile

import pytest

from shared.backup import restoring, saving
from shared.curation import erasing
from shared.index import rebuilding
from shared.index.indexer import Index
from shared.index.tree import Everything
from shared.store.database import Database
from tests.support import stock


@pytest.fixture
def backup(settings, tmp_path):
    """One record was still in the outbox. Since then another came, and Ada was erased."""
    with Database(settings) as database, Index(database) as index:
        stock.add(database, ada={"profile": {"name": "Ada Quillon"}}, kelp="Kelp")
        index.catch_up()
        stock.add(database, wrack="Wrack")
        saving.save(database, tmp_path / "backup.zip")
        stock.add(database, dulse="Dulse")
        ada = next(each for each in stock.every_record(database) if each.profile)
        erasing.erase(database, [ada.id], "admin")
        index.catch_up()
        saving.save(database, tmp_path / "unpurged.zip")
    return tmp_path / "backup.zip"


def assert_restores(backup, settings):
    restoring.restore(backup, settings)
    with Database(settings) as database, Index(database) as index:
        index.purge()
        held = index.frequencies("body", ["kelp", "wrack", "duls", "quillon"]).holding
        assert list(held.values()) == [1, 1, 0, 0] and index.count(Everything()) == 2
        assert len(list(settings.home.glob("index/*/*.idx"))) <= 2


def test_a_restore_needs_no_rebuild(backup, settings, monkeypatch):
    monkeypatch.setattr(rebuilding, "rebuild", None)
    assert_restores(backup, settings)


def test_damage_in_the_index_costs_only_a_rebuild(backup, settings, tmp_path):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(tmp_path / "altered.zip", "w") as altered:
        for name in source.namelist():
            altered.writestr(name, b"0" if name.endswith(".term") else source.read(name))
    assert_restores(tmp_path / "altered.zip", settings)


def test_an_index_that_holds_erased_words_stays_out(backup, tmp_path):
    with zipfile.ZipFile(tmp_path / "unpurged.zip") as source:
        assert not any(name.startswith("index/") for name in source.namelist())
