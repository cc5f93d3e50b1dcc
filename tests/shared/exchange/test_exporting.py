import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from admin.changes import merging, undo
from shared import i18n
from shared.store import audit, edits, pages
from shared.store.database import Database
from shared.store.record import Page
from tests.support import stock

PERSON = {
    "name": "沈若兰",
    "other_names": ["Shen, Ruolan"],
    "title": "教授",
    "organization": "青岚大学",
    "country": "CN",
    "email": "shen AT qinglan.example",
    "phone": "+86 10 6277 0000",
    "homepage": "https://qinglan.example/staff#shen",
    "research_areas": ["信号、图像处理", "Logic, language"],
    "positions": [
        {"title": "讲师", "organization": "云川大学", "start": "2008.9", "end": "2012"},
        {"title": "教授"},
    ],
    "education": [{"degree": "博士", "school": "云川大学", "end": "2008"}],
    "achievements": [{"text": "省科技进步一等奖", "year": 2019}],
    "conferences": [{"text": "1. 电池年会；分会"}],
    "papers": [
        {"text": "Shen R; Gu Y. Interfaces. 2021", "year": 2021, "title": "Interfaces", "doi": "10.1000/182"},
        {"text": "=SUM(1) considered harmful"},
    ],
    "honours": [{"text": "国家杰出青年科学基金", "year": 2018}],
    "doctoral_supervisor": True,
    "orcid": "https://orcid.org/0000-0002-1825-0097",
    "google_scholar": "https://scholar.example/citations?user=shen",
    "dblp": "https://dblp.example/pid/1",
    "books": [{"text": "电池导论"}],
}
RELEASED = Path(__file__).with_name("released")
URL = "https://qinglan.example/shen"
ROWS = [
    {
        "url": URL,
        "title": "沈若兰的主页",
        "text": '第一行\n"第二行"\t表',
        "profile": PERSON,
        "date": "2024-03-05",
        "topics": ["talent"],
    },
    {"title": "=1+1", "text": "＝cmd|' /C calc'!A0"},
    {"title": "无", "text": "'@quoted"},
    {"profile": {"name": "Mara Ellwood"}},
]


@pytest.fixture
def elsewhere(settings, tmp_path):
    (tmp_path / "empty").mkdir()
    with Database(settings.model_copy(update={"home": tmp_path / "empty"})) as database:
        yield database


@pytest.fixture(params=["en", "zh"])
def either_language(request):
    i18n.choose_language(request.param)
    yield
    i18n.choose_language(None)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_imports_back_here_and_elsewhere(exchange, elsewhere, either_language, suffix):
    exchange.load(ROWS)
    table = exchange.export(suffix)
    assert exchange.load(table) == {"unchanged": 4} and exchange.findings.notes() == []
    assert exchange.load(table, into=elsewhere) == {"added": 4}
    assert exchange.records(elsewhere) == exchange.records()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_table_that_the_first_release_exported_keeps_its_headings_and_stamps(exchange, language):
    record, table = ((RELEASED / name).read_bytes() for name in ("record.jsonl", f"table-{language}.csv"))
    person = json.loads(record)["profile"]
    exchange.load(record)
    assert exchange.load(table.replace("教授".encode(), "院长".encode())) == {"updated": 1}
    assert exchange.findings.notes() == [] and exchange.people() == [person | {"title": "院长"}]


def test_no_cell_is_a_formula_and_excel_sees_chinese(exchange):
    exchange.load(ROWS)
    sheet = openpyxl.load_workbook(io.BytesIO(exchange.export("xlsx"))).active
    cells = [cell for row in sheet for cell in row if cell.value]
    assert "f" not in {cell.data_type for cell in cells}
    assert {"=1+1", "沈若兰"} <= {cell.value for cell in cells}
    table = exchange.export("csv")
    texts = [cell for row in csv.reader(io.StringIO(table.decode("utf-8-sig"))) for cell in row]
    assert table.startswith(b"\xef\xbb\xbf")
    assert not [text for text in texts if text.startswith(tuple("=＝+-@"))]


def test_a_text_too_long_for_excel_is_cut_only_in_the_workbook(exchange):
    exchange.load([{"title": "长", "text": "法条内容\n" * 9000 + "完"}])
    table = exchange.export("xlsx")
    assert exchange.written.cut == 1 and exchange.load(table) == {"unchanged": 1}
    assert "完" in exchange.export("csv").decode()


def test_only_the_cells_changed_in_an_export_change_its_record(exchange, database):
    exchange.load([ROWS[0] | {"origin": "crawl"}])
    record_id = exchange.records()[0]["id"]
    with database.write() as connection:
        edits.append(connection, record_id, {"profile.title": "副教授"}, "curator")
    (row,) = csv.DictReader(io.StringIO(exchange.export("csv").decode("utf-8-sig")))
    with database.write() as connection:  # while the file is out
        pages.refresh(
            connection, database.erasure_key, Page(url=URL, title="新主页", text="新的", profile=PERSON)
        )
        edits.append(connection, record_id, {"profile.organization": "云川大学"}, "curator")
    row |= {"Job title": "讲席教授", "Books": "", "Organisation": "别处", "Publication date": "3/5/2024"}
    assert exchange.load(exchange.workbook(Sheet1=[list(row), list(row.values())])) == {"updated": 1}
    (record,) = exchange.records()
    expected = {name: value for name, value in PERSON.items() if name != "books"}
    assert record["profile"] == expected | {"title": "讲席教授", "organization": "云川大学"}
    assert (record["text"], exchange.tally.flagged["is_stale"]) == ("新的", 1)


def test_a_whole_export_gives_the_same_records_and_ways_back_elsewhere(exchange, database, elsewhere):
    cv = {"url": URL + ".pdf", "urls": ["https://b.example/"], "text": "CV", "profile": {"name": "沈若兰"}}
    exchange.load([*ROWS, cv])
    by_title = {row["title"]: row["id"] for row in exchange.records()}
    with database.write() as connection:
        edits.append(
            connection, by_title["沈若兰的主页"], {"profile.title": "院长", "profile.books": None}, "curator"
        )
        edits.set_status(connection, [by_title["=1+1"]], "hidden", "curator")
        edits.set_status(connection, [by_title["无"]], "deleted", "curator")
        _heir, change = merging.merge(connection, [by_title["沈若兰的主页"], by_title["沈若兰"]], "curator")
    whole = exchange.export("jsonl", whole=True)
    assert exchange.load(whole) == {"unchanged": 5} and exchange.load(whole, into=elsewhere) == {"added": 5}
    assert exchange.export("jsonl", whole=True, of=elsewhere) == whole
    statuses = sorted(each.status for each in stock.every_record(elsewhere))
    assert statuses == ["deleted", "hidden", "merged", "new", "new"]
    undo.undo(elsewhere, change, "curator")
    assert len(exchange.records(elsewhere)) == 3


def test_an_export_leaves_out_the_hidden_and_is_logged(exchange, database):
    exchange.load([{"title": "shown"}, {"title": "secret", "status": "hidden"}])
    assert b"secret" not in exchange.export("csv")
    with database.read() as connection:
        (event,) = audit.latest(connection, "export", 0, 10)
    assert (event.actor, event.sentence) == ("tester", "Exported 1 records as csv")
