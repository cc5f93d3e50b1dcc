import re

from shared.store import removal_requests
from tests.support.stock import post


def test_a_visitor_asks_gets_a_receipt_and_reads_the_answer(client, people, database):
    path = f"/record/{people['ada']}/request"
    assert path in client.get(f"/record/{people['ada']}").text
    receipt = post(client, path, kind="remove", subject="Ada Quill", contact="ada@home.example").location
    assert "Waiting for a curator" in client.get(receipt).text
    with database.write() as connection:
        (asked,) = removal_requests.listing(connection, closed=False, offset=0, limit=9)
        removal_requests.close(connection, asked.id, "It is gone.", "curator@bole.example")
    assert (asked.record_id, asked.kind) == (people["ada"], "remove")
    typed = re.search("code=(.+)", receipt)[1].lower().replace("-", " ")
    page = client.application.test_client().get("/receipt", query_string={"code": typed}).text
    assert "It is gone." in page and "curator@" not in page and "home.example" not in page
    assert client.get("/receipt?code=AAAA-AAAA-AAAA-AAAA").status_code == 404


def test_a_correction_must_say_what_is_wrong(client):
    reply = post(client, "/request", kind="correct", subject="Ada Quill")
    assert reply.status_code == 400 and "what should be corrected" in reply.text and "Ada Quill" in reply.text


def test_requests_are_throttled_but_slips_cost_nothing(client):
    assert {post(client, "/request", kind="remove").status_code for _ in range(11)} == {400}
    assert [post(client, "/request", kind="remove", subject="Ada").status_code for _ in range(11)] == [
        302
    ] * 10 + [429]
