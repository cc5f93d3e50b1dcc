import random
import re

import jsonschema
import pytest
from openapi_spec_validator import validate

from shared.index.facets import FACETS
from shared.store import audit, edits, tables
from tests.support.people import make_token
from tests.support.stock import post


@pytest.fixture
def document(app):
    return app.test_client().get("/api/openapi.json", environ_base={"REMOTE_ADDR": "127.0.0.9"}).json


@pytest.fixture
def ask(client, document):
    """A GET whose reply must be one that the document describes."""

    def ask(path, status=200, headers=None, **parameters):
        reply = client.get(path, query_string=parameters, headers=headers)
        assert status in (None, reply.status_code), reply.text
        template = re.sub("(?<=/record/).+", "{record_id}", path)
        described = document["paths"][template]["get"]["responses"][str(reply.status_code)]
        if "$ref" in described:
            described = document["components"]["responses"][described["$ref"].rpartition("/")[2]]
        assert all(name in reply.headers for name in described.get("headers", ()))
        schema = described["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(schema | {"components": document["components"]}).validate(reply.json)
        return reply.json

    return ask


def test_the_document_is_valid_and_names_exactly_the_routes(app, document):
    validate(document)
    routes = {
        (re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), method.lower())
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    assert routes == {(path, method) for path, methods in document["paths"].items() for method in methods}
    assert set(FACETS) < {each["name"] for each in document["paths"]["/api/search"]["get"]["parameters"]}


def test_replies_have_the_documented_fields_and_no_others(ask, document, people):
    results, record = ask("/api/search", q="固态电池", facets="true"), ask(f"/api/record/{people['ada']}")
    suggestion = ask("/api/suggest", q="ada q")["suggestions"][0]
    assert suggestion == {"text": "Ada Quill", "kind": "name", "record_id": people["ada"]}
    assert record["profile"]["email"] == "•••" and record["is_masked"]
    for name, reply in {
        "Results": results,
        "Hit": results["hits"][0],
        "Record": record,
        "Suggestion": suggestion,
    }.items():
        assert set(reply) == set(document["components"]["schemas"][name]["properties"])
    assert set(record["profile"]) <= set(document["components"]["schemas"]["Profile"]["properties"])


def test_search_pages_filters_and_translates(ask, people):
    def found(**parameters):
        return [hit["id"] for hit in ask("/api/search", **parameters)["hits"]]

    assert found(q="固态电池", size=2) == [people["shen"], people["ada"]]
    assert (
        found(q="固态电池", size=1, offset=1)
        == found(q="固态电池", country="GB")
        == found(country="GB")
        == [people["ada"]]
    )
    assert found(q="固态电池", expand="false") == [people["shen"]]
    assert found() == found(q="固态电池", offset=10**30) == []
    assert ask("/api/search", q="固态电池", facets=1)["facets"]["country"] == [
        {"value": each, "count": 1} for each in ("CN", "GB")
    ]


def test_a_bad_parameter_is_named(ask, client):
    for name, value in {
        "size": "many",
        "offset": -1,
        "order": "oldest",
        "expand": "maybe",
        "facets": "all",
    }.items():
        assert name in ask("/api/search", 400, q="a", **{name: value})["error"]
    assert "GET" in client.post("/api/search").headers["Allow"]


def test_no_text_is_an_error(ask, people):
    pieces = [
        '"',
        "“",
        "-",
        " OR ",
        "name:",
        "org:",
        "site:",
        "\0",
        "\\",
        "%",
        "(",
        "*",
        "电池",
        "ada",
        " ",
        "\u202e",
        "😀",
        "9" * 30,
        "a@b.cn",
    ]
    chance = random.Random(5)
    for _ in range(40):
        text = "".join(chance.choices(pieces, k=chance.choice([1, 3, 8, 400])))
        ask("/api/search", q=text, facets=1, **{chance.choice(list(FACETS)): text[::-1]})
        ask("/api/suggest", q=text)


def test_a_hidden_record_is_nowhere_even_before_the_index_knows(ask, people, database):
    with database.write() as connection:
        edits.set_status(connection, [people["ada"]], "hidden", "curator")
    assert ask(f"/api/record/{people['ada']}", 404) == ask("/api/record/0", 404)
    assert ask("/api/search", q="quill")["hits"] == ask("/api/suggest", q="ada q")["suggestions"] == []


def test_a_token_reads_as_its_owner_until_it_is_revoked(ask, client, member, people, database):
    token, path = make_token(member), f"/api/record/{people['ada']}"
    assert ask(path, headers=token)["profile"]["email"] == "adaq@marlow.example"
    assert client.get("/account", headers=token).status_code == 302
    secret = token["Authorization"].split()[1]
    with database.read() as connection:
        assert secret not in member.get("/account").text + str(
            connection.execute(tables.api_tokens.select()).all()
        )
    post(member, "/account/tokens/1/revoke", "/account")
    assert "revoked" in ask(path, 401, headers=token)["error"]
    with database.read() as connection:
        assert [each.sentence for each in audit.latest(connection, "accounts", 0, 2)] == [
            "Revoked their API token CRM",
            "Made the API token CRM",
        ]


@pytest.mark.parametrize("overrides", [{"rate_limit": 4}])
def test_a_token_an_address_and_suggestions_each_have_an_allowance(ask, member):
    token = make_token(member)
    for status in 200, 200, 429:  # signing in took two
        ask("/api/search", status)
    for status in 200, 200, 200, 200, 429:
        ask("/api/search", status, token)
    ask("/api/suggest")
