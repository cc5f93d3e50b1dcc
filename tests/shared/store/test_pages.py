import pytest

from admin.changes import entering
from shared.errors import BoleError
from shared.store import edits, erasures, pages, tables, topics
from shared.store.record import Page
from shared.topic.topic import Topic
from tests.support.site import filler
from tests.support.stock import every_record

TEXT, OTHER = filler("one", 200), filler("two", 200)


@pytest.fixture
def topic(database):
    with database.write() as connection:
        return topics.add(connection, Topic(name="all"))


@pytest.fixture
def save(database, topic):
    def save(path, text=TEXT, title="Title", hold=False, **fields):
        page = Page(url=f"https://site.example/{path}", title=title, text=text, **fields)
        with database.write() as connection:
            return pages.save(
                connection, database.erasure_key, page, topic_id=topic.id, relevance=1, hold=hold
            )

    return save


def grouping(database):
    return [[page.url.rpartition("/")[2] for page in record.pages] for record in every_record(database)]


def hide_first(database):
    with database.write() as connection:
        edits.set_status(connection, [every_record(database)[0].id], "hidden", "curator")


def test_every_change_and_only_a_change_reaches_the_outbox(database, save):
    assert [save("a"), save("a"), save("a", OTHER)] == ["stored", "unchanged", "updated"]
    with database.read() as connection:
        assert len(connection.execute(tables.outbox.select()).all()) == 2


def test_exact_and_near_copies_share_a_record_and_lose_no_words(database, save):
    assert [save("a"), save("b"), save("c", f"{TEXT}\nViewed 41 times"), save("d", OTHER)] == [
        "stored",
        "copy",
        "copy",
        "stored",
    ]
    assert grouping(database) == [["a", "b", "c"], ["d"]]
    record = every_record(database)[0]
    assert record.text == TEXT and "Viewed 41 times" in record.full_text


def test_two_people_on_one_template_stay_apart(database, save):
    save("a", f"{TEXT} Ada", profile={"name": "Ada Quill"})
    save("b", f"{TEXT} Bo", profile={"name": "Bo Quill"})
    assert grouping(database) == [["a"], ["b"]]


def test_the_canonical_address_speaks_for_its_copies(database, save):
    save("print", f"{TEXT} {filler('extra', 40)}", title="Print view", canonical="https://site.example/real")
    save("real")
    save("unrelated", OTHER, canonical="https://site.example/real")
    assert [record.url for record in every_record(database)] == [
        "https://site.example/real",
        "https://site.example/unrelated",
    ]


def test_a_copy_that_goes_its_own_way_gets_a_record_and_stays_hidden(database, save):
    save("a"), save("b")
    hide_first(database)
    save("b", OTHER)
    assert [(record.text, record.status) for record in every_record(database)] == [
        (TEXT, "hidden"),
        (OTHER, "hidden"),
    ]


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_copies_that_change_alike_end_as_the_same_record(database, save, order):
    save("a"), save("b")
    before = every_record(database)[0].id
    for path in order:
        save(path, OTHER)
    assert [(record.id, record.text, len(record.pages)) for record in every_record(database)] == [
        (before, OTHER, 2)
    ]


def test_a_recrawl_undoes_no_edit_and_no_hiding(database, save):
    save("a", profile={"name": "Ada Quill", "title": "Lecturer"})
    with database.write() as connection:
        edits.append(connection, every_record(database)[0].id, {"profile.title": "Dean"}, "curator")
    hide_first(database)
    save("a", OTHER, profile={"name": "Ada Quill", "title": "Reader", "organization": "Marlow College"})
    (record,) = every_record(database)
    assert record.profile == {"name": "Ada Quill", "title": "Dean", "organization": "Marlow College"}
    assert (record.text, record.is_searchable) == (OTHER, False)


def test_a_held_record_is_searchable_once_kept(database, save):
    save("a", hold=True)
    (record,) = every_record(database)
    with database.write() as connection:
        edits.set_status(connection, [record.id], "kept", "curator")
    assert not record.is_searchable and every_record(database)[0].is_searchable


def test_the_ledger_refuses_an_erased_person_and_spares_a_namesake(database, save):
    person = {"name": "沈若兰", "organization": "青岚大学", "email": "srl@qinglan.example"}
    with database.write() as connection:
        erasures.remember(
            connection, erasures.fingerprints(database.erasure_key, ["https://site.example/a"], person)
        )
    assert save("a") == "erased"
    assert save("b", profile={"name": "R. Shen", "email": "SRL@qinglan.example"}) == "erased"
    assert save("c", profile={"name": "沈 若蘭", "organization": "青嵐大學"}) == "erased"
    assert save("d", profile={"name": "沈若兰", "organization": "云川大学"}) == "stored"
    with pytest.raises(BoleError, match="asked to be removed"), database.write() as connection:
        entering.enter(connection, database.erasure_key, ("", "", person), "curator")


@pytest.mark.parametrize(("with_records", "left"), [(False, [["a"], ["b"]]), (True, [["a"]])])
def test_deleting_a_topic_never_takes_a_curated_record(database, save, topic, with_records, left):
    save("a"), save("b", OTHER)
    hide_first(database)
    with database.write() as connection:
        topics.remove(connection, topic, with_records=with_records)
    assert grouping(database) == left
