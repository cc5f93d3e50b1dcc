import pytest

from tests.support.exchange import Exchange


@pytest.fixture
def exchange(database, tmp_path):
    return Exchange(database, tmp_path)
