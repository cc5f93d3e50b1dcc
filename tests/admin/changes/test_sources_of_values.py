"""No merge, split, import or recrawl drops a value, or leaves it with the wrong person."""

import json

import pytest

from admin import history
from shared.curation import decisions, erasing, purging
from shared.store import records, revisions, shortlists
from tests.support import stock
from tests.support.desk import files_holding, url
from tests.support.site import filler

SHEN = {"name": "沈若兰", "organization": "青岚大学", "title": "讲师"}
HEADER = "姓名,单位,职称,邮箱,电话\n"


def papers(*texts):
    return {"papers": [{"text": text} for text in texts]}


def titles(record):
    return [each["text"] for each in record.profile["papers"]]


def only(database):
    (record,) = (each for each in stock.every_record(database) if each.status != "merged")
    return record


@pytest.fixture
def calls(desk, database):
    return desk.run(shortlists.create, stock.add_account(database, "member"), "calls")


def notes(desk, calls):
    return {each.record.id: each.note for each in desk.run(shortlists.contents, calls)}


@pytest.mark.parametrize("leaving", "abc")
@pytest.mark.parametrize("merges", [["ab", "ac"], ["bc", "ab"]], ids=["flat", "nested"])
def test_any_of_three_is_split_off_with_all_that_is_theirs(desk, calls, merges, leaving):
    for name in "abc":
        desk.crawl(name, {"name": "王伟"} | papers(f"Paper {name}"))
        desk.edit(name, title=f"Title {name}")
        desk.run(shortlists.add, calls, desk[name].id, f"Note {name}")
    ids = {name: desk[name].id for name in "abc"}
    for pair in merges:
        desk.merge(*pair)
    merged = desk["a"].profile
    splitting = desk.split(leaving)
    groups = [[leaving], [name for name in "abc" if name != leaving]]
    if (leaving, merges[0]) == ("b", "bc"):  # it takes along what was merged into it
        groups = [["a"], ["b", "c"]]
    for group in groups:
        record = desk[group[0]]
        assert record.id == ids[group[0]] and [page.url for page in record.pages] == list(map(url, group))
        assert record.profile["title"] == f"Title {group[-1]}"
        assert titles(record) == [f"Paper {name}" for name in group]
        assert notes(desk, calls)[record.id].split("\n\n") == [f"Note {name}" for name in group]
        assert {desk.run(records.heir, ids[name]).id for name in group} == {record.id}
    assert desk.proposed() == {}
    desk.undo(splitting)
    assert desk["a"].profile == merged
    assert sorted(notes(desk, calls)[ids["a"]].split("\n\n")) == ["Note a", "Note b", "Note c"]


def test_a_page_that_moved_while_merged_is_split_off_with_its_old_address_and_rewritten_note(desk, calls):
    desk.crawl("a", SHEN), desk.crawl("b", SHEN | {"phone": "555 0100"} | papers("Ion transprot"))
    own_id = desk["b"].id
    desk.run(shortlists.add, calls, own_id, "met in May")
    desk.merge("a", "b")
    desk.move("b", "b2")
    desk.crawl("b2", SHEN | {"phone": "555 0100"} | papers("Ion transprot"))
    desk.edit("a", phone="555 0199", email="a@qinglan.example", **papers("Ion transport"))
    desk.run(shortlists.add, calls, desk["a"].id, "hired")
    desk.split("b2")
    assert desk["b"].id == desk["b2"].id == own_id and notes(desk, calls) == {own_id: "hired"}
    assert desk["b"].profile == SHEN | {"phone": "555 0199"} | papers("Ion transport")
    assert desk["a"].profile == SHEN | {"email": "a@qinglan.example"}


@pytest.mark.parametrize("leaving", ["old", "new"])
def test_a_namesake_to_whom_an_address_redirects_is_split_off_without_the_edits(desk, calls, leaving):
    desk.crawl("old", SHEN), desk.edit("old", title="院长")
    own_id = desk["old"].id
    desk.run(shortlists.add, calls, own_id, "met in May")
    desk.move("old", "new"), desk.crawl("new", SHEN)
    desk.split(leaving)
    desk.move("old", "new")
    assert [desk[name].profile["title"] for name in ("old", "new")] == ["院长", "讲师"]
    assert notes(desk, calls) == {desk["old"].id: "met in May"} and desk["old"].id == own_id


def test_erasing_one_who_was_split_off_leaves_the_others_whole(desk, database, settings):
    desk.crawl("quixley", {"name": "Ivo Quixley", "phone": "555 0100"})
    desk.crawl("b", SHEN)
    typed = desk.enter({"name": "沈若兰", "email": "shen@qinglan.example"})
    desk.merge("quixley", "b"), desk.merge("quixley", typed)
    desk.edit("b", phone="555 0199", title="教授")
    desk.split("quixley")
    erasing.erase(database, [desk["quixley"].id], "ada")
    purging.purge(database)
    assert only(database).profile == SHEN | {"title": "教授", "email": "shen@qinglan.example"}
    assert files_holding(settings.home, "quixley", "555 01") == set()


def test_choosing_the_other_parts_value_leaves_each_its_own(desk):
    desk.crawl("a", SHEN), desk.crawl("b", SHEN | {"title": "教授"})
    desk.merge("a", "b")
    desk.edit("a", title="教授")
    assert desk["a"].profile["title"] == "教授"
    desk.split("b")
    assert [desk[name].profile["title"] for name in "ab"] == ["讲师", "教授"]


def test_typed_and_imported_records_merge_without_loss_and_split_off_again(desk, exchange):
    one = SHEN | {"email": "shen@qinglan.example", "phone": "555 0100"}
    two = {
        "name": "沈若兰",
        "organization": "云川大学",
        "title": "教授",
        "email": "s@yunchuan.example",
        "phone": "555 0199",
    }
    first, second = desk.enter(one), desk.enter(two)
    desk.merge(first, second)
    merged = desk[first]
    assert merged.profile == one and merged.also == {name: [two[name]] for name in two if name != "name"}
    assert "云川大学" in merged.full_text and "555 0199" in merged.contacts
    desk.edit(first, title="副教授")
    assert "title" not in desk[first].also

    exchange.load("姓名,研究方向\n沈若兰,电池\n")
    (third,) = {each["id"] for each in exchange.records()} - {first}
    desk.merge(first, third)
    desk.split(second), desk.split(third)
    assert desk[first].profile == one | {"title": "副教授"} and desk[second].profile == two
    assert desk[third].profile == {"name": "沈若兰", "research_areas": ["电池"]}


def test_editing_a_merged_text_keeps_the_other_page_and_its_later_changes(desk):
    desk.crawl("a", SHEN, text="Page one\nPage two"), desk.crawl("b", SHEN, text="CV one\nCV two")
    desk.merge("a", "b")
    desk.edit("a", text=desk["a"].text.replace("Page two", "Page too"))
    desk.crawl("b", SHEN, text="CV one\nCV two\nCV three")
    assert desk["a"].text == "Page one\nPage too\nCV one\nCV two\nCV three"
    desk.edit("a", text=desk["a"].text.replace("CV two\n", ""))
    assert "CV two" not in desk["a"].full_text and desk.queue("all", text="three", in_whole_text=True) == [
        "a"
    ]
    desk.split("b")
    assert (desk["a"].text, desk["b"].text) == ("Page one\nPage too", "CV one\nCV three")


def test_what_is_taken_out_of_a_merged_record_does_not_show_from_the_other_part(desk):
    desk.crawl("a", SHEN | {"phone": "555 0100"} | papers("One", "Two"))
    desk.crawl("b", {"name": "Ruolan Shen", "phone": "555 0199"} | papers("Two", "Three"))
    desk.merge("a", "b")
    removal = desk.edit("a", phone="", other_names=[], **papers("One", "Three"))
    assert desk["a"].profile == SHEN | papers("One", "Three") and desk["a"].also == {}
    desk.edit("a", other_names=["Ruolan Shen"])
    assert desk["a"].profile["other_names"] == ["Ruolan Shen"]
    desk.undo(removal, only=desk["a"].id)
    assert desk["a"].also == {"phone": ["555 0199"]} and titles(desk["a"]) == ["One", "Two", "Three"]


@pytest.mark.parametrize("order", ["redirect first", "target first", "by two redirects"])
def test_a_page_that_moves_and_changes_stays_one_record_with_its_edit(desk, database, order):
    desk.crawl("old", SHEN | {"phone": "555 0100", "email": "old@qinglan.example"})
    own_id = desk["old"].id
    desk.edit("old", title="院长", phone="")
    moved = SHEN | {"phone": "555 0100", "organization": "云川大学"}
    if order == "target first":
        desk.crawl("new", moved)
    if order == "by two redirects":
        desk.move("old", "between"), desk.move("between", "new")
    else:
        desk.move("old", "new")
    desk.crawl("new", moved)
    record = only(database)
    assert (record.id, record.url, record.text) == (own_id, url("new"), filler("new"))
    assert record.profile == SHEN | {"title": "院长", "organization": "云川大学"}
    assert desk.queue("changed") == ["new"]


def test_a_redirect_to_a_list_or_a_successor_joins_nothing_and_a_hidden_page_stays_hidden(desk):
    desk.crawl("a", SHEN), desk.crawl("b", SHEN), desk.crawl("c", SHEN), desk.crawl("staff")
    desk.decide("hide", "c")
    desk.move("a", "staff"), desk.move("b", "gu"), desk.move("c", "c2")
    desk.crawl("gu", SHEN | {"name": "顾言舟"}), desk.crawl("c2", SHEN)
    assert len({desk[name].id for name in ("a", "b", "staff", "gu")}) == 4 and desk["c2"].status == "hidden"


def test_a_shortlisted_record_that_becomes_a_copy_keeps_its_entry(desk, calls):
    desk.crawl("a", text=filler("same")), desk.crawl("b")
    desk.run(shortlists.add, calls, desk["b"].id, "read this")
    desk.crawl("b", title="a", text=filler("same"))
    assert notes(desk, calls) == {desk["a"].id: "read this"} and desk["a"].id == desk["b"].id


@pytest.mark.parametrize("crawled", ["a", "moved"])
def test_a_crawl_keeps_what_was_imported_under_its_address(desk, exchange, crawled):
    exchange.load(
        f"姓名,单位,职称,电话,论文,简介,链接\n沈若兰,青岚大学,教授,5550100,Listed,会上认识。,{url('a')}\n"
    )
    if crawled != "a":
        desk.move("a", crawled)
    desk.crawl(crawled, SHEN | papers("Crawled"), text="主页正文")
    assert desk["a"].profile == SHEN | {"title": "教授", "phone": "5550100"} | papers("Crawled", "Listed")
    assert desk["a"].text == "主页正文\n会上认识。" and desk["a"].edited == {}
    assert [(each.before, each.now) for each in revisions.differences(desk["a"])] == [("教授", "讲师")]
    desk.run(decisions.resolve, desk["a"], "profile.title", "ada", accept=True)
    desk.crawl(crawled, SHEN | {"organization": "云川大学"})
    assert [desk["a"].profile[name] for name in ("title", "organization")] == ["讲师", "云川大学"]
    assert desk.queue("changed") == []


def test_an_imported_person_is_not_mixed_with_another_whom_their_address_turns_out_to_show(desk, exchange):
    table = f"姓名,电话,链接\n顾言舟,5550100,{url('a')}\n"
    exchange.load(table)
    desk.crawl("a", SHEN)
    assert exchange.load(table) == {"unchanged": 1}
    assert exchange.people() == [SHEN, {"name": "顾言舟", "phone": "5550100"}]


def test_a_crawled_document_takes_the_place_of_its_import_which_stays_in_the_history(desk, exchange):
    exchange.load([{"url": url("law"), "title": "旧条例", "text": "第一条 旧文"}])
    desk.crawl("law", title="新条例", text="第一条 新文")
    assert (desk["law"].title, desk["law"].text) == ("新条例", "第一条 新文")
    assert "旧文" in str(history.steps(desk["law"]))


def test_an_imported_value_is_still_an_import_after_a_merge(desk, exchange, database):
    desk.crawl("a", {"name": "沈若兰"})
    exchange.load(HEADER + "沈若兰,青岚大学,讲师,shen@qinglan.example,\n")
    desk.merge(*(each.id for each in stock.every_record(database)))
    assert exchange.load(HEADER + "沈若兰,青岚大学,教授,shen@qinglan.example,\n") == {"updated": 1}
    assert desk["a"].profile["title"] == "教授" and desk["a"].edited == {} and exchange.tally.notes() == []


def test_a_correction_in_excel_outlasts_the_first_list_and_the_lists_own_news_waits(desk, exchange, database):
    first = HEADER + "沈若兰,青岚大学,讲师,shen@qinglan.example,\n"
    exchange.load(first)
    assert exchange.load(exchange.export("csv").replace("讲师".encode(), "院长".encode())) == {"updated": 1}
    assert exchange.load(first) == {"unchanged": 1} and desk.queue("changed") == []
    exchange.load(first.replace("讲师", "教授"))
    assert only(database).profile["title"] == "院长" and "curator's edit" in exchange.tally.notes()[0]
    assert [each.now for each in revisions.differences(only(database))] == ["教授"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_an_old_export_reverts_nothing_that_nobody_touched(desk, exchange, suffix):
    first = HEADER + "顾言舟,青岚大学,讲师,,5550100\n"
    exchange.load(first), desk.crawl("a", SHEN), exchange.load([{"url": url("b"), "title": "Old"}])
    exported, whole = exchange.export(suffix), exchange.export("jsonl", whole=True)
    exchange.load(first.replace("5550100", "5550199")), exchange.load([{"url": url("b"), "title": "New"}])
    desk.crawl("a", SHEN | {"title": "教授"})
    now = exchange.records()
    assert exchange.load(exported) == exchange.load(whole) == {"unchanged": 3} and exchange.records() == now
    assert exchange.load(exported.replace("青岚大学".encode(), "云川大学".encode()))["updated"] == 2
    assert desk["a"].profile == SHEN | {"title": "教授", "organization": "云川大学"}


def test_a_change_in_an_export_reaches_its_own_part_of_a_record_that_was_merged_since(desk, exchange):
    desk.crawl("a", SHEN | papers("One")), desk.crawl("b", SHEN | papers("Two"))
    exported = exchange.export("csv")
    desk.merge("a", "b")
    exchange.load(exported.replace(b"One", b"First").replace(b"Two", b"Second"))
    assert titles(desk["a"]) == ["First", "Second"]


def test_changed_cells_of_an_export_are_split_and_checked(desk, exchange):
    paper = {"text": "Interfaces", "doi": "10.1000/182"}
    desk.crawl(
        "a", SHEN | {"email": "s@qinglan.example", "research_areas": ["信号、图像"], "papers": [paper]}
    )
    exported = exchange.export("csv").decode()
    exchange.load(exported.replace("s@qinglan.example", "s@qinglan"))
    assert "is not an e-mail address" in exchange.faults[0]
    changed = exported.replace("信号、图像", "信号、图像; 电池、电解质").replace(
        "/182", "/182\n2. Cells, 2024"
    )
    exchange.load(changed.replace("s@qinglan.example", "a@qinglan.example、b@qinglan.example"))
    person = desk["a"].profile
    assert (
        person["research_areas"] == ["信号、图像", "电池", "电解质"]
        and person["email"] == "a@qinglan.example"
    )
    assert person["papers"] == [paper, {"text": "Cells, 2024", "year": 2024}]
    assert desk["a"].text.endswith("\nb@qinglan.example")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("教授,,", "教授,,5550100"),
        ("教授,,", "教授,wang@qinglan.example,"),
        ("教授,,", "讲席教授,,"),
        ("教授,wnag@qinglan.example,", "教授,wang@qinglan.example,"),
        ("教授,wang@qinglan.exmple,", "教授,wang@qinglan.example,"),
    ],
)
def test_a_corrected_row_finds_its_own_among_namesakes(exchange, before, after):
    other = "王伟,青岚大学,讲师,,\n"
    exchange.load(f"{HEADER}王伟,青岚大学,{before}\n{other}")
    assert exchange.load(f"{HEADER}{other}王伟,青岚大学,{after}\n") == {"updated": 1, "unchanged": 1}
    assert exchange.load(f"{HEADER}王伟,青岚大学,{after}\n") == {"unchanged": 1}
    assert {"name": "王伟", "organization": "青岚大学", "title": "讲师"} in exchange.people()


def test_without_an_organisation_a_row_finds_its_record_only_by_what_else_it_repeats(exchange):
    exchange.load(HEADER + "王伟,,教授,,\n王伟,,讲师,,\n顾言舟,,,gu@qinglan.exmaple,\n")
    table = HEADER + "王伟,,教授,,5550100\n王伟,,院士,,\n顾言舟,,,gu@qinglan.example,\n"
    assert exchange.load(table) == {"updated": 2, "added": 1} and "1 (line 3)" in exchange.tally.notes()[0]


def test_a_new_row_that_may_be_a_known_person_is_named_in_the_preview(desk, exchange):
    exchange.load(HEADER + "王伟,青岚大学,教授,wang1@qinglan.example,\n")
    desk.crawl("a", SHEN), desk.queue()
    table = HEADER + "王伟,青岚大学,教授,wang2@qinglan.example,\n顾言舟,青岚大学,,,\n沈若兰,青岚大学,,,\n"
    assert exchange.load(table) == {"added": 3}
    assert exchange.foreseen.notes() == [
        "New records that may be someone who is here already: 2 (line 2; line 4)."
    ]


def test_correcting_one_paper_leaves_the_others_following_the_source(desk):
    desk.crawl("a", SHEN | papers("One", "Tow", "Not hers", "Withdrawn"))
    desk.edit("a", **papers("One", "Two", "Withdrawn", "Typed"))
    desk.crawl("a", SHEN | papers("Newest", "One", "Tow", "Not hers", "Oldest"))
    assert titles(desk["a"]) == ["Newest", "One", "Two", "Typed", "Oldest"]
    assert "Newest" not in json.dumps([edit.columns() for edit in desk["a"].edits])


def test_an_edited_record_reaches_changed_without_having_been_kept(desk):
    desk.crawl("a", SHEN), desk.crawl("b", SHEN)
    desk.edit("a", phone="555 0100")
    for name in "ab":
        desk.crawl(name, SHEN | {"title": "教授"})
    assert desk.queue("changed") == ["a"]
    desk.decide("keep", "a")
    assert desk.queue("changed") == []
