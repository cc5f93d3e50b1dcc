"""Requests, and hiding and erasing from them."""

import pytest

from admin.app import create_app
from frontend.app import create_app as create_frontend
from shared.backup import saving
from shared.store import removal_requests
from tests.support import stock
from tests.support.desk import Desk
from tests.support.screen import Screen

LU = {"name": "陆知衡", "organization": "青岚大学材料学院"}


@pytest.fixture
def visit(index):
    client = stock.signed_in(create_app(index).test_client(), index.database, "curator")
    return lambda path="/": Screen.at(client, path)


@pytest.fixture
def desk(database):
    desk = Desk(database)
    desk.crawl("lu", LU)
    desk.crawl("namesake", LU | {"organization": "栖霞理工大学"})
    desk.crawl("gu", {"name": "顾言舟", "organization": "青岚大学"}, text="陆知衡的同事。")
    desk.crawl("ada", {"name": "Ada Quill", "organization": "Marlow College"})
    desk.crawl("tom", {"name": "Tom Reed", "organization": "Marlow College"})
    return desk


def ask(desk, subject, message="", about=None):
    return desk.run(removal_requests.submit, about and desk[about].id, "remove", subject, message, "")


def test_a_request_finds_its_record_however_it_is_put(visit, desk):
    own = f"http://bole.example:8000/record/{desk['gu'].id}"
    cases = [
        ("青岚大学陆知衡", "", ["lu", "namesake"]),
        ("陸知衡棲霞理工大學", "", ["namesake", "lu"]),
        ("请删除青岚大学材料学院的陆知衡教授和顾言舟", "", ["lu", "gu", "namesake"]),
        (f"{own}?q=x", "", ["gu"]),
        ("me", f"见{own}。", ["gu"]),
        ("See https://site.example/tom.", "", ["tom"]),
        ("Prof. QUILL, Ada (Marlow College)", "", ["ada"]),
        ("100% _nobody_", "", []),
    ]
    for number, (subject, message, expected) in enumerate(cases, 1):
        ask(desk, subject, message)
        offered = [
            each.pressed["id"] for each in visit(f"/requests/{number}").forms() if each.label == "This one"
        ]
        assert offered == [desk[name].id for name in expected], subject


def test_a_wrong_match_is_undone_and_an_answer_meant_for_it_hides_nobody_else(visit, desk):
    ask(desk, "陆知衡", about="namesake")
    old = visit("/requests/1")
    old.press("Not this record").press("This one", id=desk["lu"].id)
    assert desk.run(removal_requests.get, 1).record_id == desk["lu"].id
    assert old.press("Answer and close", answer="Done.").status == 409 and desk.queue("hidden") == []


def test_erasing_answers_only_the_request_that_it_came_from_in_its_senders_language(
    visit, desk, index, settings
):
    sender = create_frontend(index).test_client()
    form = Screen.at(sender, f"/record/{desk['lu'].id}/request", headers={"Accept-Language": "zh"}).form(
        "提交申请"
    )
    receipt = sender.post(
        form.action, data=form.values() | {"kind": "remove"}, headers={"Accept-Language": "zh"}
    ).location
    ask(desk, "陆知衡、顾言舟", about="lu")
    saving.save(desk.database, settings.home / "monday.bak")
    asking = visit("/requests/1").follow("Erase this person…")
    assert "陆知衡、顾言舟" in asking.text and "monday.bak" in asking.text
    done = asking.press("Erase for good", sure="1")
    assert "monday.bak" in done.text and done.all(".rows a") == ["陆知衡、顾言舟"]
    read = Screen.at(sender, receipt)
    assert read.all("dd.typed") == ["该记录已清除。"] and "Receipt" not in read.text
    assert "has been erased" in read.follow("English").text

    other = visit("/requests/2")
    assert "was erased on" in other.text
    other.press("This one").press("Answer and close", stock="hidden")
    assert (desk.run(removal_requests.get, 2).subject, len(desk.queue("hidden"))) == ("", 1)


def test_an_erasure_does_not_take_someone_who_was_merged_in_meanwhile(visit, desk):
    asking = visit(f"/record/{desk['lu'].id}/erase")
    desk.merge("lu", "gu")
    assert "nothing was done" in asking.press("Erase for good", sure="1").text and desk["gu"]


def test_hiding_offers_the_persons_other_records(visit, desk):
    desk.crawl("cv", LU), desk.crawl("ada-cv", desk["ada"].profile)
    visit(f"/record/{desk['lu'].id}").press("Hide").follow("Hide them too…").press("Hide")
    assert sorted(desk.queue("hidden")) == ["cv", "lu"], "the namesake is offered, but not ticked"
    ask(desk, "Ada Quill", about="ada")
    visit("/requests/1").press("Answer and close", stock="hidden")
    assert sorted(desk.queue("hidden")) == ["ada", "ada-cv", "cv", "lu"]


def test_keep_on_ticked_rows_leaves_what_a_colleague_has_hidden_or_deleted(visit, desk):
    page = visit("/")
    desk.decide("hide", "lu"), desk.decide("delete", "gu")
    done = page.press("Keep", "#ticked", id=[desk[name].id for name in ("lu", "gu", "ada")])
    assert [desk[name].status for name in ("lu", "gu", "ada")] == ["hidden", "deleted", "kept"]
    assert "decided on them meanwhile: 2" in done.text


def test_a_terms_page_does_not_overwrite_a_newer_save(visit):
    old = visit("/terms").press("Add", text="留置权")
    old.press("Save", definition="Newer")
    clash = old.press("Save", note="Mine")
    assert clash.status == 409 and "Newer" in clash.text and clash.all("textarea") == ["Mine"]
    assert visit(old.path).all("textarea") == ["Newer", ""]
