import contextlib
import random
import shutil
import threading
import zipfile

import pytest
import sqlalchemy as sql

from admin.changes import merging, undo
from shared.backup import archive, restoring, saving
from shared.curation import erasing
from shared.errors import BoleError
from shared.settings import load_settings
from shared.store import accounts, audit, edits, migrations, removal_requests, tables
from shared.store.database import Database
from tests.support import stock
from tests.support.command import eventually
from tests.support.site import page

ADA = {"profile": {"name": "Ada Quillfeather", "organization": "Kelp Institute", "email": "ada@kelp.example"}}


def titles(settings):
    with Database(settings) as database:
        return sorted(record.title for record in stock.every_record(database))


@pytest.fixture
def backup(settings, tmp_path):
    """Of Ada and kelp. Since then dulse was added."""
    with Database(settings) as database:
        stock.add(database, ada=ADA, kelp="Kelp farming")
        saving.save(database, tmp_path / "backup.zip")
        stock.add(database, dulse="Dulse farming")
    return tmp_path / "backup.zip"


def erase_ada(settings):
    with Database(settings) as database:
        assert erasing.erase(database, [stock.every_record(database)[0].id], "admin@bole.example") == 1


class TestOnEitherDatabase:
    @pytest.fixture
    def overrides(self, either_database):
        return either_database

    def test_a_backup_taken_during_a_crawl_restores_whole(self, bole, site, overrides, settings, tmp_path):
        count, go_on = 60, threading.Event()

        def slow(request):
            number = int(request.path[1:] or 0)
            go_on.wait(0.25 if number > 5 else 0)
            return page(f"Page {number}", [f"/{each}" for each in (number + 1, number + 2) if each < count])

        site.pages = dict.fromkeys(["/", *(f"/{number}" for number in range(1, count))], slow)
        bole.set(**overrides, crawl_delay=0)
        bole.run("topic", "add", "all", "--seed", site.url)
        with Database(settings) as database:
            crawl = bole.start("crawl", "all")
            eventually(lambda: len(stock.every_record(database)) > 5)
            saving.save(database, tmp_path / "during.zip")
        crawl.kill()
        go_on.set()

        bole.set(home=tmp_path / "elsewhere", database_url="")
        assert "hidden records are as they were then" in bole.run("restore", "during.zip").stderr
        assert 5 < len(bole.export()) < count and bole.search('"Page 3"')[0] == "Page 3"
        bole.run("crawl", "all")
        assert sorted(record["title"] for record in bole.export()) == sorted(
            f"Page {n}" for n in range(count)
        )
        bole.run("check")

    def test_a_later_erasure_stays_and_what_was_replaced_is_kept(self, settings, backup):
        erase_ada(settings)
        (settings.home / "erasures.ledger").unlink()  # as on a machine other than the admin app's
        restored = restoring.restore(backup, settings)
        assert titles(settings) == ["kelp"] and restored.erased_again == 1
        with Database(settings) as database:
            assert stock.add(database, ada=ADA, nori="Nori")["ada"] is None
        restoring.restore(restored.set_aside, settings)
        assert titles(settings) == ["dulse", "kelp"]

    def test_a_request_that_an_erasure_answered_stays_answered_and_cleared(self, settings, tmp_path):
        with Database(settings) as database:
            ada = stock.add(database, ada=ADA)["ada"]
            with database.write() as connection:
                receipt = removal_requests.submit(connection, ada, "remove", "Ada Quillfeather", "Please", "")
            saving.save(database, tmp_path / "backup.zip")
            erasing.erase(database, [ada], "admin@bole.example", answering=[1])
        restoring.restore(tmp_path / "backup.zip", settings)
        with Database(settings) as database, database.read() as connection:
            asked = removal_requests.by_receipt(connection, receipt)
        assert (asked.subject, asked.message, asked.answer) == ("", "", "The record has been erased.")

    def test_later_hidings_requests_and_withdrawals_of_access_stay(self, settings, tmp_path):
        with Database(settings) as database:
            ids = stock.add(database, ada=ADA, kelp="Kelp", nori="Nori", wrack="Wrack")
            admin, curator, member = (stock.add_account(database, role) for role in accounts.ROLES[::-1])
            with database.write() as connection:
                for name in "kept", "leaked":
                    token = {"user_id": curator.id, "name": name, "token_hash": name, "created_at": 0}
                    connection.execute(tables.api_tokens.insert(), token)
            saving.save(database, tmp_path / "backup.zip")
            later = stock.add(database, dulse="Dulse")
            with database.write() as connection:
                accounts.set_password(connection, admin, "another long password")
                accounts.set_role(connection, curator, "member")
                accounts.delete(connection, member)
                connection.execute(tables.api_tokens.delete().where(tables.api_tokens.c.name == "leaked"))
                merged, _change = merging.merge(connection, [ids["nori"], ids["wrack"]], admin.email)
                edits.set_status(connection, [ids["ada"], merged], "hidden", admin.email)
                words = dict.fromkeys(("subject", "message", "contact"), "Me") | {"kind": "remove"}
                for each in ids["kelp"], later["dulse"]:
                    request = words | {"receipt_hash": each, "record_id": each, "created_at": 0}
                    connection.execute(tables.removal_requests.insert(), request)

        assert restoring.restore(tmp_path / "backup.zip", settings).hidden_again == 3
        with Database(settings) as database:
            assert [each.title for each in stock.every_record(database) if each.is_searchable] == ["kelp"]
            assert accounts.authenticate(database, admin.email, "another long password")
            with database.read() as connection:
                assert [each.role for each in accounts.every(connection)] == ["admin", "member"]
                assert connection.scalars(sql.select(tables.api_tokens.c.name)).all() == ["kept"]
                asked = set(connection.scalars(sql.select(tables.removal_requests.c.record_id)))
                (hiding,) = audit.latest(connection, "records", 0, 9, actor="Bole")
            assert asked == {ids["kelp"], None}
            undo.undo(database, hiding.detail["change"], admin.email)
            assert all(each.is_searchable for each in stock.every_record(database))

    def test_a_failure_midway_changes_nothing(self, settings, backup):
        @contextlib.contextmanager
        def progress(title, _total):
            def advance(_steps):
                if title == "Restoring":
                    raise KeyboardInterrupt

            if not settings.database_url:  # SQLite copies in one step
                advance(0)
            yield advance

        with pytest.raises(KeyboardInterrupt):
            restoring.restore(backup, settings, progress)
        assert titles(settings) == ["ada", "dulse", "kelp"] and not list(settings.home.glob(".bole-*"))

    def test_it_refuses_while_bole_runs(self, settings, backup, tmp_path):
        # On PostgreSQL, even from another machine.
        ours = settings.model_copy(update={"home": tmp_path}) if settings.database_url else settings
        with Database(settings), pytest.raises(BoleError, match="Bole is running"):
            restoring.restore(backup, ours)


@pytest.mark.parametrize("fate", ["lost", "overwritten"])
def test_an_erasure_outlives_the_database(settings, backup, fate):
    erase_ada(settings)
    file = settings.home / "bole.db"
    file.unlink() if fate == "lost" else file.write_bytes(b"not a database" * 999)
    restored = restoring.restore(backup, settings)
    assert titles(settings) == ["kelp"]
    assert not any(
        b"Quillfeather" in path.read_bytes() for path in settings.home.rglob("*") if path.is_file()
    )
    assert fate == "lost" or (restored.set_aside / "bole.db").read_bytes().startswith(b"not a database")


def test_another_installations_backup_cannot_undo_erasures(settings, backup, tmp_path):
    other = load_settings(tmp_path / "other")
    with Database(other) as database:
        stock.add(database, ada=ADA)
    erase_ada(other)
    with pytest.raises(BoleError, match="another installation"):
        restoring.restore(backup, other)
    assert titles(other) == []


def test_a_new_machine_gets_keys_and_settings_but_not_the_old_servers(bole, settings, database, tmp_path):
    (settings.home / "bole.toml").write_text(
        f'members_only = true\ndatabase_url = "sqlite:///{database.file}"\n'
    )
    (settings.home / "words.txt").write_text("[labels.research]\nPursuits\n")
    stock.add(database, kelp="Kelp")
    file = tmp_path / bole.run("backup", "new/folder/").stdout.strip()
    restoring.restore(file, load_settings(tmp_path / "new machine"))
    new = load_settings(tmp_path / "new machine")
    assert new.members_only and not new.database_url and new.secret("erasure") == settings.secret("erasure")
    private = file, *(new.home / name for name in archive.MEMBERS)
    assert {path.stat().st_mode & 0o777 for path in private} == {0o600}
    restoring.restore(file, new)  # as a nightly trial does, now with the original's key in place
    with Database(new) as copy, copy.read() as theirs, database.read() as ours:
        named = sql.select(tables.installation.c.id)
        assert theirs.scalar(named) != ours.scalar(named), "or they would share an index on a cluster"


def test_going_forward_again_brings_back_later_accounts(settings, backup):
    with Database(settings) as database:
        admin = stock.add_account(database, "admin")
    restoring.restore(restoring.restore(backup, settings).set_aside, settings)
    with Database(settings) as database:
        assert accounts.authenticate(database, admin.email, stock.PASSWORD)


def test_a_damaged_file_is_refused_before_anything_is_replaced(settings, backup, tmp_path):
    whole, chance, bad = backup.read_bytes(), random.Random(7), tmp_path / "bad.zip"
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(tmp_path / "altered.zip", "w") as altered:
        for name in source.namelist():
            altered.writestr(name, b"0" * 64 if name == archive.KEY else source.read(name))
        data_ends = source.getinfo(archive.DATABASE).compress_size
    flipped = [
        whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]
        for at in chance.sample(range(99, data_ends), 9)
    ]
    for content in b"", b"title,text\n", whole[:-30], (tmp_path / "altered.zip").read_bytes(), *flipped:
        bad.write_bytes(content)
        with pytest.raises(BoleError, match="damaged"):
            restoring.restore(bad, settings)
    for path in tmp_path, tmp_path / "missing.zip":
        with pytest.raises(BoleError, match=f"Can't use {path}"):
            restoring.restore(path, settings)
    assert titles(settings) == ["ada", "dulse", "kelp"]


def test_a_later_release_migrates_an_older_backup_and_an_earlier_one_refuses(
    settings, backup, tmp_path, monkeypatch
):
    later = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
    head = max(later.glob("versions/[0-9]*.py")).name[:4]
    (later / "versions/9999_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{head}'\n"
        "def upgrade():\n    op.execute('ALTER TABLE records ADD COLUMN later INTEGER DEFAULT 7')\n"
    )
    with monkeypatch.context() as release:
        release.setattr(migrations, "FOLDER", later)
        restoring.restore(backup, settings)
        with Database(settings) as database, database.read() as connection:
            assert connection.exec_driver_sql("SELECT later FROM records").scalars().all() == [7, 7]
            saving.save(database, tmp_path / "later.zip")
    with pytest.raises(BoleError, match="newer Bole"):
        restoring.check(tmp_path / "later.zip", settings)
    restoring.restore(backup, settings)  # going back a release
    assert titles(settings) == ["ada", "kelp"]
