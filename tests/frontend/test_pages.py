import html
import re

import pytest

from frontend import search_page
from shared.store import edits
from tests.support import stock
from tests.support.desk import Desk


def link(page, text):
    """The address of the first link that holds this text."""
    return html.unescape(re.search(rf'<a [^>]*href="([^"]*)"[^>]*>(?:(?!</a>).)*{text}', page, re.DOTALL)[1])


def shown(page):
    return re.findall(r'id="hit-(\w+)"', page)


def test_results_are_highlighted_and_paged_up_to_a_stated_cap(client, index, monkeypatch):
    ids = stock.add(index.database, **{f"r{n}": f"Sand and kelp, sample {n}." for n in range(25)})
    index.catch_up()
    pages = [client.get(f"/?q=kelp&page={page}").text for page in (1, 2, 3)]
    assert "25 results" in pages[0] and "<mark>kelp</mark>" in pages[0]
    assert sorted(each for page in pages for each in shown(page)) == sorted(ids.values())
    assert client.get("/?q=kelp&page=99").location == "?q=kelp&page=3"
    assert shown(client.get("/?q=kelp&page=x").text) == shown(pages[0])
    monkeypatch.setattr(search_page, "MAX_RESULTS", 20)
    last = client.get("/?q=kelp&page=99").text
    assert shown(last) == shown(pages[1]) and "Only the first 20" in last and 'rel="next"' not in last


def test_the_page_says_what_else_was_searched_and_turns_it_off(client, people):
    page = client.get("/?q=固态电池").text
    assert shown(page)[:2] == [people["shen"], people["ada"]]
    assert "Also searched" in page and "By translation" in page and "Matched in: Research area" in page
    literal = client.get(link(page, "Search only what I typed")).text
    assert shown(literal) == [people["shen"]]
    assert shown(client.get(link(literal, "Also search translations")).text) == shown(page)


def test_facets_narrow_widen_and_clear_by_their_addresses(client, people):
    page = client.get("/?q=battery").text
    british = client.get(link(page, "United Kingdom")).text
    assert shown(british) == [people["ada"]]
    assert set(shown(client.get(link(british, "China")).text)) == {people["ada"], people["shen"]}
    assert shown(client.get(link(british, "Clear the filters")).text) == shown(page)
    assert shown(client.get("/?country=CN").text) == [people["shen"]]
    assert "without the filters" in client.get("/?q=battery&country=FR&rank=%00").text


def test_the_newest_can_come_first(client, people, index):
    latest = stock.add(
        index.database, memo="A long memo on kilns, clay and glazes that names a battery once."
    )["memo"]
    index.catch_up()
    page = client.get("/?q=battery").text
    assert shown(page)[0] != latest == shown(client.get(link(page, "Newest")).text)[0]


def test_a_slip_gets_a_suggestion(client, people):
    page = client.get("/?q=laboratroy").text
    assert people["notice"] in shown(client.get(link(page, "laboratory")).text)


def test_a_profile_has_its_career_works_and_sources(client, people):
    page = client.get(f"/record/{people['ada']}").text
    assert re.findall("<strong>(.+?)<", page) == ["Professor", "Lecturer", "PhD · Chemistry", "Editor"]
    for part in (
        "Marlow Medal",
        "Ion Days",
        "Cracks in garnet",
        "Primer",
        "pages.example/ada",
        "last seen",
        "<li>First item</li>",
        "<td>B12</td>",
    ):
        assert part in page


def test_a_record_leads_back_only_to_results_of_this_site(client, people):
    def page(referrer):
        return client.get(f"/record/{people['ada']}", headers={"Referer": referrer}).text

    assert link(page("http://localhost/?q=kelp&page=2"), "Back to") == f"/?q=kelp&page=2#hit-{people['ada']}"
    assert "Back to" not in page("http://elsewhere.example/?q=kelp")


def test_an_empty_site_says_so_and_its_style_can_be_kept(client):
    page = client.get("/").text
    assert "nothing to search yet" in page
    with client.get(re.search(r'href="(/static/bole.css.*?)"', page)[1]) as style:
        assert "immutable" in style.headers["Cache-Control"] and "Set-Cookie" not in style.headers


def test_a_hidden_record_has_no_page(client, people, database):
    with database.write() as connection:
        edits.set_status(connection, [people["ada"]], "hidden", "curator")
    assert (
        client.get(f"/record/{people['ada']}").status_code == client.get("/record/no%00ne").status_code == 404
    )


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
    statuses = [client.get(path).status_code for path in ("/", "/api/search?q=a", "/", "/", "/healthz")]
    assert statuses == [200, 200, 200, 429, 200]


def test_a_merged_record_shows_both_parts_and_a_visitor_no_contact_of_either(client, member, database):
    desk = Desk(database)
    paper = {"text": "Interfaces", "doi": "10.1000/182"}
    first = {"name": "Ada Quill", "organization": "Marlow College", "email": "ada@marlow.example"}
    second = {"name": "Ada Quill", "organization": "Tarn Institute", "email": "quill@tarn.example"}
    second |= {"doctoral_supervisor": True, "honours": [{"text": "IEEE Fellow"}], "papers": [paper]}
    second |= {"orcid": "https://orcid.org/0000-0002-1825-0097", "dblp": "javascript:alert(1)"}
    ids = desk.enter(first, "First text."), desk.enter(second, "Second text.")
    desk.merge(*ids)
    page = client.get(f"/record/{ids[0]}").text
    said = "Tarn Institute", "Second text.", "Doctoral supervisor", "IEEE Fellow", "doi.org/10.1000/182"
    assert all(each in page for each in (*said, second["orcid"]))
    assert "tarn.example" not in page and "javascript:" not in page
    assert client.get(f"/api/record/{ids[0]}").json["also"] == {"organization": ["Tarn Institute"]}
    assert "quill@tarn.example" in member.get(f"/record/{ids[0]}").text
