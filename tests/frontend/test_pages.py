import re

import pytest

from frontend.app import create_app
from shared.store import edits
from tests.support import stock

PERSON = {
    "title": "Ada Quill",
    "text": "Ada studies kelp.\nWrite to adaq AT marlow.example.\n• First item\nOffice\tB12",
    "profile": {"name": "Ada Quill", "title": "Reader", "phone": "55512", "email": "adaq@marlow.example"},
}


@pytest.fixture
def client(index):
    return create_app(index).test_client()


@pytest.fixture
def ids(index):
    ids = stock.add(index.database, ada=PERSON, **{f"r{n}": f"Sand and kelp, sample {n}." for n in range(24)})
    index.catch_up()
    return ids


def test_results_are_highlighted_and_paged(client, ids):
    pages = [client.get(f"/?q=kelp&page={page}").text for page in (1, 2, 3)]
    assert "25 results" in pages[0] and "<mark>kelp</mark>" in pages[0]
    assert {each for page in pages for each in re.findall(r"/record/(\w+)", page)} == set(ids.values())
    assert client.get("/?q=kelp&page=99").location == "?q=kelp&page=3"


def test_the_api_answers_as_documented(client, ids):
    answer = client.get("/api/search?q=ada&size=1").json
    assert answer["total"] == 1
    assert {name: answer["hits"][0][name] for name in ("id", "url", "title")} == {
        "id": ids["ada"],
        "url": "https://pages.example/ada",
        "title": "Ada Quill",
    }
    assert answer["hits"][0]["snippet"].startswith("Ada studies kelp.")
    assert client.get("/api/search").json["total"] == 0
    assert "size" in client.get("/api/search?q=a&size=many").json["error"]


def test_a_record_page_keeps_structure_and_shows_contacts_only_to_members(client, ids, database):
    paths = f"/record/{ids['ada']}", "/?q=ada", "/api/search?q=ada"
    assert "<li>First item</li>" in client.get(paths[0]).text and "<td>B12</td>" in client.get(paths[0]).text
    assert not any("adaq" in client.get(path).text or "55512" in client.get(path).text for path in paths)
    stock.signed_in(client, database, "member")
    assert all("adaq" in client.get(path).text for path in paths)


def test_a_hidden_record_has_no_page(client, ids, database):
    with database.write() as connection:
        edits.set_status(connection, [ids["ada"]], "hidden", "curator")
    assert client.get(f"/record/{ids['ada']}").status_code == client.get("/record/no%00ne").status_code == 404


def test_crawled_and_typed_text_stays_text(client, index):
    attack = "<script>alert(1)</script> {{ 7*7 }}"
    ids = stock.add(
        index.database,
        bad={"title": attack, "text": attack, "profile": {"name": attack, "homepage": "javascript:alert(1)"}},
    )
    index.catch_up()
    for reply in client.get("/", query_string={"q": attack}), client.get(f"/record/{ids['bad']}"):
        assert (
            "&lt;" in reply.text
            and "<script>alert" not in reply.text
            and 'href="javascript' not in reply.text
        )
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_the_language_follows_the_browser_until_one_is_chosen(client):
    chinese = {"Accept-Language": "zh-CN,zh;q=0.9"}
    assert "搜索" in client.get("/", headers=chinese).text
    client.get("/?lang=en")
    assert "搜索" not in client.get("/", headers=chinese).text


def test_a_missing_index_is_said_to_be_unavailable(client, index):
    index.engine.drop(index.generation())
    for path in "/?q=kelp", "/api/search?q=kelp":
        reply = client.get(path)
        assert reply.status_code == 503 and "Search is unavailable" in reply.text


def test_another_sites_name_for_loopback_is_refused(client):
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400


@pytest.mark.parametrize("overrides", [{"rate_limit": 3}])
def test_the_rate_limit_spares_the_health_check(client):
    assert [client.get(path).status_code for path in ("/", "/api/search?q=a", "/", "/", "/healthz")] == [
        200,
        200,
        200,
        429,
        200,
    ]
