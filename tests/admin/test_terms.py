import io

import pytest

from admin.app import create_app
from shared.mining import building
from shared.store import tables, topics
from shared.topic.topic import Topic
from tests.support import rules, stock


@pytest.fixture
def curator(index, database):
    return stock.signed_in(create_app(index).test_client(), database, "curator")


def send(client, path, **fields):
    """The page that the form leads to."""
    reply = stock.post(client, path, "/terms", **fields)
    return client.get(reply.location).text if reply.location else reply.text


def test_deciding_in_bulk_adding_and_annotating(curator, database):
    rules.mined(database)
    assert "Terms rejected: 2." in send(curator, "/terms/decide", id=["受让人", "抵押权"], status="rejected")
    assert set(rules.listed(database, ["rejected"])) == {"受让人", "抵押权"}
    assert "You can define it here" in send(curator, "/terms/add", text=" force  majeure ")
    address = "/terms/term?text=force+majeure"
    assert "ask Bo" in send(curator, address, status="approved", definition="长" * 2001, note="ask Bo")
    assert rules.term(database, "force majeure").note == ""
    send(curator, address, status="approved", definition="What nobody can help.", note="ask Bo")
    assert "What nobody can help." in curator.get("/terms?status=approved").text
    send(curator, "/terms/delete", id="force majeure")
    assert rules.term(database, "force majeure") is None


def test_mistakes_are_explained(curator):
    assert "There is no lexicon yet" in curator.get("/terms").text
    assert "Tick some terms first" in send(curator, "/terms/decide", status="approved")
    assert "is no term" in send(curator, "/terms/add", text="123\0")
    assert "Choose a file" in send(curator, "/terms/import")
    assert "line 2" in send(curator, "/terms/import", file=(io.BytesIO(b"lien\n!!!\n"), "terms.txt"))
    assert curator.get("/terms/export").text == ""
    assert [
        curator.get(path).status_code for path in ("/terms/export?format=pdf", "/terms/term?text=lien")
    ] == [400, 404]


def test_import_and_export(curator, database):
    rules.mined(database)
    assert "Terms imported: 2." in send(
        curator, "/terms/import", file=(io.BytesIO("留置权\n抵押权".encode()), "a.txt")
    )
    reply = curator.get("/terms/export?format=txt&approved=on")
    assert reply.text == "抵押权\n留置权\n" and "attachment" in reply.headers["Content-Disposition"]


def test_only_an_admin_turns_terms_into_keywords(curator, database):
    with database.write() as connection:
        topics.add(connection, Topic(name="law", keywords={"抵押权": 3}))
    fields = {"id": ["抵押权", "善意取得"], "for_topic": "law"}
    assert stock.post(curator, "/terms/keywords", "/terms", **fields).status_code == 403
    assert "Keywords added to law: 1." in send(
        stock.signed_in(curator, database, "admin"), "/terms/keywords", **fields
    )
    with database.read() as connection:
        assert topics.named(connection, "law").keywords == {"抵押权": 3, "善意取得": 1}


def test_a_curator_builds_the_lexicon_and_judges_it_by_keyboard(bole, database, browser):
    stock.add(database, **rules.TEXTS)
    email = stock.add_account(database, "curator").email
    browser.goto(bole.serve("admin").url + "/terms")
    browser.fill("[name=email]", email)
    browser.fill("[name=password]", stock.PASSWORD)
    browser.keyboard.press("Enter")
    browser.get_by_role("button", name="Build the lexicon").click()
    browser.wait_for_selector("body.has-keys [data-row]")
    first, second, *_ = rules.listed(database)
    browser.keyboard.press("ArrowDown")
    for key, focused in ("a", second), ("r", None), ("u", None):
        with browser.expect_navigation():
            browser.keyboard.press(key)
        if focused:
            assert browser.evaluate("document.activeElement.textContent") == focused
        if key == "r":
            assert rules.listed(database, ["rejected"]) == [second]
    assert (rules.listed(database, ["approved"]), rules.listed(database, ["rejected"])) == ([first], [])


def test_two_topics_lexicons_show_together_and_deleting_one_says_so(index, database):
    admin = stock.signed_in(create_app(index).test_client(), database, "admin")
    ids, made = stock.add(database, **rules.TEXTS), {}
    for name in "property", "boats":
        with database.write() as connection:
            made[name] = topics.add(connection, Topic(name=name))
            member = {"record_id": ids[name], "topic_id": made[name].id, "relevance": 1}
            connection.execute(tables.memberships.insert(), member)
        building.build(database, name)
    send(admin, "/terms/add", text="善意取得")
    for path in "/terms?status=approved", "/terms/export?approved=on":
        assert "善意取得" in admin.get(path).text
    assert "浮桥通行权" in admin.get("/terms/export").text
    assert "善意取得" not in admin.get("/terms/export?topic=boats").text
    for name, consequence in (
        ("boats", "judges by the other lexicons"),
        ("property", "Proofreading then stops"),
    ):
        path = f"/sources/{made[name].id}/delete"
        assert consequence in admin.get(path).text
        assert consequence in admin.get(stock.post(admin, path).location).text
