import contextlib

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.exchange import careers, lists, typed

quick = examples(max_examples=150, derandomize=True, deadline=None)
FIRST, SECOND = "Shen R, Gu Y. Solid interfaces. J. Cells, 2021.", "Gu Y. Kelp forests. Oceans, 2019."


@pytest.mark.parametrize(
    "pasted",
    [
        f"{FIRST}\n{SECOND}",
        f"[1] {FIRST} [2] {SECOND}",
        f"1. {FIRST}\r\n\r\n2) {SECOND}\r\n3. {SECOND}",
        "• Shen R, Gu Y. Solid\n  interfaces. J. Cells,\n2021.\n• " + SECOND,
        "Shen R, Gu Y.\nSolid interfaces.\nJ. Cells, 2021.\n\n" + SECOND,
        f"2021\n{FIRST}\n\n2019\n{SECOND}",
    ],
)
def test_a_pasted_list_gives_an_entry_a_paper(pasted):
    assert lists.entries(pasted) == [{"text": FIRST, "year": 2021}, {"text": SECOND, "year": 2019}]


def test_chinese_lists_year_headings_and_bibtex():
    assert lists.entries("1、省科技进步奖；2、2020年青年奖") == [
        {"text": "省科技进步奖"},
        {"text": "2020年青年奖", "year": 2020},
    ]
    assert lists.entries("2018年\n电池导论\n界面化学") == [
        {"text": each, "year": 2018} for each in ("电池导论", "界面化学")
    ]
    bibtex = '@article{a,\n title = {Solid {Li} interfaces},\n author="Shen, R and Gu, Y", journal={J. Cells}, year=2021}'
    assert lists.entries(bibtex) == [
        {"text": "Shen, R; Gu, Y. Solid Li interfaces. J. Cells, 2021.", "year": 2021}
    ]


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("电池、电解质，界面", ["电池", "电解质", "界面"]),
        ("Logic, language; Semantics", ["Logic, language", "Semantics"]),
        ("1、电池；2、界面（固态、液态）", ["电池", "界面（固态、液态）"]),
        ("5G, 3D printing, Web 2.0, Kelp", ["5G", "3D printing", "Web 2.0", "Kelp"]),
    ],
)
def test_research_areas(text, areas):
    assert lists.areas(text) == areas


@pytest.mark.parametrize(
    ("kind", "text", "parts"),
    [
        (
            "positions",
            "2012.9-2018.6 青岚大学材料学院 副教授",
            ["副教授", "青岚大学材料学院", "2012.9", "2018.6"],
        ),
        (
            "positions",
            "Lecturer, Northfield University (2010-2014)",
            ["Lecturer", "Northfield University", "2010", "2014"],
        ),
        ("positions", "自由撰稿人", ["自由撰稿人"]),
        (
            "education",
            "2003-2008，云川大学，材料科学，工学博士",
            ["工学博士", "材料科学", "云川大学", "2003", "2008"],
        ),
        (
            "education",
            "PhD in Ecology, Northfield University, 2009",
            ["PhD", "Ecology", "Northfield University", "2009"],
        ),
    ],
)
def test_a_line_of_a_career_is_split_without_loss(kind, text, parts):
    assert [list(step.values()) for step in careers.steps(kind, text)] == [parts]


@pytest.mark.parametrize(
    "text", ["2024-1-31", "2024年1月31日", "20240131", "31/01/2024", "1/31/2024", "31 Jan 2024", "45322"]
)
def test_dates(text):
    assert typed.day(text) == "2024-01-31"


@pytest.mark.parametrize("text", ["01/02/2024", "2024-02-30", "soon"])
def test_a_doubtful_date_is_refused(text):
    with pytest.raises(ValueError, match="not clearly one date"):
        typed.day(text)


def test_countries_by_name_or_code():
    assert [typed.country(each) for each in ("中国", "U.K.", "de", "United States")] == [
        "CN",
        "GB",
        "DE",
        "US",
    ]


WORDS = st.text("ab 王,;.、(2019-|\n", max_size=40)


@quick
@given(
    st.dictionaries(
        st.sampled_from(careers.PARTS["education"]), st.text("ab王;,2019", min_size=1), min_size=1
    )
)
def test_a_written_step_reads_back(step):
    assert careers.steps("education", careers.step_line("education", step)) == [step]


@quick
@given(WORDS)
def test_splitting_loses_no_letter(text):
    pieces = [part for step in careers.steps("positions", text) for part in step.values()]
    assert sum(piece.count("王") for piece in pieces) == text.count("王")
    for found in lists.areas(text), [entry["text"] for entry in lists.entries(text)]:
        assert set("ab王") & set(text) == set("ab王") & set("".join(found))


@quick
@given(st.text("019.,E+-/@a: ", max_size=16))
def test_a_value_is_read_or_refused_with_a_cause(text):
    for read in typed.phone, typed.day, typed.email, typed.web_address, typed.country:
        with contextlib.suppress(ValueError):
            assert isinstance(read(text), str)
