import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.exchange import lists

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
        {
            "text": "Shen, R; Gu, Y. Solid Li interfaces. J. Cells, 2021.",
            "year": 2021,
            "title": "Solid Li interfaces",
            "venue": "J. Cells",
        }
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


@quick
@given(st.text("ab 王,;.、(2019-|\n", max_size=40))
def test_splitting_loses_no_letter(text):
    for found in lists.areas(text), [entry["text"] for entry in lists.entries(text)]:
        assert set("ab王") & set(text) == set("ab王") & set("".join(found))
