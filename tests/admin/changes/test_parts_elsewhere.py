"""The parts of merged records, in an erasure, a restore and a whole export."""

import json

import pytest

from admin import history
from shared.backup import restoring, saving
from shared.curation import bin, erasing, recutting
from shared.errors import BoleError
from shared.search.searcher import search
from shared.settings import load_settings
from shared.store import edits, erasures, records, shortlists
from shared.store.database import Database
from tests.support import stock
from tests.support.desk import rows_holding

ZORA = {"name": "Zorabel Quixley", "organization": "Marlow College", "email": "zq77@marlow.example"}
TOM = {"name": "Tom Reed", "organization": "Tarn Institute"}
HERS = "zorabel", "quixley", "zq77"
EITHER_SOURCE = pytest.mark.parametrize("kinds", ["page page", "page typed", "typed page", "typed typed"])


def arrive(desk, kind, person):
    if kind == "typed":
        return desk.enter(person, f"About {person['name']}")
    desk.crawl(name := person["name"].split()[1].lower(), person)
    return desk[name].id


@pytest.fixture
def restore(desk, database, settings, tmp_path):
    """`restore.save()` makes a backup. Calling it goes back to that, and gives the outcome."""

    def restore():
        database.__exit__()
        return restoring.restore(tmp_path / "backup.zip", settings)

    restore.save = lambda: saving.save(database, tmp_path / "backup.zip")
    return restore


@pytest.mark.parametrize("way", ["split", "undo"])
def test_no_undo_makes_a_stub_of_someone_whose_former_heir_is_erased(desk, way):
    zora, tom = arrive(desk, "page", ZORA), arrive(desk, "typed", TOM)
    merge = desk.merge(zora, tom)
    parting = desk.split(tom) if way == "split" else desk.undo(merge).change
    erasing.erase(desk.database, [zora], "ada")
    assert not [step for step in history.steps(desk[tom]) if step.change]
    for change in parting, merge:
        with pytest.raises(BoleError, match="can't be undone"):
            desk.undo(change)
    assert desk[tom].is_searchable


@EITHER_SOURCE
def test_a_restore_erases_only_the_part_that_was_split_off_and_erased(desk, restore, kinds):
    zora, tom = map(arrive, [desk] * 2, kinds.split(), [ZORA, TOM])
    calls = desk.run(shortlists.create, stock.add_account(desk.database, "member"), "calls")
    desk.run(shortlists.add, calls, zora, "ring Quixley"), desk.run(shortlists.add, calls, tom, "ring Reed")
    desk.merge(zora, tom)
    restore.save()
    desk.split(zora)
    erasing.erase(desk.database, [zora], "ada")
    erased_at = desk.run(erasures.last_made_at)

    assert restore().erased_again == 1
    assert rows_holding(desk, *HERS) == set()
    listed = desk.run(shortlists.contents, calls)
    assert [(each.record.id, each.record.profile, each.note) for each in listed] == [(tom, TOM, "ring Reed")]
    assert desk.run(erasures.last_made_at) >= erased_at  # or browsers would bring back their drafts


def test_a_restore_spares_every_part_of_a_namesake(desk, restore):
    namesake = ZORA | {"email": "other@marlow.example"}
    zora, heir = arrive(desk, "typed", ZORA), arrive(desk, "page", namesake)
    earlier, later = desk.enter(namesake), desk.enter(namesake)
    desk.merge(heir, earlier)
    restore.save()
    desk.merge(heir, later)
    erasing.erase(desk.database, [zora], "ada")
    restore()
    assert {each.id for each in stock.every_record(desk.database)} == {heir, earlier, later}


@EITHER_SOURCE
@pytest.mark.parametrize("since", ["merged", "split"])
def test_a_restore_hides_a_person_who_was_merged_or_split_off_since(desk, restore, kinds, since):
    zora, tom = map(arrive, [desk] * 2, kinds.split(), [ZORA, TOM])
    if since == "split":
        desk.merge(zora, tom)
    restore.save()
    desk.merge(zora, tom) if since == "merged" else desk.split(tom)
    desk.decide("hide", desk.run(records.heir, tom).id)
    restore()
    assert not desk.run(records.heir, tom).is_searchable


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_export_holds_a_record_whose_part_awaits_its_cut(
    desk, exchange, tmp_path, monkeypatch, order
):
    heir, part = arrive(desk, "page", TOM), desk.enter({"name": "王明"})
    desk.run(
        edits.append, part, {"text": "王明，男，苗族，1972年3月生，教授。"}, "ada"
    )  # as under release 0.1
    desk.merge(heir, part)
    rows = sorted(
        map(json.loads, exchange.export("jsonl", whole=True).splitlines()), key=lambda r: r["status"]
    )
    with Database(load_settings(tmp_path / "other")) as other:
        for row in rows[::order]:
            exchange.load([row], into=other)
        with other.read() as connection:
            assert not records.get(connection, heir).is_searchable
            assert [each.id for each in recutting.listing(connection, 0, 9)] == [heir]


def test_a_part_that_is_imported_after_its_heir_is_searched(desk, exchange, index):
    heir, part = arrive(desk, "page", TOM), desk.enter(TOM, "He studies xylography.")
    desk.merge(heir, part)
    rows = {row["id"]: row for row in map(json.loads, exchange.export("jsonl", whole=True).splitlines())}
    desk.run(records.delete, [heir, part])
    for each in heir, part:
        exchange.load([rows[each]])
        index.catch_up()
    assert [hit.record.id for hit in search(index, "xylography").hits] == [heir]


def test_an_erased_person_does_not_come_back_under_an_earlier_post_or_a_mended_address(desk, exchange):
    for place in "Marlow College", "Tarn Institute":
        desk.crawl(
            "home", {"name": "Ada Quill", "organization": place}, text=f"Ada Quill teaches at {place}."
        )
    lists = [
        f"Name,Organization,Email\nZorabel Quixley,{place},{email}@marlow.example"
        for place, email in [("Marlow College", "a"), ("Marlow College", "b"), ("Fenn College", "b"), ("Fenn College", "c")]
    ]  # fmt: skip
    assert [*map(exchange.load, lists)] == [{"added": 1}] + [{"updated": 1}] * 3
    for record in stock.every_record(desk.database):
        erasing.erase(desk.database, [record.id], "ada")
    for table in *lists, "Name,Organization\nAda Quill,Marlow College":
        assert exchange.load(table) == {"erased": 1}


@pytest.mark.parametrize(
    ("field", "address"),
    [
        ("orcid", "https://orcid.org/0000-0002-1825-0097"),
        ("google_scholar", "https://scholar.google.com/citations?user=abcdefghijkl"),
        ("dblp", "https://dblp.org/pid/00/0000"),
    ],
)
def test_an_identifier_with_the_name_finds_and_bars_a_person_at_another_employer(desk, field, address):
    elsewhere = {"name": ZORA["name"], "organization": "Tarn Institute", "email": "z@tarn.example"}
    desk.crawl("her", ZORA | {field: address})
    desk.crawl("https://tarn.example/her", elsewhere | {field: address})
    assert desk.proposed() == {"her+her": ["identifier"]}
    (alike,) = erasing.lookalikes(desk.database, desk["her"])
    assert alike.is_likely
    erasing.erase(desk.database, [desk["her"].id, alike.record.id], "ada")
    moved = {"name": ZORA["name"], "organization": "Fenn College", field: address}
    assert desk.crawl("https://fenn.example/her", moved) == "erased"
    assert desk.crawl("co-author", TOM | {field: address}) == "stored"


@pytest.mark.parametrize(
    ("rewritten", "his", "hers"),
    [
        ("ring Reed\n\nwants 90k\n\nring Quixley", "ring Reed", "wants 90k\n\nring Quixley"),
        ("ring Reed\r\n\r\nwants 95k\r\nring Quixley\r\nnew", "ring Reed\n\nnew", "wants 95k\nring Quixley"),
        ("ring Quixley, but not before Monday noon\nring Reed", "ring Reed", "ring Quixley, but not before Monday noon"),
        ("ring Reed", "ring Reed", "wants 90k\n\nring Quixley"),
    ],
)  # fmt: skip
def test_a_note_that_was_rewritten_while_they_were_one_goes_back_line_by_line(desk, rewritten, his, hers):
    tom, zora = arrive(desk, "page", TOM), arrive(desk, "typed", ZORA)
    calls = desk.run(shortlists.create, stock.add_account(desk.database, "member"), "calls")
    desk.run(shortlists.add, calls, tom, "ring Reed")
    desk.run(shortlists.add, calls, zora, "wants 90k\n\nring Quixley")
    desk.merge(tom, zora)
    desk.run(shortlists.add, calls, tom, rewritten)
    desk.split(zora)
    assert desk.run(shortlists.notes_in, calls) == {tom: his, zora: hers}


def test_a_mended_row_stays_out_once_the_bin_is_emptied_and_a_namesake_stays_in(desk, exchange):
    row = "Name,Organization,Email\nTom Reed,Tarn Institute,{}@tarn.example".format
    exchange.load(row("tmo")), exchange.load(row("tom"))
    (record,) = stock.every_record(desk.database)
    desk.decide("delete", record.id)
    bin.empty(desk.database, [record.id], "ada")
    assert [exchange.load(row(each)) for each in ("tmo", "tom", "another")] == [{"deleted": 1}] * 2 + [
        {"added": 1}
    ]
    assert erasing.reapply(desk.database) == 0
