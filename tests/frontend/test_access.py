"""Who sees contact details, what `members_only` closes, and what every form needs."""

import re

import pytest

from tests.support import stock
from tests.support.people import CONTACTS
from tests.support.stock import PASSWORD, post


@pytest.fixture
def applicant(app):
    client = app.test_client()
    post(client, "/register", email="rita@firm.example", password=PASSWORD)
    return client


def everything_shown(client, people):
    paths = [f"{kind}/record/{each}" for each in people.values() for kind in ("", "/api")]
    paths += [f"/record/{each}/request" for each in people.values()]
    for query in "battery", "固态电池", "write call", "邮箱 电话", "garnet reprints", "tours":
        paths += [f"/?q={query}", f"/api/search?facets=1&q={query}"]
    paths += [f"/api/suggest?q={typed}" for typed in ("ada", "shen", "bat", "desk", "010", "沈")]
    replies = [client.get(path) for path in paths]
    assert {reply.status_code for reply in replies} == {200}
    # Random ids and tokens could hold a few digits of a phone number by chance.
    return re.sub(r"csrf_token[^>]+|[0-9a-f]{16}|\?v=\w+", "", "".join(reply.text for reply in replies))


def routes(app, method):
    for rule in app.url_map.iter_rules():
        if method in rule.methods and rule.endpoint != "static":
            yield re.sub("<.+?>", "1", rule.rule)


def test_contact_details_show_only_to_approved_accounts(client, applicant, member, people):
    for reader, expected in (client, ()), (applicant, ()), (member, CONTACTS):
        shown = everything_shown(reader, people)
        assert tuple(each for each in CONTACTS if each in shown) == expected


def test_only_approved_accounts_find_a_person_by_contact_details(client, applicant, member, people):
    def found(reader, query):
        return [hit["id"] for hit in reader.get("/api/search", query_string={"q": query}).json["hits"]]

    for query in "shenrl@qinglan.example", "010-55500101":
        assert found(member, query) == [people["shen"]]
    for query in "shenrl@qinglan.example", '"shenrl@qinglan.example"', "shenrl", "010-55500101", "55500101":
        assert found(client, query) == found(applicant, query) == []
    assert "Only approved accounts can search by" in client.get("/?q=shenrl@qinglan.example").text
    assert "shenrl" not in (client.get("/api/search?q=shenrk").json["did_you_mean"] or "")


def test_a_number_in_an_address_is_neither_shown_to_a_visitor_nor_confirmed(client, member, index):
    site = "staff.example/people/13800138000"
    stock.add(
        index.database, own={"url": f"https://{site}", "text": "kelp", "profile": {"phone": "138 0013 8000"}}
    )
    index.catch_up()
    assert client.get("/api/search?q=kelp").json["hits"][0]["url"] == "https://staff.example/people/•••"
    assert "13800138000" not in client.get("/?q=kelp").text and site in member.get("/?q=kelp").text
    assert client.get(f"/api/search?q=site:{site}").json["total"] == 0
    assert client.get("/api/search?q=site:staff.example/people").json["total"] == 1


def test_nobody_but_its_owner_exports_a_list(client, applicant, member, people):
    post(member, f"/shortlists/entries/{people['ada']}", "/account")
    assert post(client, "/shortlists/1/export", "/sign-in", format="csv").location.startswith("/sign-in")
    assert post(applicant, "/shortlists/1/export", "/account", format="csv").status_code == 403


@pytest.mark.parametrize("overrides", [{"members_only": True}])
def test_members_only_closes_all_but_joining_and_asking_for_removal(app, client, applicant, member, people):
    open_to_all = {
        "/healthz",
        "/sign-in",
        "/drafts",
        "/register",
        "/reset",
        "/reset/1",
        "/request",
        "/record/1/request",
        "/receipt",
        "/saved/stop/1",
    }
    for path in set(routes(app, "GET")) - open_to_all:
        reply = client.get(path)
        assert (
            reply.status_code == 401 if path.startswith("/api/") else reply.location.startswith("/sign-in")
        ), path
    assert applicant.get("/?q=ada").location == "/account"
    assert applicant.get("/api/suggest?q=ada").status_code == 401
    form = client.get(f"/record/{people['ada']}/request")
    assert form.status_code == 200 and "Quill" not in form.text
    assert "Quill" in member.get("/?q=ada").text


def test_no_form_is_taken_without_its_token(app, member):
    forms = [path for path in routes(app, "POST") if not path.startswith("/api/")]
    assert len(forms) > 15
    assert {path: member.post(path).status_code for path in forms} == dict.fromkeys(forms, 400)


def test_the_cookie_is_out_of_reach_of_scripts_and_other_sites(app, member):
    cookie = member.get_cookie(app.config["SESSION_COOKIE_NAME"])
    assert cookie.http_only and cookie.same_site == "Lax"
