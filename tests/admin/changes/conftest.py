import pytest

from tests.support.desk import Desk
from tests.support.exchange import Exchange


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def desk(database):
    return Desk(database)


@pytest.fixture
def exchange(database, tmp_path):
    return Exchange(database, tmp_path)
