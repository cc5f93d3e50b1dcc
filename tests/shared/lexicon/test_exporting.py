import io

import pytest

from shared.lexicon import builds, exporting, importing
from shared.lexicon.decisions import Decision
from shared.store.database import Database
from tests.support import rules

CURATED = [
    Decision("=sum <b>rule</b>", "approved", 'Says "a, b" & <i>c</i>', "from the\nhandbook"),
    Decision("Section 230", "approved"),
    Decision("受让人", "rejected"),
]


def exported(database, name):
    file = io.BytesIO()
    with database.read() as connection:
        exporting.export(connection, file, name, builds.chosen(connection, None))
    return file.getvalue()


@pytest.fixture
def curated(database):
    rules.mined(database)
    importing.store(database, CURATED, "ada")
    return database


@pytest.mark.parametrize("name", exporting.FORMATS)
def test_each_format_carries_the_terms_in_order_to_another_installation(curated, settings, tmp_path, name):
    with Database(settings.model_copy(update={"home": tmp_path})) as other:
        importing.store(other, importing.read(exported(curated, name)).decisions, "bo")
        assert rules.listed(other) == rules.listed(curated)
        assert rules.term(other, "善意取得").definition == ""  # a quotation must not outlast its record
        if name in ("csv", "html"):
            assert rules.term(other, CURATED[0].text).definition == CURATED[0].definition
            assert rules.listed(other, ["approved"]) == rules.listed(curated, ["approved"])
        if name == "csv":
            assert rules.term(other, CURATED[0].text).note == CURATED[0].note
            assert rules.listed(other, ["rejected"]) == ["受让人"]


def test_text_stays_text_and_notes_stay_out_of_the_page(curated):
    page, table = exported(curated, "html").decode(), exported(curated, "csv").decode()
    assert "<b>" not in page and "handbook" not in page and "本法所称善意取得" in page
    assert "\"'=sum" in table


def test_jieba_cuts_by_the_exported_dictionary(curated, tmp_path):
    import jieba

    (tmp_path / "general.txt").write_text("的 1000 uj\n")
    cutter = jieba.Tokenizer(tmp_path / "general.txt")
    cutter.tmp_dir = tmp_path
    cutter.load_userdict(io.BytesIO(exported(curated, "jieba")))
    assert cutter.lcut("无民事行为能力人的善意取得", HMM=False) == ["无民事行为能力人", "的", "善意取得"]
