import pytest

from shared.backup import saving
from shared.errors import BoleError
from tests.support import stock


def test_keep_deletes_only_older_dated_backups(bole, database, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    for name in "bole-20200101-000000.zip", "bole-20200102-000000.zip", "bole-precious.zip":
        (folder / name).touch()
    stock.add(database, kelp="Kelp")
    newest = bole.run("backup", folder, "--keep", 2).stdout.strip()
    assert [str(path) for path in sorted(folder.iterdir())] == [
        f"{folder}/bole-20200102-000000.zip",
        newest,
        f"{folder}/bole-precious.zip",
    ]
    with pytest.raises(BoleError, match="exists already"):
        saving.save(database, folder / "bole-precious.zip")


def test_a_backup_of_nothing_pushes_no_good_one_out(bole, tmp_path):
    (good := tmp_path / "bole-20200101-000000.zip").touch()
    assert "check BOLE_HOME" in bole.run("backup", tmp_path, "--keep", 1).stderr
    assert good.exists()
