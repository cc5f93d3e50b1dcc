import json

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

ROWS = [
    {
        "url": "https://qinglan.example/shen",
        "title": "沈若兰",
        "text": "沈若兰研究固态电池的界面与电解质材料。",
    },
    {"title": "只有标题的记录"},
    {"text": "Only a text, quoting <meta charset=big5>."},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_as_windows_saves_it_reads_the_same(exchange, encoding):
    assert exchange.load(LINES.replace("\n", "\r\n\r\n").replace('"title"', '"Title"').encode(encoding)) == {
        "added": 3
    }
    assert {row["title"] or row["text"] for row in exchange.records()} == {
        row.get("title") or row["text"] for row in ROWS
    }


def test_the_encoding_is_told_where_the_file_stops_being_ascii(exchange):
    exchange.load((json.dumps({"title": "a", "text": "word " * 500_000}) + "\n" + LINES).encode("gbk"))
    assert "沈若兰" in [row["title"] for row in exchange.records()]


def test_flat_objects_with_chinese_keys_are_people(exchange):
    exchange.load([{"姓名": "沈若兰", "电话": 13800138000, "研究方向": ["电池", "电解质"], "民族": "汉族"}])
    assert exchange.people() == [
        {"name": "沈若兰", "phone": "13800138000", "research_areas": ["电池", "电解质"]}
    ]
    assert exchange.findings.notes() == ["Private, so never stored: 民族."]


def test_another_programs_keys_beside_a_text_are_named_and_left_out(exchange):
    exchange.load([{"text": "The text.", "summary": "Short.", "score": 3}])
    assert exchange.records()[0]["text"] == "The text."
    assert exchange.findings.notes() == ["Columns left out: score, summary."]


def test_a_private_field_of_a_profile_is_named_and_dropped(exchange):
    exchange.load([{"profile": {"name": "Mara Ellwood", "birthday": "1970-01-02"}}])
    assert exchange.people() == [{"name": "Mara Ellwood"}] and "birthday" in exchange.findings.notes()[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken", "not JSON Lines"),
        ('{"title": "x", "date": "01/02/2024"}', "not clearly one date"),
        ("[1]", "one JSON object"),
        ('{"url": "https://a.example/"}', "a title or a text"),
        ('{"title": "x", "url": "javascript:alert(1)"}', "url: it must be a web address"),
        ('{"title": "x", "profile": {"nmae": "Mara"}}', "nmae: there is no such field"),
        ('{"title": "x", "status": "secret"}', "status"),
        ('{"title": "else", "url": "https://qinglan.example/shen"}', "line 1 has the same address"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named(exchange, line, cause):
    exchange.load(LINES + line)
    assert (
        len(exchange.faults) == 1
        and exchange.faults[0].startswith("line 4: ")
        and cause in exchange.faults[0]
    )


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "url", "text", "papers", "field"]), inner, max_size=3)
    ),
    max_leaves=5,
)
KEYS = st.sampled_from(
    ["id", "url", "text", "profile", "topics", "pages", "edits", "rank", "date", "姓名", "论文"]
)


@examples(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_row_is_imported_or_refused_by_its_line(exchange, row):
    counts = exchange.load([{"title": "t"} | row])
    assert sum(counts.values()) + sum(fault.startswith("line 1") for fault in exchange.faults) == 1


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_a_json_array_reads_as_its_lines_do(exchange, indent):
    rows = [{"title": "One", "profile": {"name": "Ada", "papers": [{"text": "A"}]}}, {"title": "Two"}]
    assert exchange.load(json.dumps(rows, indent=indent)) == {"added": 2}
    assert exchange.load(rows) == {"unchanged": 2}


def test_a_comment_is_no_row_and_an_impossible_time_is_a_bad_one(exchange):
    page = {"url": "https://a.example/", "title": "One", "last_seen": 1e18}
    assert exchange.load(f'{{"title": "Two"}}\n# checked\n{json.dumps({"pages": [page]})}') == {"added": 1}
    assert exchange.faults == ["line 3: the times of pages and edits must be seconds since 1970"]


def test_a_bad_record_in_an_array_on_one_line_takes_no_other_with_it(exchange):
    array = json.dumps([{"title": "One"}, {"url": "https://a.example/"}, 7, {"title": "Two"}])
    assert exchange.load(f"// from the registry\n{array}") == {"added": 2} and exchange.findings.bad == 2


def test_a_country_is_stored_as_its_code(exchange):
    countries = ["cn", " ＣＮ ", "China", "Narnia"]
    exchange.load([{"profile": {"name": f"P{n}", "country": each}} for n, each in enumerate(countries)])
    assert [each["country"] for each in exchange.people()] == ["CN", "CN", "CN", "Narnia"]
