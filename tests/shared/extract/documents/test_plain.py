import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.documents import read_document
from shared.extract.unreadable import Unreadable

NOTES = "王明的个人简历\n研究方向：固态电池的界面稳定性\n现任青岚大学材料学院教授"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    content = read_document(NOTES.replace("\n", line_end).encode(encoding), "txt")
    assert (content.text, content.title, content.language) == (NOTES, "王明的个人简历", "zh")


def test_headings_lists_and_columns_are_recognised():
    content = read_document(
        b"Posts\n=====\n\n* \x1b[32mTutor\x1b[0m\n2019     Professor\n\n## Books\n", "txt"
    )
    assert content.text == "Posts\n• Tutor\n2019\tProfessor\nBooks"
    assert content.headings == ["Posts", "Books"]


def test_look_alike_radicals_and_ligatures_become_the_characters_meant():
    assert read_document("⼤学校⻓ eﬃcient".encode(), "txt").text == "大学校长 efficient"


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text() | st.text("姓名：• \t\n\u3000-=a1."))
def test_any_text_gives_trimmed_lines_or_a_reason(text):
    with contextlib.suppress(Unreadable):
        content = read_document(text.encode(), "txt")
        assert all(line and line == line.strip() for line in content.text.split("\n"))
        assert set(content.headings) <= set(content.text.split("\n"))
