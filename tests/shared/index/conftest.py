import pytest

from shared.index.search import search
from tests.support import stock


@pytest.fixture
def overrides(either_engine):
    return either_engine


@pytest.fixture
def stocked(index):
    """Adds records as `stock.add` does, and makes them searchable."""

    def add(**rows):
        ids = stock.add(index.database, **rows)
        index.catch_up()
        return ids

    return add


@pytest.fixture
def keys(index):
    """The keys that a query's hits were stocked under, in order."""
    return lambda query, **options: [
        hit.record.url.rpartition("/")[2] for hit in search(index, query, **options).hits
    ]
