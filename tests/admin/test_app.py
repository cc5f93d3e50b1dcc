import re

import pytest

from admin.app import create_app
from shared.index.search import search
from shared.store import accounts
from tests.support import stock


@pytest.fixture
def client(index):
    return create_app(index).test_client()


@pytest.fixture
def curator(client, database):
    return stock.signed_in(client, database, "curator")


def found(index, query):
    index.catch_up()
    return [hit.record.title for hit in search(index, query).hits]


def test_the_link_makes_one_admin_and_only_one(client, database):
    link, other_link = (f"/setup/{accounts.new_setup_token(database)}" for _ in range(2))
    assert client.get("/setup/guess").status_code == 410
    assert "10 to 200 characters" in stock.post(client, link, email="ada@bole.example", password="short").text
    assert stock.post(client, link, email="ada@bole.example", password=stock.PASSWORD).status_code == 302
    assert client.get("/").status_code == 200
    assert client.get(link).status_code == client.get(other_link).status_code == 410
    assert accounts.new_setup_token(database) is None


def test_visitors_and_members_are_kept_out_and_changes_need_a_token(client, database):
    record = f"/record/{stock.add(database, one='kelp')['one']}"
    assert {client.get(path).status_code for path in ("/", "/new", record)} == {302}
    stock.signed_in(client, database, "member")
    assert {client.get(path).status_code for path in ("/", "/new", record)} == {403}
    stock.signed_in(client, database, "curator")
    assert client.post(f"{record}/status", data={"status": "hidden"}).status_code == 400
    assert stock.every_record(database)[0].status == "new"


def test_hiding_and_keeping_reach_search(curator, index):
    path = f"/record/{stock.add(index.database, one='kelp')['one']}/status"
    stock.post(curator, path, "/", status="hidden")
    assert found(index, "kelp") == [] and "pages.example/one" in curator.get("/?status=hidden").text
    stock.post(curator, path, "/", status="kept")
    assert found(index, "kelp") == ["one"]
    assert {edit.author for edit in stock.every_record(index.database)[0].edits} == {"curator@bole.example"}


def test_the_list_pages_and_filters(curator, database):
    stock.add(database, **{f"r{n}": "text" for n in range(60)}, odd={"title": "100% 海带"})

    def listed(query):
        return set(re.findall(r'href="/record/(\w+)"', curator.get(f"/?{query}").text))

    assert (len(listed("")), len(listed("page=1") | listed("page=2"))) == (50, 61)
    assert len(listed("q=%25")) == len(listed("q=海带")) == 1


def test_a_person_entered_by_hand_is_found_without_private_facts(curator, index):
    stock.post(
        curator,
        "/new",
        name="沈若兰",
        organization="青岚大学",
        research_areas="固态电池、电解质",
        text="沈若兰，女，汉族，教授。",
    )
    assert found(index, "电解质") == found(index, "青岚大学") == ["沈若兰"]
    assert stock.every_record(index.database)[0].text == "沈若兰，教授。"


def test_a_form_with_an_error_keeps_what_was_typed(curator, database):
    reply = stock.post(curator, "/new", organization="青岚大学", homepage="javascript:alert(1)")
    assert (
        reply.status_code == 400
        and "A person needs a name" in reply.text
        and "not a web address" in reply.text
    )
    assert 'value="青岚大学"' in reply.text and stock.every_record(database) == []
