"""Two frontends with nothing in common but PostgreSQL and the search server."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from frontend.app import create_app
from shared.index.indexer import Index
from shared.store.database import Database
from shared.store.tables.accounts import request_counts
from shared.web.shared_counts import SharedCounts
from tests.support import stock


@pytest.fixture
def rate_limit():
    return 0


@pytest.fixture
def overrides(postgresql, search_server, rate_limit):
    return postgresql | search_server | {"rate_limit": rate_limit}


@pytest.fixture
def balanced(app, settings, tmp_path):
    """A client whose requests go to each frontend in turn."""
    (tmp_path / "elsewhere").mkdir()
    with (
        Database(settings.model_copy(update={"home": tmp_path / "elsewhere"})) as database,
        Index(database) as index,
    ):
        turns = [app.wsgi_app, create_app(index).wsgi_app]

        def balance(environ, start_response):
            turns.reverse()
            return turns[0](environ, start_response)

        app.wsgi_app = balance
        yield app.test_client()


def test_forms_sessions_and_the_sign_in_throttle_hold_across_them(balanced, database):
    def twice(path):
        return [balanced.get(path).status_code for _ in range(2)]

    stock.signed_in(balanced, database, "member")
    assert twice("/account") == [200, 200]
    stock.post(balanced, "/sign-out", "/account")
    assert twice("/account") == [302, 302]
    statuses = []
    for _ in range(11):
        balanced.get("/healthz")  # so that the guesses alternate
        statuses.append(
            stock.post(balanced, "/sign-in", email="member@bole.example", password="a guess").status_code
        )
    assert statuses == [401] * 10 + [429]


@pytest.mark.parametrize("rate_limit", [4])
def test_they_share_one_rate_limit_which_ends_with_its_minute(balanced, database):
    replies = [balanced.get("/help") for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 4 + [429] * 2
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 61
    assert balanced.get("/help", environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 200
    with database.write() as connection:
        assert not any("127.0" in row.key for row in connection.execute(request_counts.select()))
        connection.execute(request_counts.update().values(expires_at=time.time() - 1))
    assert [balanced.get("/help").status_code for _ in range(5)] == [200] * 4 + [429]


def test_no_count_is_lost_to_a_race_and_ended_ones_are_swept(database):
    SharedCounts("", database).incr("ended", -1)
    counts = SharedCounts("", database)
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(lambda _: counts.incr("busy", 600), range(40))) == list(range(1, 41))
    with database.read() as connection:
        assert len(connection.execute(request_counts.select()).all()) == 1
