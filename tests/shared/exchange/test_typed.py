import contextlib

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.exchange import typed

quick = examples(max_examples=150, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    "text", ["2024-1-31", "2024年1月31日", "20240131", "31/01/2024", "1/31/2024", "31 Jan 2024", "45322"]
)
def test_dates(text):
    assert typed.day(text) == "2024-01-31"


@pytest.mark.parametrize("text", ["01/02/2024", "2024-02-30", "soon"])
def test_a_doubtful_date_is_refused(text):
    with pytest.raises(ValueError, match="not clearly one date"):
        typed.day(text)


def test_countries_by_name_or_code():
    codes = {"中国": "CN", "U.K.": "GB", "de": "DE", "United States": "US"}
    assert {name: typed.country(name) for name in codes} == codes


@quick
@given(st.text("019.,E+-/@a: ", max_size=16))
def test_a_value_is_read_or_refused_with_a_cause(text):
    for read in typed.phone, typed.day, typed.email, typed.web_address, typed.country:
        with contextlib.suppress(ValueError):
            assert isinstance(read(text), str)
