"""Proofreading on the site and by API."""

import csv
import io
import logging
import tempfile
import threading

import jsonschema
import pytest
from selectolax.lexbor import LexborHTMLParser

from frontend.proofreading.submission import AT_ONCE
from shared.index.engine import SearchUnavailable
from shared.lexicon import decisions
from shared.store import edits
from tests.support import documents, laws, scans, stock


@pytest.fixture
def law_ids(index):
    return laws.install(index)


def fields_of(page):
    inputs = LexborHTMLParser(page.text).css("#review input")
    return {
        each.attrs["name"]: each.attrs["value"]
        for each in inputs
        if each.attrs.get("type") != "radio" or "checked" in each.attrs
    }


def accepting_all(fields):
    return fields | {
        name.replace("text-", "decision-"): "accept" for name in fields if name.startswith("text-")
    }


def found_for(client):
    page = stock.post(client, "/proofread", text=laws.spoilt())
    return [each.text() for each in LexborHTMLParser(page.text).css(".found")]


def findings(client, text="本院子以支持。"):
    return client.post("/api/proofread", json={"text": text}).json["findings"]


def test_with_no_lexicon_it_says_how_to_get_one(client):
    assert "bole lexicon build" in client.get("/proofread").text
    reply = client.post("/api/proofread", json={"text": "法院"})
    assert reply.status_code == 409 and "bole lexicon build" in reply.json["error"]


def test_only_what_is_accepted_changes(client, law_ids):
    text = "\ufeff<b>=1+1</b>\r\n" + laws.spoilt()
    page = stock.post(client, "/proofread", file=(io.BytesIO(text.encode()), "判决.txt"))
    assert "<b>=1" not in page.text and page.headers["Cache-Control"] == "no-store"
    fields = fields_of(page)
    _undecided, rejected, accepted = (name[5:] for name in fields if name.startswith("text-"))
    fields |= {
        f"decision-{rejected}": "reject",
        f"decision-{accepted}": "accept",
        f"text-{accepted}": "=依法予以",
    }
    result = client.post("/proofread/download", data=fields)
    assert result.data == text.replace("子以", "=依法予以").encode()
    assert "%E5%88%A4%E5%86%B3-corrected.txt" in result.headers["Content-Disposition"]
    changes = client.post("/proofread/download", data=fields | {"download": "changes"}).data.decode(
        "utf-8-sig"
    )
    assert [row[:4] for row in csv.reader(io.StringIO(changes))][1:] == [["8", "19", "子以", "'=依法予以"]]


@pytest.mark.parametrize(
    "spoiling",
    [
        {"document": "A"},
        {"decision-5-9999": "accept", "text-5-9999": "法"},
        {"decision-2-3": "accept"},
        {"text-2-4": "予\x00"},
        {"decision-3-5": "accept", "text-3-5": "法"},
    ],
)
def test_a_spoilt_form_is_refused(client, law_ids, spoiling):
    fields = accepting_all(fields_of(stock.post(client, "/proofread", text="本院子以支持。")))
    assert client.post("/proofread/download", data=fields).text == "本院予以支持。"
    assert client.post("/proofread/download", data=fields | spoiling).status_code == 400


def test_past_the_limits_the_text_comes_back_with_the_cause(client, law_ids):
    reply = stock.post(client, "/proofread", text="法" * 200_001)
    assert reply.status_code == 400 and "limit of 200,000" in reply.text and "法" * 200_001 in reply.text
    for megabytes, status in (21, 400), (31, 413):
        reply = client.post("/api/proofread", data=b"a" * megabytes * 2**20, content_type="text/plain")
        assert reply.status_code == status and "at most 20 MB" in reply.json["error"]


def test_the_text_reaches_no_file_and_no_log(client, law_ids, settings, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    stock.post(client, "/proofread", text=laws.JUDGMENT * 9).text  # noqa: B018 - a worker starts, with a file for its errors
    for maker in "TemporaryFile", "NamedTemporaryFile", "mkstemp":
        monkeypatch.setattr(tempfile, maker, None)
    data = (laws.spoilt() + "😀" * 160_000).encode()
    fields = fields_of(
        client.post(
            "/proofread", content_type="multipart/form-data; boundary=b", data=_multipart(client, data)
        )
    )
    assert client.post("/proofread/download", data=accepting_all(fields)).text.startswith(laws.JUDGMENT)
    kept = caplog.text.encode() + b"".join(
        path.read_bytes() for path in settings.home.rglob("*") if path.is_file()
    )
    assert "常依琳".encode() not in kept and "子以".encode() not in kept


def _multipart(client, data):
    """By hand, since the test client would spool a large file itself."""
    token = LexborHTMLParser(client.get("/proofread").text).css_first("[name=csrf_token]").attrs["value"]
    part = '--b\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n'.format
    return (
        f"{part('csrf_token', '')}{token}\r\n".encode()
        + part("file", '; filename="a.txt"').encode()
        + data
        + b"\r\n--b--\r\n"
    )


class TestAllowedWords:
    @pytest.fixture
    def overrides(self, either_database):
        return either_database

    @pytest.mark.parametrize(
        ("role", "holds_for_others"), [(None, False), ("member", False), ("curator", True)]
    )
    def test_whom_they_hold_for_and_undoing_it(self, app, database, law_ids, role, holds_for_others):
        clerk, other = app.test_client(), app.test_client()
        if role:
            stock.signed_in(clerk, database, role)
        stock.post(clerk, "/proofread/allowed", allow="子以")
        assert found_for(clerk) == ["被吿", "则任"] and "子以" in clerk.get("/proofread/allowed").text
        stock.post(other, "/proofread/allowed", remove="子以")
        assert ("子以" not in found_for(other)) == holds_for_others
        assert "子以" not in other.get("/proofread/allowed").text
        stock.post(clerk, "/proofread/allowed", remove="子以")
        assert "子以" in found_for(clerk)


def test_a_member_cannot_remove_a_curators_word(app, member, database, law_ids):
    stock.post(stock.signed_in(app.test_client(), database, "curator"), "/proofread/allowed", allow="子以")
    stock.post(member, "/proofread/allowed", remove="子以")
    assert "子以" not in found_for(member)


def test_a_term_that_curators_approved_is_left_alone(client, database, law_ids):
    with database.write() as connection:
        decisions.decide(connection, [decisions.Decision("子以", "approved")], "curator@bole.example")
    assert findings(client) == []


@pytest.mark.parametrize("word", ["", "abc", "法" * 31, "法\x00"])
def test_what_is_no_word_is_not_allowed(member, word):
    stock.post(member, "/proofread/allowed", allow=word)
    page = member.get("/proofread/allowed").text
    assert "A word to allow is in Chinese" in page and "No allowed words yet" in page


def test_the_api_answers_as_its_description_says(client, law_ids):
    word = documents.docx(documents.paragraph("本院子以支持。"))
    described = client.get("/api/openapi.json").json
    for sent in (
        {"json": {"text": "本院子以支持。"}},
        {"data": {"file": (io.BytesIO(word), "a.docx")}},
        {"data": word},
    ):
        answer = client.post("/api/proofread", **sent).json
        jsonschema.validate(answer, described | {"$ref": "#/components/schemas/Findings"})
        [finding] = answer["findings"]
        assert (finding["start"], finding["end"], finding["suggestion"]) == (2, 4, "予以")
        assert "予以支持" in finding["example"]["text"]
    assert answer["text"] == "本院子以支持。\n"
    for body in [], {"text": 3}, {}:
        assert client.post("/api/proofread", json=body).status_code == 400
    for data, status in (b"[" * 10**6, 400), (b'{"text": "\xff"}', 400), (rb'{"text": "\ud800"}', 200):
        assert client.post("/api/proofread", data=data, content_type="application/json").status_code == status


def test_a_hidden_record_is_not_quoted_even_before_the_index_knows(client, database, law_ids):
    assert findings(client, "本院简易程续审理")[0]["example"]["record_id"] == law_ids["青岚市审判工作规程"]
    with database.write() as connection:
        edits.set_status(
            connection, [law_ids["青岚市审判工作规程"], law_ids["青岚市市场监督条例"]], "hidden", "curator"
        )
    assert findings(client, "本院简易程续审理")[0]["example"] is None


def test_findings_come_without_examples_while_search_is_down(client, index, law_ids, monkeypatch):
    def refuse(*_arguments):
        raise SearchUnavailable("down")

    monkeypatch.setattr(index, "search", refuse)
    assert [(each["suggestion"], each["example"]) for each in findings(client)] == [("予以", None)]


def test_a_text_and_a_file_together_are_refused_and_the_text_comes_back(client, law_ids):
    reply = stock.post(client, "/proofread", text="本院子以支持。", file=(io.BytesIO(b"x"), "a.txt"))
    assert reply.status_code == 400 and "one at a time" in reply.text and "本院子以支持。" in reply.text
    both = {"text": "法院", "file": (io.BytesIO(b"x"), "a.txt")}
    assert client.post("/api/proofread", data=both).status_code == 400


def test_a_long_text_is_proofread_with_progress(client, law_ids):
    page = LexborHTMLParser(stock.post(client, "/proofread?lang=zh", text=laws.spoilt() * 9).text)
    assert len(page.css(".working progress")) > 1 and len(page.css(".found")) == 27
    assert "采纳" in page.css_first(".findings label").text()


def test_past_the_limit_it_is_busy_at_once_and_leaving_frees_a_place(client, law_ids, monkeypatch):
    may_go_on = threading.Event()

    def slowly(_index, _text, _words, advance):
        may_go_on.wait()
        advance(1)
        pytest.fail("It went on for nobody.")

    monkeypatch.setattr("shared.proofread.proofreader.proofread", slowly)
    for _ in range(AT_ONCE):
        stock.post(client, "/proofread", text="法" * 2000).close()
    assert client.post("/api/proofread", json={"text": "法院"}).status_code == 503
    assert client.get("/api/search?q=法院").json["total"]
    may_go_on.set()
    for thread in threading.enumerate():
        if thread.name == "proofreading":
            thread.join()
    monkeypatch.undo()
    assert findings(client)


def test_a_scan_that_fails_late_still_gets_its_cause(client, law_ids):
    page = stock.post(client, "/proofread", file=(io.BytesIO(scans.saved(scans.english(), "PNG")), "a.png"))
    assert "no text was read" in LexborHTMLParser(page.text).css_first("[role=alert]").text()


def test_a_citation_shows_its_article_and_waits_for_the_clerk(client, law_ids):
    text = "《青岚市合同管理办法》第四条规定：“买受人逾期支付货款的，可以承担违约责任。”本院子以支持。另见《海带法》第一条。"
    page = stock.post(client, "/proofread", text=text)
    tree = LexborHTMLParser(page.text)
    assert (
        tree.css_first(".article mark").text() == "应当"
        and "《海带法》" in tree.css_first(".unchecked").text()
    )
    assert f"/record/{law_ids['青岚市合同管理办法']}" in tree.css_first("[data-needs-clerk]").html
    rest = fields_of(client.post("/proofread", data=fields_of(page) | {"accept": "rest"}))
    assert client.post("/proofread/download", data=rest).text == text.replace("子以", "予以")
    assert "应当承担" in client.post("/proofread/download", data=accepting_all(rest)).text
