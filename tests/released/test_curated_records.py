"""Merges, edits and imports of release 0.1.0, which copied values between records, show and part as they should.

That release wrote 0.1.0-curated.jsonl, by `bole export --all`. It never changes.
"""

import json
from pathlib import Path

import pytest
import sqlalchemy as sql
from alembic import command
from alembic.config import Config

from shared.backup import restoring, saving
from shared.curation import erasing
from shared.store import migrations, records
from shared.store.database import Database
from tests.support import stock
from tests.support.desk import Desk, rows_holding
from tests.support.exchange import Exchange

EXPORT = Path(__file__).with_name("0.1.0-curated.jsonl")
THEN = [json.loads(line) for line in EXPORT.read_text("utf-8").splitlines()]


@pytest.fixture
def overrides(either_database):
    return either_database


def store_as_then(settings):
    if not settings.database_url:
        (settings.home / "bole.db").touch()
    with Database(settings, passive=True) as database, database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations.FOLDER))
        command.upgrade(config, "0001")
        schema = sql.MetaData()
        schema.reflect(connection, only=["records", "pages", "edits"])
        for record in THEN:
            own = {name: value for name, value in record.items() if name in schema.tables["records"].c}
            own |= {"version": 1, "updated_at": 0, "is_summarised": False}
            connection.execute(schema.tables["records"].insert(), own)
            for name in "pages", "edits":
                for row in record[name]:
                    given = {key: value for key, value in row.items() if value is not None}
                    connection.execute(schema.tables[name].insert(), given | {"record_id": record["id"]})


@pytest.fixture(params=["database", "export"])
def opened(request, settings, tmp_path):
    if request.param == "database":
        store_as_then(settings)
    with Database(settings) as database:
        desk, exchange = Desk(database), Exchange(database, tmp_path)
        if request.param == "export":
            assert exchange.load(EXPORT.read_bytes()) == {"added": len(THEN)}
        yield desk, exchange


def test_they_show_as_they_did_and_go_on_as_new_ones_do(opened):
    desk, exchange = opened
    for then in (each for each in THEN if each["status"] != "merged"):
        now = desk.run(records.get, then["id"])
        assert (now.title, now.text, now.profile) == (then["title"], then["text"], then["profile"])
    assert "secret" not in desk["home"].full_text and desk.queue("changed") == []

    desk.split("lab"), desk.split("cv")
    assert [desk[name].profile.get("title") for name in ("home", "cv", "lab")] == ["Lecturer", None, "Dean"]
    assert desk["cv"].profile["phone"] == "555 0100" and desk["home"].text == "Page one\nPage too"

    noor = next(each for each in stock.every_record(desk.database) if each.stubs)
    assert noor.also == {"organization": ["Tarn Institute"]}
    desk.split(noor.stubs[0].id)
    assert [(desk[each.id].text, desk[each.id].profile.get("email")) for each in noor.family] == [
        ("Typed first.", None),
        ("Typed second.", "noor@tarn.example"),
    ]

    table = "姓名,单位,职称,邮箱,电话\n王伟,青岚大学,教授,,5550100\n王伟,青岚大学,讲师,,\n沈若兰,青岚大学,讲师,shen@qinglan.example,\n"
    assert exchange.load(table) == {"updated": 2, "unchanged": 1}
    assert [each["title"] for each in exchange.people() if each["name"] == "沈若兰"] == ["院长"]
    desk.crawl("gu", {"name": "顾言舟", "title": "教授"})
    assert desk["gu"].profile == {"name": "顾言舟", "title": "教授", "phone": "5550199"}


def test_a_restore_takes_what_a_merge_copied_from_an_erased_person_out_of_the_other(settings, tmp_path):
    store_as_then(settings)
    with Database(settings) as database:
        desk = Desk(database)
        saving.save(database, tmp_path / "backup.zip")
        noor = next(each for each in stock.every_record(database) if each.stubs and each.origin == "hand")
        desk.split(noor.stubs[0].id)
        erasing.erase(database, [noor.stubs[0].id], "ada")
    assert restoring.restore(tmp_path / "backup.zip", settings).erased_again == 1
    with Database(settings) as desk.database:
        assert desk[noor.id].text == "Typed first." and not rows_holding(desk, "noor@tarn", "Typed second")
