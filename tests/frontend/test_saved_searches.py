import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from frontend import new_matches
from shared.index.indexer import Index
from shared.search import searcher
from shared.store import edits
from shared.store.database import Database
from tests.support import stock
from tests.support.command import eventually

SITE = "http://bole.example"


@pytest.fixture
def overrides(mailbox):
    return {"smtp_url": mailbox.url}


@pytest.fixture
def saved(member, people):
    stock.post(member, "/saved", "/account", q="固态电池")


def arrive(index, name, organization="Marlow University", field="solid-state batteries"):
    profile = {"name": name, "organization": organization, "email": "newcomer@marlow.example"}
    key = name.split()[0]
    record_id = stock.add(index.database, **{key: {"text": f"{name} studies {field}.", "profile": profile}})[
        key
    ]
    index.catch_up()
    return record_id


def mail_round(index):
    new_matches.mail_round(index, SITE, quiet_seconds=0)


def mailed(mailbox):
    return [re.findall(rf"{SITE}/record/(\w+)", letter.get_content()) for letter in mailbox]


def test_only_new_matches_are_mailed_and_only_once(saved, index, people, mailbox):
    mail_round(index)
    arrive(index, "Ivo Kelp", field="seaweed")
    noor, hidden = arrive(index, "Noor Vale"), arrive(index, "Hal Unseen")
    with index.database.write() as connection:
        edits.set_status(connection, [hidden], "hidden", "curator")
        edits.append(connection, people["ada"], {"profile.title": "Dean"}, "curator")
    mail_round(index)
    index.catch_up()
    mail_round(index)
    assert mailed(mailbox) == [[noor]]
    assert mailbox[0]["To"] == "member@bole.example" and "固态电池" in mailbox[0]["Subject"]
    assert (
        "Noor Vale · Marlow University" in mailbox[0].get_content()
        and "newcomer" not in mailbox[0].get_content()
    )


def test_filters_and_the_language_are_saved_too(member, people, index, mailbox):
    member.get("/?lang=zh")
    for _ in range(2):
        stock.post(member, "/saved", "/account", q="batteries\r\nBcc: x", organization="Fenwick College")
    arrive(index, "Noor Vale", field="batteries bcc x")
    wanted = arrive(index, "Tam Reed", "Fenwick College", field="batteries bcc x")
    mail_round(index)
    assert mailed(mailbox) == [[wanted]]
    assert "Your saved searches" not in mailbox[0].get_content() and not mailbox[0]["Bcc"]


def test_matches_wait_out_an_outage_and_the_quiet_hour(saved, index, mailbox):
    noor = arrive(index, "Noor Vale")
    mailbox.stop()
    mail_round(index)
    mailbox.start()
    with new_matches.mailing(index, SITE):
        eventually(lambda: mailbox)
    tam = arrive(index, "Tam Reed")
    new_matches.mail_round(index, SITE)
    assert mailed(mailbox) == [[noor]]
    mail_round(index)
    assert mailed(mailbox) == [[noor], [tam]]


def test_a_search_with_more_matches_than_can_be_listed_mails_no_old_one(
    member, people, index, mailbox, monkeypatch
):
    for module in searcher, new_matches:
        monkeypatch.setattr(module, "MAX_RESULTS", 1)
    stock.post(member, "/saved", "/account", q="battery")
    noor = arrive(index, "Noor Vale")
    mail_round(index)
    mail_round(index)
    assert mailed(mailbox) == [[noor]]


def test_the_link_in_a_mail_stops_it_without_signing_in(saved, member, client, index, mailbox):
    arrive(index, "Noor Vale")
    mail_round(index)
    path = re.search(rf"{SITE}(/saved/stop/\w+)", mailbox[0].get_content())[1]
    assert path in mailbox[0]["List-Unsubscribe"]
    client.get(path)  # as a mail scanner does
    assert "mail is stopped" not in member.get("/saved").text
    stock.post(client, path)
    arrive(index, "Tam Reed")
    mail_round(index)
    assert len(mailbox) == 1
    stock.post(member, "/saved/1/mail", "/saved", mail="on")
    mail_round(index)
    assert len(mailbox) == 2


def test_only_its_owner_deletes_a_search(saved, member, client, database):
    stock.signed_in(client, database, "admin")
    assert stock.post(client, "/saved/1/delete", "/account").status_code == 404
    assert "Search saved" in member.get("/?q=固态电池").text
    stock.post(member, "/saved/1/delete", "/saved")
    assert "No saved searches yet" in member.get("/saved").text


class TestWithTwoFrontends:
    @pytest.fixture
    def overrides(self, mailbox, either_database):
        return {"smtp_url": mailbox.url} | either_database

    def test_a_match_is_mailed_once(self, saved, index, settings, mailbox):
        with Database(settings) as database, Index(database) as other, ThreadPoolExecutor() as threads:
            expected = []
            for name in "Noor Vale", "Tam Reed", "Uma Birch":
                expected.append([arrive(index, name)])
                list(threads.map(mail_round, [index, other] * 2))
        assert mailed(mailbox) == expected
