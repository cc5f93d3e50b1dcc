import pytest

from admin.changes import entering
from shared.curation import decisions
from shared.errors import BoleError
from shared.store import revisions

ADA = {"name": "Ada Quill", "title": "Lecturer", "organization": "Marlow College"}


def pending(desk):
    return [(each.field, each.before, each.now) for each in revisions.differences(desk["a"])]


def test_a_change_under_an_edit_waits_to_be_accepted_or_ignored(desk):
    desk.crawl("a", ADA)
    desk.edit("a", title="Dean")
    desk.crawl("a", ADA | {"organization": "Tarn Institute"})
    assert desk["a"].profile["organization"] == "Tarn Institute" and pending(desk) == []

    desk.crawl("a", ADA | {"title": "Reader"})
    assert pending(desk) == [("profile.title", "Dean", "Reader")] and desk.queue("changed") == ["a"]
    desk.run(decisions.resolve, desk["a"], "profile.title", "ada", accept=False)
    assert desk["a"].profile["title"] == "Dean" and desk.queue("changed") == []

    desk.crawl("a", ADA | {"title": "Professor"})
    accepted = desk.run(decisions.resolve, desk["a"], "profile.title", "ada", accept=True)
    desk.crawl("a", ADA | {"title": "Provost"})
    assert desk["a"].profile["title"] == "Provost" and pending(desk) == []
    desk.undo(accepted)
    assert pending(desk) == [("profile.title", "Dean", "Provost")]
    desk.decide("keep", "a")
    assert desk["a"].profile["title"] == "Dean" and pending(desk) == []


def test_two_curators_clash_only_on_the_same_field_and_both_texts_are_kept(desk):
    desk.crawl("a", ADA)
    shown = desk["a"]
    desk.crawl("a", ADA | {"phone": "555 0100"})
    desk.edit("a", shown, "bo", title="Dean")
    desk.edit("a", shown, organization="Tarn Institute")
    assert desk["a"].profile == ADA | {"title": "Dean", "organization": "Tarn Institute", "phone": "555 0100"}
    with pytest.raises(entering.Conflict) as raised:
        desk.edit("a", shown, title="Reader", email="ada@tarn.example")
    assert [(each.mine, each.theirs, each.author) for each in raised.value.clashes] == [
        ("Reader", "Dean", "bo")
    ]
    assert "email" not in desk["a"].profile and desk.edit("a") is None


def test_undoing_steps_back_through_edits_and_can_itself_be_undone(desk):
    desk.crawl("a", ADA)
    first, second = desk.edit("a", title="Dean"), desk.edit("a", title="Reader")
    with pytest.raises(BoleError, match="changed again"):
        desk.undo(first)
    desk.undo(second)
    assert desk["a"].profile["title"] == "Dean"
    undoing = desk.undo(first).change
    assert desk["a"].profile == ADA and not desk["a"].edited
    with pytest.raises(BoleError, match="undone already"):
        desk.undo(first)
    desk.undo(undoing)
    assert desk["a"].profile["title"] == "Dean"


def test_undoing_a_bulk_action_restores_each_status_and_spares_later_decisions(desk):
    for name in "abcd":
        desk.crawl(name)
    desk.decide("keep", "a")
    deleting = desk.decide("delete", *"abcd", action="bulk")
    desk.decide("hide", "c")
    assert len(desk.undo(deleting, only=desk["d"].id).ids) == 1
    assert desk.undo(deleting).passed_over == 2
    assert [desk[name].status for name in "abcd"] == ["kept", "new", "hidden", "new"]


def test_a_page_that_is_given_a_person_loses_its_private_facts(desk):
    desk.crawl("page", text="王明，男，汉族，教授。")
    desk.edit("page", organization="青岚大学")
    assert desk["page"].text == "王明，教授。"
