"""The query parser: examples, and seeded properties."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shared.search import query_parser
from shared.search.query_parser import Item
from shared.search.searcher import search

SCRAPS = [
    *'"“”「」-():*\\/|+#.@ \n\x00\ud800\u200b\u2ea0',
    " OR ",
    "AND",
    "name:",
    "org:",
    "site:",
    "kelp",
    "海带",
    "曾",
    "的",
]
garbage = st.text(max_size=40) | st.lists(st.sampled_from(SCRAPS), max_size=20).map("".join)
terms = st.text("bcdk海带", min_size=1, max_size=5)
phrases = st.lists(terms, min_size=1, max_size=3).map(" ".join)
operated = st.one_of(
    st.builds(Item, phrases, st.sampled_from([None, "name", "org"]), st.just(True)),
    st.builds(Item, terms, st.sampled_from(["name", "org", "site"])),
)


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )


def written(item):
    return (f"{item.field}:" if item.field else "") + (f"“{item.text}”" if item.is_quoted else item.text)


def test_plain_words_stay_together_and_stray_operators_are_dropped():
    typed = query_parser.parse('OR solid-state  cell －ｓａｎｄ a OR b - ( "unclosed')
    assert typed.groups == [[Item("solid-state cell")], [Item("a"), Item("b")], [Item("unclosed")]]
    assert typed.excluded == query_parser.parse("not KNOT kelp NOT sand").excluded == [Item("sand")]


@seeded(150)
@given(
    st.lists(st.lists(operated, min_size=1, max_size=3), max_size=4),
    st.lists(operated | terms.map(Item), max_size=3),
)
def test_what_is_written_is_read_back(groups, excluded):
    parts = [" OR ".join(map(written, group)) for group in groups] + [
        f"-{written(item)}" for item in excluded
    ]
    assert query_parser.parse(" ".join(parts)) == query_parser.Typed(groups, excluded)


@seeded(300)
@given(garbage)
def test_any_input_gives_items_that_can_be_sent(text):
    typed = query_parser.parse(text)
    assert all(typed.groups)
    for item in [*typed.excluded, *(item for group in typed.groups for item in group)]:
        assert item.text.strip().encode() and "\x00" not in item.text


def test_no_query_is_an_error_and_facets_count_what_was_found(index, stocked):
    stocked(one={"text": "kelp 海带", "language": "en"}, two={"text": "曾经的海", "language": "en"})

    @seeded(100)
    @given(garbage)
    def check(query):
        found = search(index, query, with_facets=True)
        assert len(found.hits) == found.total == dict(found.facets.get("language", ())).get("en", 0)

    check()
