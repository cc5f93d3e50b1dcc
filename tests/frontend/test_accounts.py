import re

import pytest

from shared.store import accounts, secret_links, tables
from shared.store.tables.accounts import sessions
from tests.support import stock
from tests.support.command import eventually
from tests.support.people import make_token
from tests.support.stock import PASSWORD, post

EMAIL, NEW_PASSWORD = "member@bole.example", "另一个足够长的密码 too"


def is_signed_in(client):
    return client.get("/account").status_code == 200


def sign_in(app, email=EMAIL, password=PASSWORD):
    client = app.test_client()
    post(client, "/sign-in", email=email, password=password)
    return client


def test_an_applicant_is_a_visitor_until_approved(client, database):
    post(client, "/register", email=" Ｒita@Firm.example", password=PASSWORD, introduction="Rita, of Firm")
    assert "waiting for an admin" in client.get("/").text
    assert client.get("/shortlists").status_code == client.get("/saved").status_code == 403
    assert post(client, "/account", name="CRM").status_code == 403
    with database.write() as connection:
        accounts.approve(connection, accounts.by_email(connection, "rita@firm.example"))
    assert client.get("/shortlists").status_code == 200


@pytest.mark.parametrize(
    ("email", "password", "said"),
    [
        ("rita", PASSWORD, "not an e-mail address"),
        ("a@firm.example, b@firm.example", PASSWORD, "not an e-mail address"),
        ("rita\0@firm.example", PASSWORD, "not an e-mail address"),
        ("rita@firm.example", "short", "A password needs 10"),
    ],
)
def test_a_faulty_application_says_why_and_keeps_what_was_typed(client, email, password, said):
    reply = post(client, "/register", email=email, password=password, introduction="Rita, of Firm")
    assert reply.status_code == 400 and said in reply.text and "Rita, of Firm" in reply.text
    assert not is_signed_in(client)


def test_applying_with_a_members_address_neither_tells_nor_takes_anything(client, member):
    assert post(client, "/register", email=EMAIL, password=NEW_PASSWORD).location == "/account"
    assert client.get("/shortlists").status_code == 403
    assert sign_in(client.application).get("/shortlists").status_code == 200


def test_changing_the_password_needs_the_old_one_and_signs_other_devices_out(app, member):
    phone = sign_in(app)
    assert (
        post(member, "/account/password", current="a wrong guess", password=NEW_PASSWORD).status_code == 400
    )
    assert is_signed_in(phone)
    post(member, "/account/password", current=PASSWORD, password=NEW_PASSWORD)
    assert is_signed_in(member) and not is_signed_in(phone)
    assert not is_signed_in(sign_in(app)) and is_signed_in(sign_in(app, password=NEW_PASSWORD))


def test_signing_out_leaves_other_devices_signed_in_until_their_time_is_up(app, member, database):
    phone = sign_in(app)
    post(member, "/sign-out", "/account")
    assert is_signed_in(phone) and not is_signed_in(member)
    with database.write() as connection:
        connection.execute(sessions.update().values(expires_at=1))
    assert not is_signed_in(phone)


def test_deleting_an_account_takes_all_that_it_kept(member, people, database):
    post(member, f"/shortlists/entries/{people['ada']}", "/account")
    post(member, "/saved", "/account", q="battery")
    make_token(member)
    kept = (
        tables.users,
        tables.shortlists,
        tables.shortlist_entries,
        tables.saved_searches,
        tables.known_matches,
        tables.api_tokens,
        sessions,
    )

    def is_filled():
        with database.read() as connection:
            return {connection.execute(table.select()).first() is not None for table in kept}

    assert post(member, "/account/delete", current="a wrong guess").status_code == 400
    assert is_filled() == {True}
    post(member, "/account/delete", current=PASSWORD)
    assert is_filled() == {False} and not is_signed_in(member)


def test_the_only_admin_cannot_leave(client, database):
    stock.signed_in(client, database, "admin")
    assert "only admin" in post(client, "/account/delete", current=PASSWORD).text
    assert is_signed_in(client)


def test_without_a_mail_server_the_reset_page_says_whom_to_ask(client):
    assert "Ask one of its admins" in client.get("/reset").text


def test_an_expired_reset_link_is_refused(client, database):
    account = stock.add_account(database, "member")
    with database.write() as connection:
        token = secret_links.new_reset_token(connection, account.id, hours=0)
    assert client.get(f"/reset/{token}").status_code == 410


class TestResetByMail:
    @pytest.fixture
    def overrides(self, mailbox):
        return {"smtp_url": mailbox.url, "frontend_url": "http://bole.example"}

    def test_the_link_works_once_and_shuts_out_whoever_had_the_password(self, app, client, member, mailbox):
        token = make_token(member)
        replies = [post(client, "/reset", email=each) for each in ("nobody@bole.example", EMAIL)]
        assert {(reply.status_code, reply.location) for reply in replies} == {(302, "/sign-in")}
        (letter,) = eventually(lambda: mailbox)
        assert letter["To"] == EMAIL
        path = re.search(r"http://bole\.example(/reset/\S+)", letter.get_content())[1]
        assert post(client, path, password="short").status_code == 400
        post(client, path, password=NEW_PASSWORD)
        assert is_signed_in(client) and not is_signed_in(member)
        assert client.get("/api/search", headers=token).status_code == 401
        assert client.get(path).status_code == 410
        assert is_signed_in(sign_in(app, password=NEW_PASSWORD))

    def test_one_address_cannot_be_flooded(self, client):
        assert [post(client, "/reset", email=EMAIL).status_code for _ in range(4)] == [302, 302, 302, 429]
