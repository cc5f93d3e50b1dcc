import json

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.errors import BoleError
from shared.exchange.importing import check_file, import_rows
from shared.exchange.jsonl import read_rows
from shared.exchange.rows import exported
from shared.store import edits
from shared.store.database import Database
from tests.support import stock

ROWS = [
    {
        "url": "https://qinglan.example/shen",
        "title": "沈若兰",
        "text": "沈若兰研究固态电池的界面与电解质材料。",
        "profile": {"name": "沈若兰"},
    },
    {"title": "只有标题的记录"},
    {"text": "Only a text, quoting <meta charset=big5>."},
]


@pytest.fixture
def load(database, tmp_path):
    def load(content, into=database):
        path = tmp_path / "records.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else lines(content).encode())
        check_file(path, lambda _: None)
        return dict(import_rows(into, (row for _, row in read_rows(path)), lambda _: None))

    return load


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def said(database):
    return sorted((record.title, record.text) for record in stock.every_record(database))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_as_windows_saves_it_reads_the_same(database, load, encoding):
    assert load(lines(ROWS).replace("\n", "\r\n\r\n").replace('"title"', '"Title"').encode(encoding)) == {
        "added": 3
    }
    assert said(database) == sorted((row.get("title", ""), row.get("text", "")) for row in ROWS)


def test_importing_twice_makes_no_copies(database, load):
    assert load(ROWS + ROWS) == {"added": 3, "unchanged": 3}
    assert load(ROWS) == {"unchanged": 3}
    assert load([exported(record, whole=False) for record in stock.every_record(database)]) == {
        "unchanged": 3
    }


def test_new_content_updates_and_hidden_stays_hidden(database, load):
    load(ROWS[:1])
    with database.write() as connection:
        edits.set_status(connection, [stock.every_record(database)[0].id], "hidden", "curator")
    assert load([ROWS[0] | {"text": "Changed.", "status": "kept"}]) == {"updated": 1}
    assert [(record.text, record.status) for record in stock.every_record(database)] == [
        ("Changed.", "hidden")
    ]


def test_a_whole_export_gives_the_same_records_elsewhere(database, load, settings, tmp_path):
    load(
        [
            *ROWS,
            {
                "url": "https://a.example/",
                "urls": ["https://b.example/"],
                "text": "Twice.",
                "topics": ["law"],
            },
        ]
    )
    with database.write() as connection:
        person = next(record for record in stock.every_record(database) if record.profile)
        edits.append(connection, person.id, {"profile.title": "教授"}, "curator@bole.example")
        edits.set_status(connection, [person.id], "hidden", "curator@bole.example")
    ours = [exported(record, whole=True) for record in stock.every_record(database)]
    (tmp_path / "empty").mkdir()
    with Database(settings.model_copy(update={"home": tmp_path / "empty"})) as other:
        load(ours, into=other)
        assert [exported(record, whole=True) for record in stock.every_record(other)] == ours


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken", "not JSON Lines"),
        ("[1]", "one JSON object"),
        ('{"url": "https://a.example/"}', "a title or a text"),
        ('{"title": "x", "url": "javascript:alert(1)"}', "url: it must be a web address"),
        ('{"title": "x", "profile": {"birthday": "1970"}}', "birthday: there is no such field"),
        ('{"title": "x", "status": "secret"}', "status"),
        ('{"title": "else", "url": "https://qinglan.example/shen"}', "line 1 has the same address"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_nothing_is_written(database, load, line, cause):
    with pytest.raises(BoleError, match=f"line 4: .*{cause}"):
        load((lines(ROWS) + line).encode())
    assert said(database) == []


def test_identity_numbers_are_cut_from_all_and_private_facts_from_people(database, load):
    load(
        [
            {"title": "通知", "text": "身份证号110101199003074514，汉族聚居区。"},
            {"text": "王明，男，汉族，教授。", "profile": {"name": "王明"}},
        ]
    )
    texts = dict(said(database))
    assert "1990" not in texts["通知"] and "汉族" in texts["通知"]
    assert texts["王明"] == "王明，教授。"


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "url", "text", "papers", "field"]), inner, max_size=3)
    ),
    max_leaves=5,
)
FIELDS = st.sampled_from(
    ["id", "url", "text", "profile", "topics", "pages", "edits", "rank", "date", "created_at"]
)


@examples(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(FIELDS, VALUES, max_size=3))
def test_any_row_is_imported_or_refused_by_its_line(load, row):
    try:
        assert sum(load([{"title": "t"} | row]).values()) == 1
    except BoleError as error:
        assert "line 1" in str(error)
