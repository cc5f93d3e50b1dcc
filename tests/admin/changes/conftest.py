import pytest

from tests.support.desk import Desk


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def desk(database):
    return Desk(database)
