import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.exchange import careers

quick = examples(max_examples=150, derandomize=True, deadline=None)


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


@quick
@given(
    st.dictionaries(
        st.sampled_from(careers.PARTS["education"]), st.text("ab王;,2019", min_size=1), min_size=1
    )
)
def test_a_written_step_reads_back(step):
    assert careers.steps("education", careers.step_line("education", step)) == [step]


@quick
@given(st.text("ab 王,;.、(2019-|\n", max_size=40))
def test_splitting_loses_no_letter(text):
    pieces = [part for step in careers.steps("positions", text) for part in step.values()]
    assert sum(piece.count("王") for piece in pieces) == text.count("王")
