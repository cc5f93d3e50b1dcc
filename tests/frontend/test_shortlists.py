import csv
import io

import openpyxl
import pytest

from admin.changes.merging import merge
from shared.store import audit, edits, shortlists
from tests.support import stock


def send(client, path, **fields):
    return stock.post(client, f"/shortlists{path}", "/account", **fields)


def exported(client, suffix):
    reply = send(client, "/1/export", format=suffix)
    assert reply.headers["Content-Disposition"].startswith("attachment")
    if suffix == "csv":
        assert reply.data.startswith(b"\xef\xbb\xbf")  # by which Excel knows the encoding
        return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"), newline="")))
    heading, *rows = openpyxl.load_workbook(io.BytesIO(reply.data)).active.rows
    assert not any(cell.data_type == "f" for row in rows for cell in row)
    return [{name.value: cell.value or "" for name, cell in zip(heading, row, strict=True)} for row in rows]


@pytest.fixture
def listed(member, people):
    """Ada and Shen are on the member's first list, Shen with a note."""
    send(member, f"/entries/{people['ada']}")
    send(member, f"/1/notes/{people['shen']}", note="秋天再联系\r\n第二行")
    return people


class TestOnEitherDatabase:
    @pytest.fixture
    def overrides(self, either_database):
        return either_database

    def test_exports_keep_chinese_and_are_logged(self, member, listed, database):
        for suffix in "xlsx", "csv":
            shen, ada = exported(member, suffix)
            assert (shen["Name"], shen["Organisation"], shen["Note"]) == (
                "沈若岚",
                "青岚大学",
                "秋天再联系\n第二行",
            )
            assert (shen["Phone"], ada["E-mail"]) == ("010-55500101", "adaq@marlow.example")
            assert "Fenwick College" in ada["Positions"] and "Harrowgate" in ada["Education"]
        with database.read() as connection:
            logged = audit.latest(connection, "export", 0, 9)
        assert [(each.actor, each.detail["format"], len(each.detail["ids"])) for each in logged] == [
            ("member@bole.example", suffix, 2) for suffix in ("csv", "xlsx")
        ]

    def test_a_hidden_record_leaves_the_list_and_returns_with_its_note(self, member, listed, database):
        def set_status(status):
            with database.write() as connection:
                edits.set_status(connection, [listed["shen"]], status, "curator")

        set_status("hidden")
        assert "沈" not in member.get("/shortlists/1").text
        assert '"tag">1<' in member.get("/shortlists").text
        assert [row["Name"] for row in exported(member, "xlsx")] == ["Ada Quill"]
        assert member.get(f"/shortlists/1/notes/{listed['shen']}").status_code == 404
        assert send(member, f"/entries/{listed['shen']}").status_code == 404
        set_status("kept")
        assert "秋天再联系" in member.get("/shortlists/1").text

    def test_a_merge_keeps_both_notes_and_the_old_address(self, member, listed, database):
        pair = {listed["ada"], listed["shen"]}
        send(member, f"/1/notes/{listed['ada']}", note="Call on Friday")
        with database.write() as connection:
            heir, _change = merge(connection, pair, "curator")
        (row,), (gone,) = exported(member, "csv"), pair - {heir}
        assert "Call on Friday" in row["Note"] and "秋天再联系" in row["Note"]
        assert member.get(f"/record/{gone}").location == f"/record/{heir}"
        assert member.get(f"/api/record/{gone}").json["id"] == heir


def test_no_cell_becomes_a_formula(member, database):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "＝1+1"]
    rows = {f"r{at}": {"text": "x" * (at + 1), "profile": {"name": each}} for at, each in enumerate(formulas)}
    send(member, "", name="=2+2")
    for record_id, formula in zip(stock.add(database, **rows).values(), formulas, strict=True):
        send(member, f"/1/notes/{record_id}", note=formula)
    assert sorted((row["Name"], row["Note"]) for row in exported(member, "xlsx")) == sorted(
        (each, each) for each in formulas
    )
    assert {row[column][0] for row in exported(member, "csv") for column in ("Name", "Note")} == {"'"}


def test_lists_and_notes_are_private_even_from_an_admin(member, listed, client, database):
    stock.signed_in(client, database, "admin")
    shen = listed["shen"]
    for path in "/?q=沈若岚", f"/record/{shen}":
        assert "秋天" in member.get(path).text and "秋天" not in client.get(path).text
    replies = [client.get("/shortlists/1"), client.get(f"/shortlists/1/notes/{shen}")]
    for path in "/1", "/1/delete", "/1/export", f"/1/notes/{shen}", f"/entries/{shen}", "/current":
        replies.append(send(client, path, shortlist=1, format="csv", name="Mine", note="Mine", remove=1))
    assert {reply.status_code for reply in replies} == {404}


def test_a_note_is_not_lost_unasked(member, listed):
    path = f"/entries/{listed['shen']}"
    send(member, path)
    assert "also deletes your note" in member.get(send(member, path, remove=1).location).text
    too_long = send(member, f"/1/notes/{listed['shen']}", note="长" * (shortlists.MAX_NOTE + 1))
    assert too_long.status_code == 400 and "长" * shortlists.MAX_NOTE in too_long.text
    assert "秋天再联系" in member.get("/shortlists/1").text
    send(member, path, remove=1, confirmed=1)
    assert "沈" not in member.get("/shortlists/1").text


def test_results_go_to_the_current_list_which_can_be_renamed_and_deleted(member, listed):
    send(member, "", name="电池 / 2027")
    send(member, f"/entries/{listed['notice']}")
    assert (
        "open day" in member.get("/shortlists/2").text and "open day" not in member.get("/shortlists/1").text
    )
    assert (
        "%E7%94%B5%E6%B1%A0-2027.csv"
        in send(member, "/2/export", format="csv").headers["Content-Disposition"]
    )
    assert "already have" in send(member, "/2", name="My shortlist").text
    send(member, "/2", name="Visits")
    assert "Visits" in member.get("/shortlists").text
    send(member, "/2/delete")
    assert member.get("/shortlists/2").status_code == member.get(f"/shortlists/{10**30}").status_code == 404


def test_a_full_list_says_so(member, listed, monkeypatch):
    monkeypatch.setattr(shortlists, "MAX_ENTRIES", 2)
    assert "Start another" in member.get(send(member, f"/entries/{listed['notice']}").location).text
