import re

import pytest
from flask import Flask

from admin.app import create_app
from shared.store import accounts, api_tokens, tables
from tests.support import stock

# Stated here a second time, so that opening a route to a lesser role takes two deliberate changes.
OPEN = {"static", "healthz", "sign_in", "sign_out", "drafts", "setup.first_account"}
FOR_CURATORS = {"review", "entry", "transfer", "terms", "removal", "erasure", "cuts", "institutions"}


@pytest.fixture
def app(index):
    return create_app(index)


def every_route(app: Flask, record_id):
    """The endpoint, method and an address of each route that the app has."""
    addresses = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        choices = {name: sorted(getattr(each, "items", [1]))[0] for name, each in rule._converters.items()}
        values = choices | ({"record_id": record_id} if "record_id" in choices else {})
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, addresses.build(rule.endpoint, values, method)


def contents(database):
    with database.read() as connection:
        return {
            name: connection.execute(table.select()).all() for name, table in tables.metadata.tables.items()
        }


def test_every_route_refuses_visitors_and_lesser_roles_and_every_change_needs_a_token(app, database):
    routes = list(every_route(app, stock.add(database, one="kelp")["one"]))
    assert {endpoint.partition(".")[0] for endpoint, *_ in routes} > FOR_CURATORS | {"sources", "accounts"}
    clients = {
        role: stock.signed_in(app.test_client(), database, role) for role in ("admin", "curator", "member")
    }
    clients["applicant"], clients["visitor"] = app.test_client(), app.test_client()
    accounts.register(database, "applicant@bole.example", stock.PASSWORD, "")
    stock.post(clients["applicant"], "/sign-in", email="applicant@bole.example", password=stock.PASSWORD)
    tokens = {
        role: re.search(
            r'name="csrf_token"[^>]*value="([^"]+)"', client.get("/sign-in", follow_redirects=True).text
        )[1]
        for role, client in clients.items()
    }
    with database.write() as connection:
        secret = api_tokens.create(connection, accounts.by_email(connection, "admin@bole.example"), "script")
    clients["admin"].get("/")
    before = contents(database)

    for endpoint, method, path in routes:
        route = f"{method} {path}"
        if method != "GET":
            elsewhere = {"Origin": "https://elsewhere.example"}
            for sent, headers in ({}, {}), ({"csrf_token": tokens["member"]}, elsewhere):
                reply = clients["admin"].open(path, method=method, data=sent, headers=headers)
                assert (
                    reply.status_code == 400 and 'name="csrf_token"' not in reply.text.partition("<main")[2]
                ), route
        if endpoint in OPEN:
            continue
        refused = ["member", "applicant"] + (
            [] if endpoint.partition(".")[0] in FOR_CURATORS else ["curator"]
        )
        for role in refused:
            reply = clients[role].open(path, method=method, data={"csrf_token": tokens[role]})
            assert reply.status_code == 403, f"{role}: {route}"
        bearer = {"Authorization": f"Bearer {secret}"}  # which is for the API alone
        reply = clients["visitor"].open(
            path, method=method, data={"csrf_token": tokens["visitor"]}, headers=bearer
        )
        assert reply.status_code == 302 and reply.location.startswith("/sign-in"), route
    assert contents(database) == before

    for endpoint, method, path in routes:
        role = "curator" if endpoint.partition(".")[0] in FOR_CURATORS else "admin"
        if method == "GET":
            assert clients[role].get(path).status_code not in (401, 403, 500), f"{role}: {path}"
    assert contents(database) == before, "a GET changed something"


def test_the_link_makes_one_admin_and_only_one(app, database):
    client = app.test_client()
    link, other_link = (f"/setup/{accounts.new_setup_token(database)}" for _ in range(2))
    assert client.get("/setup/guess").status_code == 410
    assert "10 to 200 characters" in stock.post(client, link, email="ada@bole.example", password="short").text
    assert stock.post(client, link, email="ada@bole.example", password=stock.PASSWORD).status_code == 302
    assert client.get("/").status_code == 200
    assert client.get(link).status_code == client.get(other_link).status_code == 410
    assert accounts.new_setup_token(database) is None


def test_approvals_roles_and_revoked_tokens_are_logged(app, database):
    admin = stock.signed_in(app.test_client(), database, "admin")
    applicant = accounts.register(database, "bo@bole.example", stock.PASSWORD, "")
    stock.post(admin, f"/accounts/{applicant.id}/approve", "/accounts")
    stock.post(admin, f"/accounts/{applicant.id}/role", "/accounts", role="curator")
    with database.write() as connection:
        secret = api_tokens.create(connection, applicant, "nightly sync")
    stock.post(admin, re.search(r'action="([^"]+/revoke)"', admin.get("/accounts").text)[1], "/accounts")
    with database.read() as connection:
        assert accounts.by_id(connection, applicant.id).may_act_as("curator")
        assert api_tokens.holder(connection, secret) is None
    admin.get("/")  # shows the messages, so that the log alone is read below
    log = admin.get("/log?area=accounts&actor=admin@bole.example").text
    assert all(said in log for said in ("Approved: bo@", "is now a curator", "Revoked a token of bo@"))
    assert "bo@" not in admin.get("/log?area=records").text
    assert "现在是审核员" in admin.get("/log?lang=zh").text
