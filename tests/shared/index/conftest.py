import pytest


@pytest.fixture
def overrides(either_engine):
    return either_engine
