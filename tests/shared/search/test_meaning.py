"""Search by meaning, with the real model."""

import pytest
import sqlalchemy as sql

from shared.curation import erasing, purging
from shared.errors import BoleError
from shared.index import encoder
from shared.index.meaning import Meaning
from shared.search.searcher import search
from shared.store import edits
from shared.store.tables.indexing import phrases

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    home = tmp_path_factory.mktemp("model")
    encoder.prepare(home, MODEL)
    return home / "meaning"


def person(name, *areas):
    return {"text": name, "profile": {"name": name, "research_areas": list(areas)}}


def vectors(index):
    with index.database.read() as connection:
        return connection.scalar(sql.select(sql.func.count()).select_from(phrases))


def test_near_phrases_find_people_and_go_with_their_records(index, stocked, keys, converted):
    ids = stocked(
        bees=person("Ada Quill", "honeybee colonies"), twin=person("Bo Reed", "Honeybee  Colonies", "old violins"),
        other=person("Cy Marsh", "railway timetables"),
    )  # fmt: skip
    assert keys("beekeeping") == []
    (index.database.settings.home / "meaning").symlink_to(converted)
    index.meaning = Meaning(index.database, MODEL)
    assert index.meaning.catch_up() and not index.meaning.catch_up()
    assert vectors(index) == 3
    assert sorted(keys("beekeeping")) == sorted(keys("养蜂")) == ["bees", "twin"]
    assert keys("beekeeping", expand=False) == keys('"beekeeping"') == []
    assert keys("beekeeping -violins") == ["bees"]
    assert search(index, "beekeeping -violins").hits[0].by_meaning == ("honeybee colonies",)

    with index.database.write() as connection:
        edits.set_status(connection, [ids["twin"]], "hidden", "curator")
    assert "violins" not in str(
        search(index, "antique fiddles and violin making", with_facets=True).as_json()["hits"]
    )
    stocked(late=person("Di Fenn", "train schedules"))
    index.meaning.catch_up()
    assert "late" in keys("列车时刻表")
    erasing.erase(index.database, [ids["twin"]], "curator")
    purging.purge(index.database)
    assert vectors(index) == 3


def test_a_model_that_is_not_there_is_said_and_search_goes_by_words(index, stocked, keys, tmp_path):
    stocked(ada=person("Ada Quill", "kelp"))
    index.meaning = Meaning(index.database, str(tmp_path / "no-model"))
    with pytest.raises(BoleError, match="no-model can't be used"):
        index.meaning.catch_up()
    assert keys("kelp") == ["ada"]
