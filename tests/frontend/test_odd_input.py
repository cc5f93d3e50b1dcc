"""No request ends in a 500. These run on PostgreSQL, which refuses more than SQLite does."""

import random
import re
from urllib.parse import quote

import pytest

from tests.support.relay import Relay

ODD = [
    "",
    " ",
    "\0",
    "a\r\nb",
    "-1",
    "1",
    "9" * 30,
    "１",
    "²",
    "%",
    "../..",
    "<b>",
    "电" * 5000,
    "/\u202e😀",
    "a@b.example",
]
FIELDS = "q page order country area code next email password current name note shortlist format kind subject message contact introduction mail"


@pytest.fixture
def relay(postgresql):
    relay = Relay(postgresql["database_url"])
    yield relay
    relay.stop()


@pytest.fixture
def overrides(relay):
    return {"database_url": relay.url, "rate_limit": 10_000}


def test_every_route_takes_odd_values(app, member, people):
    chance = random.Random(9)
    token = re.search(r'name="csrf_token" value="(.+?)"', member.get("/account").text)[1]
    member.post(f"/shortlists/entries/{people['ada']}", data={"csrf_token": token})

    def in_path(placeholder):
        fitting = "1" if "int" in placeholder[0] else people["ada"]
        return chance.choice([fitting, quote(chance.choice(ODD))])

    for rule in app.url_map.iter_rules():
        for method in sorted(rule.methods & {"GET", "POST"}) * 4 if rule.endpoint != "sign_out" else ():
            path = re.sub("<.+?>", in_path, rule.rule)
            values = {name: chance.choice(ODD) for name in FIELDS.split()}
            sent = {"query_string": values} if method == "GET" else {"data": values | {"csrf_token": token}}
            assert member.open(path, method=method, **sent).status_code < 500, (method, path)


def test_a_database_outage_is_said_so_and_signs_no_one_out(client, member, relay):
    relay.stop()
    for reply in client.get("/?q=ada"), member.get("/shortlists"), client.get("/api/search?q=ada"):
        assert reply.status_code == 503 and "unavailable just now" in reply.text
    relay.start()
    assert member.get("/shortlists").status_code == 200
