from functools import cache

import pytest

from shared.search.searcher import search
from shared.text import general_chinese
from tests.support import stock


@pytest.fixture(scope="module", autouse=True)
def _read_jiebas_lists_once():
    """Each build reads them anew, which takes longer than all the rest of a small one."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "counts", "newer_counts":
            read = getattr(general_chinese, name)
            patch.setattr(general_chinese, name, cache(read))
        yield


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
