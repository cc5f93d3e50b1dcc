"""What users stored with a release opens whole in every later one."""

import json

import pytest
import requests

from monitor.app import create_app
from monitor.state import StateFile
from monitor.watch import Watch
from shared.store.database import Database
from tests.support import stock

# The database has only the hashes of these.
PASSWORD = "a long test password"
API_TOKEN = "bole_DVsV62X4ZAqd_IVHX5j1OO7Un0b8bTMlOJ2bDtieL4U"
RECEIPT = "8TTK-SVZ9-3XAT-72YT"


def within(now, then):
    """`now` without the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


def assert_same_export(bole, released):
    lines = (released / "export.jsonl").read_text("utf-8").splitlines()
    then = {record["id"]: record for record in map(json.loads, lines)}
    now = {record["id"]: record for record in bole.export("--all")}
    assert now.keys() == then.keys() and within(now, then) == then


def assert_same_rows(settings, released_rows, but=()):
    """A migration that reshapes a table says here where its rows have gone."""
    with Database(settings) as database, database.read() as connection:
        for table, rows in released_rows.items():
            if table.name not in but:
                now = connection.execute(table.select())
                assert sorted(map(repr, now)) == sorted(map(repr, rows)), table.name


class TestOnEitherDatabase:
    @pytest.fixture
    def overrides(self, either_database, bole):
        bole.set(**either_database)
        return either_database

    def test_the_data_folder_opens_whole(self, upgraded, released, released_rows, settings, bole):
        assert_same_rows(settings, released_rows)
        assert_same_export(bole, released)

    def test_the_backup_restores_whole(self, released, released_rows, settings, bole):
        bole.run("restore", released / "backup.zip")
        assert_same_rows(settings, released_rows, but=("installation", "sessions"))
        assert_same_export(bole, released)
        assert bole.search("Dean") == ["Ada Quill"]


def test_the_export_imports_whole(released, bole):
    bole.run("import", released / "export.jsonl")
    assert_same_export(bole, released)


def test_a_member_finds_all_as_it_was(upgraded, bole):
    assert bole.search("sinters") == ["Ada Quill"], "from the page that was merged in"
    assert bole.search("sandals") == [], "which are hidden"
    site = bole.serve("frontend").url
    assert requests.get(f"{site}/api/search?q=wrack").status_code == 401, "by bole.toml"
    found = requests.get(f"{site}/api/search?q=wrack", headers={"Authorization": f"Bearer {API_TOKEN}"})
    assert found.json()["total"] == 5, "by a synonym"
    with requests.Session() as member:
        stock.post(member, f"{site}/sign-in", email="member@bole.example", password=PASSWORD)
        for path, words in {
            "/shortlists/1": "秋天再联系",
            "/saved": "固态电池",
            f"/receipt?code={RECEIPT}": "Waiting for a curator",
        }.items():
            assert words in member.get(site + path).text


def test_the_erased_stay_out(upgraded, database):
    ivo = {"name": "Ivo Strand", "organization": "Fenwick College"}
    ids = stock.add(database, ivo={"profile": ivo}, namesake={"profile": ivo | {"organization": "Kelp Ltd"}})
    assert not ids["ivo"] and ids["namesake"]


def test_topics_lexicon_and_the_proofreaders_model_still_serve(upgraded, bole):
    assert bole.run("topic", "keywords", "kelp").stdout.split() == ["kelp", "2", "海藻", "1"]
    terms = bole.run("lexicon", "export").stdout.split()
    assert terms[:2] == ["留置权", "经营者"] and "当事人" not in terms
    text = "原告的诉讼请求有事实和法律依据，本院子以支持。"
    (finding,) = json.loads(bole.run("proofread", "--json", "-", stdin=text).stdout)["findings"]
    assert (finding["found"], finding["suggestion"]) == ("子以", "予以")


def test_the_monitor_remembers(upgraded, released, settings):
    then = json.loads((released / "monitor.json").read_text())
    assert within(StateFile(settings.home).read().model_dump(mode="json"), then) == then
    shown = create_app(Watch(settings)).test_client().get("/").text
    assert "no progress for 200 seconds" in shown and "Acknowledged by admin@bole.example" in shown
