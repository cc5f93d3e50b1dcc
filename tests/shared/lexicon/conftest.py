from functools import cache

import pytest

from shared.text import jieba_lists


@pytest.fixture(scope="module", autouse=True)
def _read_jiebas_lists_once():
    """Each build reads them anew, which takes longer than all the rest of a small one."""
    with pytest.MonkeyPatch.context() as patch:
        for name in "entries", "newer_counts":
            read = getattr(jieba_lists, name)
            patch.setattr(jieba_lists, name, cache(lambda read=read: list(read())))
        yield
