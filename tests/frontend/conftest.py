import pytest

from frontend.app import create_app
from tests.support import stock
from tests.support.people import PEOPLE


@pytest.fixture
def app(index):
    return create_app(index)


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def member(app, database):
    """The client of member@bole.example."""
    return stock.signed_in(app.test_client(), database, "member")


@pytest.fixture
def people(index):
    ids = stock.add(index.database, **PEOPLE)
    index.catch_up()
    return ids
