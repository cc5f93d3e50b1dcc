import pytest

from frontend.app import create_app
from tests.support import stock


@pytest.fixture
def client(index, database):
    stock.add_account(database, "member")
    return create_app(index).test_client()


def sign_in(client, password=stock.PASSWORD, path="/sign-in"):
    return stock.post(client, path, email=" Member@Bole.example", password=password)


def test_guessing_is_throttled(client):
    assert [sign_in(client, "a wrong guess").status_code for _ in range(10)] == [401] * 10
    assert sign_in(client).status_code == 429


def test_strangers_guesses_leave_the_owners_browser_free(client, database):
    def visitor(address):
        other = client.application.test_client()
        other.environ_base["REMOTE_ADDR"] = address
        return other

    def guess(browser):
        assert [sign_in(browser, "a wrong guess").status_code for _ in range(11)] == [401] * 10 + [429]

    sign_in(client)
    stock.post(client, "/sign-out", "/account")
    guess(visitor("127.0.0.1"))
    assert sign_in(visitor("127.0.0.9")).status_code == 302
    guess(visitor("127.0.0.2"))
    guess(visitor("127.0.0.3"))
    assert sign_in(visitor("127.0.0.9")).status_code == 429
    assert sign_in(stock.signed_in(visitor("127.0.0.9"), database, "curator")).status_code == 429
    assert sign_in(client).status_code == 302
    guess(client)


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("/?q=kelp", "/?q=kelp"),
        ("//elsewhere.example", "/"),
        ("/%5Celsewhere.example", "/"),
        ("https://elsewhere.example", "/"),
    ],
)
def test_signing_in_leads_only_to_this_site(client, asked, given):
    assert sign_in(client, path=f"/sign-in?next={asked}").location == given


def test_a_copied_cookie_is_worthless_after_signing_out(client):
    sign_in(client)
    name = client.application.config["SESSION_COOKIE_NAME"]
    copy = client.get_cookie(name).value
    assert "Sign out" in client.get("/").text
    stock.post(client, "/sign-out", "/")
    client.set_cookie(name, copy)
    assert "Sign out" not in client.get("/").text
