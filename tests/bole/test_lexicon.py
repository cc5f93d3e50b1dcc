from shared.lexicon import builds
from shared.store import topics
from shared.topic.topic import Topic
from tests.support import rules, stock


def test_from_records_to_terms_and_keywords(bole, database, tmp_path):
    assert "bole lexicon build" in bole.run("lexicon", "export", status=1).stderr
    stock.add(database, **rules.TEXTS)
    with database.write() as connection:
        topics.add(connection, Topic(name="law"))
    assert "in 3 records" in bole.run("lexicon", "build").stderr
    bole.run("lexicon", "reject", "受让人")
    (tmp_path / "ours.csv").write_text("术语,释义\n留置权,扣留动产的权利\n")
    bole.run("lexicon", "import", "ours.csv")
    exported = bole.run("lexicon", "export", "--format", "txt").stdout.split()
    assert exported[0] == "留置权" and "善意取得" in exported and "受让人" not in exported
    assert "本法所称善意取得" in bole.run("lexicon", "show", "善意取得").stdout
    assert "only pages that use them" in bole.run("lexicon", "keywords", "law", "--limit", 3).stderr
    with database.read() as connection:
        assert list(topics.named(connection, "law").keywords) == exported[:3]


def test_removing_a_topic_says_that_proofreading_stops(bole, database):
    with database.write() as connection:
        topic = topics.add(connection, Topic(name="law"))
    builds.go_live(database, builds.begin(database, topic.id), topic.id)
    assert "Proofreading then stops" in bole.run("topic", "remove", "law").stderr
