"""The official Elasticsearch client, against a stand-in: real OpenSearch behind Elasticsearch's manners."""

import json
import ssl

import pytest
import requests
import trustme

from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index
from shared.search.searcher import search
from shared.store.database import Database
from tests.support import stock

SECRETS = {"Basic Ym9sZTpzM2NyQHQ=", "ApiKey a2V5"}  # bole:s3cr@t


@pytest.fixture
def stand_in(new_site, search_server, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    site = new_site(tls=tls)

    def answer(request):
        headers = {"X-Elastic-Product": "Elasticsearch", "Content-Type": "application/json"}
        if request.headers.get("authorization") not in SECRETS:
            return 401, headers, "{}"
        if request.path == "/":
            return 200, headers, json.dumps({"version": {"number": "9.1.0"}})
        kind = (
            "application/x-ndjson"
            if "ndjson" in request.headers.get("content-type", "")
            else "application/json"
        )
        real = requests.request(
            request.command,
            search_server["search_url"] + request.path,
            data=request.body,
            headers={"Content-Type": kind},
        )
        return real.status_code, headers, real.content

    site.otherwise = answer
    return site


@pytest.fixture
def overrides(search_server, stand_in, tmp_path):
    return search_server | {"search_url": stand_in.url, "search_ca_file": tmp_path / "ca.pem"}


def found_with(settings, **changes):
    with Database(settings.model_copy(update=changes)) as database, Index(database) as index:
        index.catch_up()
        stock.add(database, a="海带 kelp")
        index.catch_up()
        return [hit.record.title for hit in search(index, "海带").hits]


@pytest.mark.parametrize(
    "login", [{"search_user": "bole", "search_password": "s3cr@t"}, {"search_api_key": "a2V5"}]
)
def test_the_official_client_signs_in_over_tls(settings, stand_in, login):
    assert found_with(settings, **login) == ["a"]
    bulk = next(each for each in stand_in.requests if "_bulk" in each.path)
    assert (
        "vnd.elasticsearch+x-ndjson; compatible-with=8"
        in {name.lower(): value for name, value in bulk.headers.items()}["content-type"]
    )


def test_a_password_in_the_address_works_and_is_never_shown(settings, stand_in):
    assert found_with(settings, search_url=stand_in.url.replace("//", "//bole:s3cr%40t@")) == ["a"]
    with pytest.raises(SearchUnavailable, match="search_password") as refusal:
        found_with(settings, search_url=stand_in.url.replace("//", "//bole:mistyped@"))
    assert "mistyped" not in str(refusal.value)


def test_an_unknown_authority_is_refused_and_the_setting_named(settings, stand_in):
    with pytest.raises(SearchUnavailable, match="search_ca_file"):
        found_with(settings, search_api_key="a2V5", search_ca_file=None)
    assert not stand_in.requests
