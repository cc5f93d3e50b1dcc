"""What search finds, alike on both engines."""

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.index.search import search
from shared.store import edits, tables
from tests.support import stock


@pytest.fixture
def stocked(index):
    def add(**rows):
        ids = stock.add(index.database, **rows)
        index.catch_up()
        return ids

    return add


def titles(index, query, **options):
    return [hit.record.title for hit in search(index, query, **options).hits]


def test_scripts_widths_accents_and_inflections_match(index, stocked):
    stocked(
        crawler="網絡爬蟲自動下載頁面", bank="中国农业发展银行", wide="ＩＥＥＥ年会", radical="\u2ea0法课程",
        muller="Jörg Müller studies batteries in C++", plain="He teaches C",
    )  # fmt: skip
    expected = {
        "网络爬虫": "crawler", "农业": "bank", "业发": "bank", "ieee": "wide", "民法": "radical",
        "jorg muller": "muller", "battery study": "muller", "C++": "muller",
    }  # fmt: skip
    assert {query: titles(index, query) for query in expected} == {
        query: [title] for query, title in expected.items()
    }


def test_records_with_every_word_come_first_and_a_phrase_is_required(index, stocked):
    stocked(
        some="duty duty duty duty", scattered="care homes and duty rosters", phrase="a duty of care is owed"
    )
    hits = search(index, "duty care").hits
    assert [hit.has_every_word for hit in hits] == [True, True, False] and hits[2].record.title == "some"
    assert titles(index, '"duty of care"') == titles(index, "“duty of care”") == ["phrase"]


def test_pages_of_results_neither_repeat_nor_skip(index, stocked):
    stocked(**{f"r{n}": "kelp " * (1 + n % 7) + "sand" for n in range(130)})
    seen = [title for offset in range(0, 140, 20) for title in titles(index, "kelp", offset=offset, size=20)]
    assert len(seen) == len(set(seen)) == search(index, "kelp").total == 130


def test_the_spiders_rank_orders_equal_matches_without_the_index(index, stocked):
    ids = stocked(aa="kelp forest", bb="kelp forest")
    for best in "aa", "bb":
        with index.database.write() as connection:
            connection.execute(tables.records.update().values(rank=0.2))
            connection.execute(
                tables.records.update().where(tables.records.c.id == ids[best]).values(rank=0.9)
            )
        assert titles(index, "kelp")[0] == best


def test_a_hidden_record_is_gone_before_the_index_knows(index, stocked):
    ids = stocked(secret="kelp", open="kelp")
    with index.database.write() as connection:
        edits.set_status(connection, [ids["secret"]], "hidden", "curator")
    assert (titles(index, "kelp"), search(index, "kelp").total) == (["open"], 1)


def test_visitors_can_neither_see_nor_search_by_contact_details(index, stocked):
    stocked(ada="Kelp expert. Mail adaq@marlow.example or ring 138 0013 8000.")
    for query in "adaq@marlow.example", "adaq", "13800138000", "0013":
        assert titles(index, query) == []
    for query in "adaq@marlow.example", "13800138000":
        assert titles(index, query, may_see_contacts=True) == ["ada"]
    assert search(index, "kelp").hits[0].snippet.text == "Kelp expert. Mail ••• or ring •••."
    assert "adaq@marlow.example" in search(index, "kelp", may_see_contacts=True).hits[0].snippet.text


def test_a_snippet_shows_and_marks_where_the_words_meet(index, stocked):
    stocked(
        long="A list comes first. "
        + "Other things. " * 80
        + "List comprehensions are short. "
        + "More. " * 80
    )
    snippet = search(index, "list comprehension").hits[0].snippet
    assert [snippet.text[start:end] for start, end in snippet.marks] == ["List comprehensions"]


@examples(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.text(max_size=40)
    | st.text('"“”-():*\\/ ORkelp海带\x00', max_size=30)
    | st.sampled_from(["海带 kelp " * 900])
)
def test_no_query_is_an_error(index, stocked, query):
    stocked(one="kelp 海带")
    assert search(index, query).total in (0, 1)
