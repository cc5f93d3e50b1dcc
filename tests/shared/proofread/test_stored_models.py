import pytest
import sqlalchemy as sql

from shared.errors import BoleError
from shared.lexicon import builds
from shared.proofread import stored_models
from shared.proofread.findings import find
from shared.store import topics
from shared.store.database import Database
from shared.store.tables.proofreading import model_parts
from shared.topic.topic import Topic
from tests.support import laws


def begun(database):
    with database.write() as connection:
        topic = topics.add(connection, Topic(name="law"))
    build_id = builds.begin(database, topic.id)
    stored_models.save(database, build_id, laws.learnt())
    return topic, build_id


@pytest.mark.postgresql
def test_a_model_serves_another_machine_and_goes_with_its_topic(settings, postgresql, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    with (
        Database(settings.model_copy(update=postgresql)) as database,
        Database(settings.model_copy(update=postgresql | {"home": tmp_path / "elsewhere"})) as elsewhere,
    ):
        topic, build_id = begun(database)
        assert stored_models.correctors(elsewhere) == []
        builds.go_live(database, build_id, topic.id)
        [corrector] = stored_models.correctors(elsewhere)
        assert [(each.found, each.suggestion) for each in find(corrector, laws.spoilt())] == laws.FOUND
        assert stored_models.correctors(elsewhere) == [corrector]
        with database.write() as connection:
            topics.remove(connection, topic, with_records=False)
            assert connection.scalar(sql.select(sql.func.count()).select_from(model_parts)) == 0
        assert stored_models.correctors(elsewhere) == []


def test_a_topic_deleted_at_the_end_of_its_build_is_said_to_be(database):
    topic, build_id = begun(database)
    with database.write() as connection:
        topics.remove(connection, topic, with_records=False)
    with pytest.raises(BoleError, match="has been deleted"):
        builds.go_live(database, build_id, topic.id)


def test_a_damaged_model_names_the_cure(database):
    topic, build_id = begun(database)
    builds.go_live(database, build_id, topic.id)
    with database.write() as connection:
        connection.execute(model_parts.delete().where(model_parts.c.start > 0))
    with pytest.raises(BoleError, match="makes it anew"):
        stored_models.correctors(database)
