import random

import pytest

from shared.curation import proposals
from shared.errors import BoleError
from shared.store import records, shortlists
from tests.support import stock
from tests.support.site import filler

SHEN = {"name": "沈若兰", "organization": "青岚大学", "email": "srl@qinglan.example"}
ENGLISH = {"name": "Ruolan Shen", "organization": "Qinglan University", "research_areas": ["Batteries"]}


@pytest.fixture
def pair(desk):
    desk.crawl("zh", SHEN, language="zh")
    desk.crawl("en", ENGLISH, language="en")
    return desk


def test_a_merge_loses_nothing_outlasts_a_recrawl_and_can_be_undone(pair, database):
    desk, ids = pair, (pair["zh"].id, pair["en"].id)
    assert desk.proposed() == {"en+zh": ["language"]}
    shortlist = desk.run(shortlists.create, stock.add_account(database, "member"), "calls")
    desk.run(shortlists.add, shortlist, ids[1], "met in May")
    desk.edit("en", phone="555 0100")
    merging = desk.merge("en", "zh")
    desk.crawl("en", ENGLISH, text=filler("rewritten"))
    merged = desk.run(records.heir, ids[1])
    assert merged.id == ids[0] and filler("rewritten") in merged.full_text and desk.proposed() == {}
    assert merged.profile == SHEN | {
        "other_names": ["Ruolan Shen"],
        "research_areas": ["Batteries"],
        "phone": "555 0100",
    }
    assert [(each.record.id, each.note) for each in desk.run(shortlists.contents, shortlist)] == [
        (ids[0], "met in May")
    ]

    desk.decide("hide", "zh")
    desk.undo(merging)
    assert (desk["zh"].id, desk["en"].id) == ids and desk["zh"].profile == SHEN
    assert (desk["en"].status, desk["en"].profile["phone"]) == ("hidden", "555 0100")


@pytest.mark.parametrize("listed", [["zh"], ["en"], ["zh", "en"]])
def test_undoing_a_merge_gives_shortlist_entries_back(pair, database, listed):
    shortlist = pair.run(shortlists.create, stock.add_account(database, "member"), "calls")
    for name in listed:
        pair.run(shortlists.add, shortlist, pair[name].id, f"about {name}")

    def entries():
        return {each.record.id: each.note for each in pair.run(shortlists.contents, shortlist)}

    before, change = entries(), pair.merge("zh", "en")
    merged = entries()
    assert merged == {pair["zh"].id: "\n\n".join(before[key] for key in sorted(before, key=before.get)[::-1])}
    undoing = pair.undo(change).change
    assert entries() == before
    pair.undo(undoing)
    assert entries() == merged


def test_typed_lists_add_to_the_others_in_a_merge(pair):
    def papers(*texts):
        return {"papers": [{"text": text} for text in texts]}

    pair.crawl("en", ENGLISH | papers("One", "Two"))
    for text in "Three", "Four":
        pair.merge("en", pair.enter(ENGLISH | {"research_areas": ["batteries", text]} | papers("Two", text)))
    areas = {"research_areas": ["Batteries", "Three", "Four"]}
    assert pair["en"].profile == ENGLISH | areas | papers("One", "Two", "Three", "Four")
    assert pair["en"].parts[0].fields["profile.papers"] == papers("One", "Two")["papers"]


def test_a_typed_record_merges_into_a_crawled_one(pair):
    typed = pair.enter(SHEN | {"title": "院长"}, "Met at a fair.")
    assert pair.proposed()["typed+zh"] == ["email", "organization"]
    pair.merge(typed, "zh")
    record = pair["zh"]
    assert (record.status, record.profile["title"]) == ("kept", "院长")
    assert record.text == f"{filler('zh')}\nMet at a fair." and pair.queue("changed") == []


def test_two_people_are_not_proposed_again_and_a_hidden_one_is_never_merged(pair):
    dismissal = pair.run(proposals.dismiss, pair["zh"], pair["en"], "ada")
    pair.crawl("en", ENGLISH | {"title": "Reader"}, language="en")
    assert pair.proposed() == {}
    pair.undo(dismissal)
    assert list(pair.proposed()) == ["en+zh"]
    pair.decide("hide", "en")
    assert pair.proposed() == {}
    with pytest.raises(BoleError, match="hidden"):
        pair.merge("zh", "en")


def test_a_copy_that_was_split_off_stays_apart_through_recrawls(desk):
    for name in "ab":
        desk.crawl(name, SHEN, text=filler("same"))
    splitting = desk.split("b")
    for name in "ab":
        desk.crawl(name, SHEN, text=filler("changed alike"))
    assert desk["a"].id != desk["b"].id and desk["b"].topics and desk.proposed() == {}
    desk.undo(splitting)
    assert desk["a"].id == desk["b"].id and desk.queue("all") == ["a"]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_undone_in_reverse_restores_the_records(desk, database, seed):
    chance, names = random.Random(seed), "abcde"
    for name in names:
        desk.crawl(name, {"name": name})

    def state():
        every = stock.every_record(database)
        assert not any(each.pages for each in every if each.status == "merged")
        return [
            (each.id, each.status, each.profile, [page.url for page in each.pages])
            for each in every
            if each.pages
        ]

    steps = [
        lambda: desk.merge(*chance.sample(names, 2)),
        lambda: desk.merge(*chance.sample(names, 2)),
        lambda: desk.split(chance.choice(names)),
        lambda: desk.edit(chance.choice(names), title=str(chance.random())),
        lambda: desk.decide(chance.choice(["keep", "keep", "hide", "delete"]), chance.choice(names)),
    ]
    trail = []
    for _ in range(25):
        before = state()
        try:
            trail.append((chance.choice(steps)(), before))
        except BoleError:
            assert state() == before
    assert len(trail) > 8
    for change, before in reversed(trail):
        desk.undo(change)
        assert state() == before
