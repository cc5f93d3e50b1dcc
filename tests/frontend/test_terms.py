import pytest

from frontend.app import create_app
from shared.lexicon import importing
from shared.lexicon.decisions import Decision
from shared.mining import building
from shared.store import edits
from tests.support import rules, stock


@pytest.fixture
def client(index):
    return create_app(index).test_client()


def test_with_no_lexicon_the_page_says_how_to_get_one(client):
    assert "bole lexicon build" in client.get("/terms").text
    assert client.get("/terms/善意取得").status_code == 404


def test_terms_are_found_by_part_script_pinyin_and_slip(client, database):
    rules.mined(database)
    for typed in "善意", "善意取得", "shanyi", "善义取得":
        page = client.get("/terms", query_string={"q": typed}).text
        assert ">善意取得</a>" in page and ">抵押权</a>" not in page
    assert ">抵押权</a>" in client.get("/terms?q=押權").text
    assert {
        client.get(f"/terms?{odd}").status_code
        for odd in ("q=%00%25", "page=99999999999", "topic=none", "q=" + "法" * 900)
    } == {200}


def test_a_terms_page_quotes_only_what_a_visitor_may_read(client, database):
    ids = rules.mined(database)
    importing.store(
        database,
        [Decision("善意取得", "approved", "<b>Ours</b>", "for curators"), Decision("受让人", "rejected")],
        "ada",
    )
    page = client.get("/terms/善意取得").text
    assert (
        "本法所称<mark>善意取得</mark>" in page
        and "主张善意取得" in page
        and f"/record/{ids['guardians']}" in page
    )
    assert "&lt;b&gt;Ours" in page and "for curators" not in page and ">受让人</a>" not in page
    assert client.get("/terms/受让人").status_code == 404
    with database.write() as connection:
        edits.set_status(connection, [ids["property"]], "hidden", "ada")
    page = client.get("/terms/善意取得").text
    assert "本法所称" not in page and ids["property"] not in page


def test_an_untitled_source_is_not_named_by_its_address(client, database):
    stock.add(
        database,
        boats={"title": "", "url": "https://a.example/?by=mara@a.example", "text": rules.TEXTS["boats"]},
    )
    building.build(database)
    page = client.get("/terms/浮桥通行权").text
    assert ">Untitled</a>" in page and "mara" not in page


def test_a_search_for_a_term_shows_its_definition(client, database, index):
    rules.mined(database)
    index.catch_up()
    assert "term-card" in client.get("/?q=浮橋通行權").text
    assert "term-card" not in client.get("/?q=港口").text
