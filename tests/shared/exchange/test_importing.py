from functools import partial

import pytest

from admin.changes import merging
from shared.curation import bin, erasing, summaries
from shared.errors import BoleError
from shared.exchange import importing, staging
from shared.exchange.rows import Row
from shared.exchange.writing import Writing
from shared.progress import unwatched
from shared.store import edits, records
from tests.support import stock
from tests.support.desk import Desk

PAGE = {
    "url": "https://qinglan.example/shen",
    "title": "沈若兰",
    "text": "研究固态电池。",
    "profile": {"name": "沈若兰"},
}
HEADER = "姓名,单位,职称,邮箱\n"
SHEN = "沈若兰,青岚大学,副教授,shen@qinglan.example\n"


@pytest.fixture
def overrides(either_database):
    return either_database


def ids(database):
    return [record.id for record in stock.every_record(database)]


def test_importing_twice_makes_no_copies(exchange):
    rows = [PAGE, {"title": "只有标题"}, {"text": "Only a text."}]
    assert exchange.load(rows + rows) == {"added": 3, "unchanged": 3}
    assert exchange.load(rows) == exchange.load(exchange.export("jsonl")) == {"unchanged": 3}


def test_new_content_updates_and_hidden_stays_hidden(exchange, database):
    exchange.load([PAGE])
    with database.write() as connection:
        edits.set_status(connection, ids(database), "hidden", "curator")
    assert exchange.load([PAGE | {"text": "Changed.", "status": "kept"}]) == {"updated": 1}
    assert [(record.text, record.status) for record in stock.every_record(database)] == [
        ("Changed.", "hidden")
    ]


def test_a_corrected_row_updates_its_person_and_blanks_nothing(exchange):
    exchange.load(HEADER + SHEN + "顾言舟,青岚大学,讲师,\n")
    corrected = HEADER + "沈若兰,云川大学,,shen@qinglan.example\n顾言舟,青岚大学,教授,gu@qinglan.example\n"
    assert exchange.load(corrected) == {"updated": 2} and exchange.load(corrected) == {"unchanged": 2}
    assert [(each["organization"], each["title"]) for each in exchange.people()] == [
        ("云川大学", "副教授"),
        ("青岚大学", "教授"),
    ]


def test_namesakes_stay_apart_in_any_order(exchange):
    rows = [
        "王伟,青岚大学,教授,\n",
        "王伟,青岚大学,讲师,\n",
        "王伟,青岚大学,助教,w@qinglan.example\n",
        "王伟,,院士,\n",
    ]
    assert exchange.load(HEADER + rows[0]) == {"added": 1}
    assert exchange.load(HEADER + "".join(rows)) == {"added": 3, "unchanged": 1}
    assert exchange.load(HEADER + "".join(reversed(rows))) == {"unchanged": 4}
    assert exchange.load(HEADER + rows[1]) == {"unchanged": 1}


def test_a_curators_edit_outlasts_the_file_and_the_user_is_told(exchange, database):
    exchange.load(HEADER + SHEN)
    with database.write() as connection:
        edits.append(connection, stock.every_record(database)[0].id, {"profile.title": "教授"}, "curator")
    assert exchange.load(HEADER + SHEN) == {"unchanged": 1} and exchange.people()[0]["title"] == "教授"
    assert exchange.tally.notes() == ["Rows that differ from a curator's edit, which stays: 1 (line 2)."]


def test_a_row_with_a_known_address_adds_to_its_record(exchange):
    exchange.load([PAGE])
    assert exchange.load(f"姓名,电话,链接\n沈若兰,13800138000,{PAGE['url']}\n") == {"updated": 1}
    (record,) = exchange.records()
    assert (record["text"], record["profile"]["phone"]) == (PAGE["text"], "13800138000")


def test_people_from_one_staff_list_stay_apart(exchange):
    shen, gu, tang = (f"{name},https://qinglan.example/staff\n" for name in ("沈若兰", "顾言舟", "唐小满"))
    assert exchange.load("姓名,链接\n" + shen) == exchange.load("姓名,链接\n" + gu) == {"added": 1}
    assert exchange.load("姓名,链接\n" + tang + gu + shen) == {"added": 1, "unchanged": 2}
    assert [row["url"].partition("#")[2] for row in exchange.records()] == ["唐小满", "", "顾言舟"]


def test_the_erased_and_the_deleted_stay_out_and_a_namesake_comes_in(exchange, database):
    other = "顾言舟,青岚大学,讲师,\n"
    exchange.load(HEADER + SHEN + other)
    shen, gu = (row["id"] for row in exchange.records())
    erasing.erase(database, [shen], "curator")
    with database.write() as connection:
        edits.set_status(connection, [gu], "deleted", "curator")
    assert exchange.load(HEADER + SHEN + other) == {"erased": 1, "deleted": 1}
    bin.empty(database, [gu], "curator")
    table = HEADER + "沈若兰,青岚大学,,\n" + other + "沈若兰,云川医院,医师,\n"
    assert exchange.load(table) == {"erased": 1, "deleted": 1, "added": 1}


def test_a_merged_row_does_not_come_back(exchange, database):
    table = HEADER + SHEN + "Ruolan Shen,Qinglan University,,shen@qinglan.example\n"
    exchange.load(table)
    pair = ids(database)
    with database.write() as connection:
        merging.merge(connection, pair, "curator")
    assert exchange.load(table) == {"unchanged": 2} and len(exchange.records()) == 1


def test_a_row_corrects_the_record_that_its_own_was_merged_into(exchange, database):
    desk = Desk(database)
    desk.crawl("shen", {"name": "沈若兰"})
    exchange.load(HEADER + SHEN)
    desk.merge(*ids(database))
    corrected = "姓名,邮箱,电话\n沈若兰,shen@qinglan.example,5550100\n"
    assert [exchange.load(corrected) for _ in range(2)] == [{"updated": 1}, {"unchanged": 1}]
    assert desk["shen"].profile["phone"] == "5550100"


def test_importing_merged_pages_again_changes_nothing(exchange, database):
    table = (
        "姓名,职称,链接\n沈若兰,教授,https://site.example/zh\nRuolan Shen,Professor,https://site.example/en\n"
    )
    exchange.load(table)
    Desk(database).merge("zh", "en")
    assert exchange.load(table) == {"unchanged": 2}


@pytest.mark.parametrize("verdict", ["hide", "delete"])
def test_a_row_like_a_hidden_or_deleted_person_is_held(exchange, database, verdict):
    desk = Desk(database)
    desk.crawl(
        "shen", {"name": "沈若兰", "organization": "青岚大学材料学院", "email": "shen@qinglan.example"}
    )
    desk.decide(verdict, "shen")
    table = HEADER + "Ruolan Shen,,,shen@qinglan.example\n沈若兰,青岚大学,,\n沈若兰,云川医院,,\n"
    assert exchange.load(table) == {"added": 3}
    assert exchange.tally.notes() == ["Held for review, being like a hidden record: 2 (line 2; line 3)."]
    exchange.load([{"profile": {"name": "沈若兰", "email": "shen@qinglan.example"}, "status": "kept"}])
    assert [each["organization"] for each in exchange.people()] == ["云川医院"]


def test_a_failure_while_writing_leaves_nothing(database, monkeypatch):
    monkeypatch.setattr(staging, "BATCH", 2)
    carry_out = Writing.carry_out

    def fail_late(writing, connection, key):
        carry_out(writing, connection, key)
        if records.count(connection)["new"] == 60:
            raise BoleError("the disk is full")

    monkeypatch.setattr(Writing, "carry_out", fail_late)
    with pytest.raises(BoleError, match="disk"):
        importing.import_rows(database, (Row(title=f"r{n}") for n in range(70)), unwatched)
    with database.read() as connection:
        assert not records.any_exist(connection)


def import_during(database, rows, interruption):
    """The interruption writes when the rows have been planned, which it could not under the import's lock."""
    pending = [interruption]
    return importing.import_rows(
        database, map(Row.model_validate, rows), lambda _: pending and pending.pop()()
    )


def test_an_edit_made_during_an_import_stands(exchange, database):
    typed = {"id": "0123456789abcdef", "profile": {"name": "沈若兰", "title": "讲师"}}
    exchange.load([typed])
    corrected = typed | {"profile": {"name": "沈若兰", "title": "副教授"}}
    assert import_during(database, [corrected], lambda: Desk(database).edit(typed["id"], title="院长")) == {
        "unchanged": 1
    }
    assert exchange.people()[0]["title"] == "院长"


def test_a_page_crawled_during_an_import_is_not_stored_twice(database):
    assert import_during(database, [PAGE], lambda: Desk(database).crawl(PAGE["url"])) == {"updated": 1}


def test_a_person_erased_during_an_import_stays_out(database):
    desk, person = Desk(database), {"name": "沈若兰", "email": "shen@qinglan.example"}
    desk.crawl("shen", person)
    erase = partial(erasing.erase, database, ids(database), "curator")
    assert import_during(database, [{"profile": person}], erase) == {"erased": 1}


def test_a_twin_of_a_person_hidden_during_an_import_is_held(exchange, database):
    person = {"name": "沈若兰", "email": "shen@qinglan.example"}
    desk = Desk(database)
    desk.crawl("shen", person)
    hide = partial(desk.run, edits.set_status, ids(database), "hidden", "curator")
    assert import_during(database, [PAGE | {"profile": person}], hide) == {"added": 1}
    assert exchange.records() == []


def test_a_twin_of_a_person_whom_an_earlier_batch_hides_is_held(exchange, database, monkeypatch):
    monkeypatch.setattr(staging, "BATCH", 1)
    first = PAGE | {"profile": {"name": "沈若兰", "email": "shen@qinglan.example"}}
    exchange.load([first])
    summaries.catch_up(database)
    rows = [first | {"status": "hidden"}, first | {"url": "https://other.example/shen"}]
    assert importing.import_rows(database, map(Row.model_validate, rows), unwatched)["added"] == 1
    assert exchange.records() == []


@pytest.mark.parametrize("batch", [1, 10])
def test_a_new_topic_in_two_letter_cases_is_one(exchange, monkeypatch, batch):
    monkeypatch.setattr(staging, "BATCH", batch)
    exchange.load("title,topics\nOne,Legal\nTwo,legal\nThree,LEGAL;legal\n")
    assert [list(row["topics"]) for row in exchange.records()] == [["Legal"]] * 3


def test_a_topic_in_another_letter_case_is_the_known_one(exchange):
    exchange.load("title,topics\nOne,legal\n")
    assert exchange.load("title,topics\nOne,Legal\nTwo,ＬＥＧＡＬ\n") == {"unchanged": 1, "added": 1}
    assert [list(row["topics"]) for row in exchange.records()] == [["legal"], ["legal"]]


def test_identity_numbers_are_cut_from_all_and_private_facts_from_people(exchange):
    exchange.load(
        [
            {"title": "通知", "text": "身份证号110101199003074514，汉族聚居区。"},
            {"text": "王明，男，汉族，教授。", "profile": {"name": "王明"}},
        ]
    )
    texts = {row["title"]: row["text"] for row in exchange.records()}
    assert "1990" not in texts["通知"] and "汉族" in texts["通知"] and texts["王明"] == "王明，教授。"
