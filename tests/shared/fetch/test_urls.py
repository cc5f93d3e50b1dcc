import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.errors import BoleError
from shared.fetch import urls


@pytest.mark.parametrize(
    ("written", "spelt"),
    [
        ("HTTP://Site.Example:80/a/../b#top", "http://site.example/b"),
        ("https://user:secret@site.example", "https://site.example/"),
        ("https://site.example/a%252Fb?n=%D5%C5", "https://site.example/a%252Fb?n=%D5%C5"),
        (
            "https://site.example/a;jsessionid=AB12?utm_source=x&id=3&PHPSESSID=9",
            "https://site.example/a?id=3",
        ),
        ("https://site.example/师资", "https://site.example/%E5%B8%88%E8%B5%84"),
        ("mailto:a@site.example", None),
        ("http://[broken", None),
    ],
)
def test_one_spelling(written, spelt):
    assert urls.normalise(written) == spelt


def test_a_typed_address_may_lack_its_scheme():
    assert urls.typed_url(" www.site.example/a ") == "https://www.site.example/a"
    assert urls.typed_url("127.0.0.1:8080") == "http://127.0.0.1:8080/"
    with pytest.raises(BoleError, match="not a web address"):
        urls.typed_url("ftp://site.example")


@pytest.mark.parametrize(
    ("host", "domain"),
    [("faculty.x.edu.cn", "x.edu.cn"), ("a.b.example:81", "b.example"), ("127.0.0.1:81", "127.0.0.1")],
)
def test_registrable_domain(host, domain):
    assert urls.registrable_domain(host) == domain


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("ab/?&=#%;:@.[] \\师", max_size=20))
def test_normalising_twice_changes_nothing(rest):
    url = urls.normalise(f"http://site.example{rest}")
    assert url is None or (urls.normalise(url) == url and url.startswith(urls.origin(url)))


def test_a_word_that_joins_two_addresses_belongs_to_neither():
    assert urls.split_addresses("a.example/ 和 b.example and c.example") == [
        "a.example/",
        "b.example",
        "c.example",
    ]
