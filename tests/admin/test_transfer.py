import io
import re
import tempfile

import pytest

from admin import import_job, transfer
from admin.app import create_app
from shared.search.searcher import search
from shared.store import audit
from tests.support import stock
from tests.support.command import eventually

TABLE = "姓名,单位,职称,身份证号,特长\n沈若兰,青岚大学,教授,110101199003074514,固态电池\n顾言舟,青岚大学,讲师,,机器学习\n"


@pytest.fixture
def curator(index, database):
    return stock.signed_in(create_app(index).test_client(), database, "curator")


@pytest.fixture
def uploads(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def upload(client, content, name="名单.csv"):
    return stock.post(client, "/transfer/import", "/transfer", file=(io.BytesIO(content), name)).location


def settled(client, path):
    return eventually(lambda: "<progress" not in (page := client.get(path).text) and page)


def press(client, path, **fields):
    stock.post(client, path, "/transfer", **fields)
    return settled(client, path)


def figures(page):
    return [int(count) for count in re.findall(r"<strong>(\d+)</strong>", page)]


def test_a_preview_writes_nothing_and_the_import_is_what_it_showed(curator, index, uploads):
    path = upload(curator, TABLE.encode("gbk"))
    page = settled(curator, path)
    assert figures(page) == [2, 0, 0, 0] and "Private: never stored" in page and "199003" not in page
    # A changed column is previewed first, even if the other button is pressed.
    assert "固态电池" in press(
        curator, path, **{"column-4": "research_areas", "column-3": "text", "import": "all"}
    )
    assert stock.every_record(index.database) == []
    for _click in range(2):
        assert "2 records added" in press(curator, path, **{"import": "all"})
    index.catch_up()
    assert [hit.record.title for hit in search(index, "固态电池").hits] == ["沈若兰"]
    assert list(uploads.iterdir()) == []
    with index.database.read() as connection:
        (event,) = audit.latest(connection, "import", 0, 10)
    assert (event.actor, event.sentence) == ("curator@bole.example", "Imported 名单.csv: 2 added, 0 updated")
    page = settled(curator, upload(curator, TABLE.replace("讲师", "副教授").encode()))
    assert figures(page) == [0, 1, 1, 0] and "<del>讲师</del> → <ins>副教授</ins>" in page


def test_bad_rows_are_left_out_only_on_request(curator, database):
    path = upload(curator, (TABLE + ",云川大学,,,\n").encode())
    assert "line 4: a person needs a name" in settled(curator, path)
    press(curator, path, **{"import": "all"})
    assert stock.every_record(database) == []
    assert "2 records added" in press(curator, path, **{"import": "good"})


def test_an_upload_is_its_owners_waits_in_no_file_and_goes_when_cancelled(curator, database, uploads):
    path = upload(curator, TABLE.encode())
    settled(curator, path)
    other = stock.signed_in(curator.application.test_client(), database, "admin")
    assert other.get(path).status_code == 302 and not list(uploads.iterdir())
    stock.post(curator, path, cancel="1")
    assert "no longer here" in curator.get(path, follow_redirects=True).text


def test_the_oldest_waiting_upload_gives_way_when_they_fill_too_much_memory(curator, monkeypatch):
    monkeypatch.setattr(import_job, "_MOST_BYTES", 2 * len(TABLE.encode()))
    paths = [path for _ in range(3) if settled(curator, path := upload(curator, TABLE.encode()))]
    assert [curator.get(path).status_code for path in paths] == [302, 200, 200]


def test_a_file_that_cannot_be_used_is_explained(curator, monkeypatch):
    assert "not a table" in settled(curator, upload(curator, b"%PDF-1.4"))
    assert "holds no records" in settled(curator, upload(curator, b"\n" * 3_000_000))
    monkeypatch.setattr(transfer, "MAX_UPLOAD_MB", 1)
    assert "is over 1 MB" in curator.get(upload(curator, b"\n" * 2_000_000)).text


def test_each_export_downloads_and_is_logged(curator, database):
    stock.add(database, 沈若兰="text", hidden={"status": "hidden"})
    files = {
        name: stock.post(curator, "/transfer/export", "/transfer", format=name)
        for name in ("xlsx", "csv", "jsonl", "all")
    }
    assert all("attachment" in reply.headers["Content-Disposition"] for reply in files.values())
    assert [files[name].data.count(b"\n") for name in ("csv", "jsonl", "all")] == [2, 1, 2]
    assert figures(settled(curator, upload(curator, files["xlsx"].data))) == [0, 0, 1, 0]
    with database.read() as connection:
        assert len(audit.latest(connection, "export", 0, 10, actor="curator@bole.example")) == 4
    blank = settled(curator, upload(curator, curator.get("/transfer/blank.xlsx").data))
    assert "holds no records" in blank and "Columns left out" not in blank
